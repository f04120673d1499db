"""Which runs with the same measurements are copies of one, and what the copies say together."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from benchhouse.ingest.context.shas import is_same_commit

StoredRun = dict[str, Any]  # a row of `store.runs`

ERASED = "erased"  # the source of a run that `forget` wiped, which no copy may complete
_FROM_THE_TRUSTED = ("pr", "commit_title", "git_position", "same_host", "trailer_pr")


def kept_as(runs: Iterable[StoredRun], pairs: Iterable[tuple[int, int]]) -> dict[int, StoredRun]:
    """What the run of each key is kept as, given the rows of sql/load/copies.sql."""
    by_key = {run["run_key"]: run for run in runs}
    heirs: dict[int, int] = {}

    def heir(key: int) -> StoredRun:
        while key in heirs:
            key = heirs[key]
        return by_key[key]

    for part_key, whole_key in pairs:
        part, whole = heir(part_key), heir(whole_key)
        # A copy that gives both commit and time can show two earlier ones to be one run.
        if part["figures_digest"] == whole["figures_digest"]:
            whole, part = sorted((part, whole), key=lambda run: run["run_key"])
        # Once the part has joined a fuller run, this pair says nothing of that one.
        is_still_part = part["figures_digest"] == by_key[part_key]["figures_digest"]
        if part is not whole and is_still_part and is_same_run(part, whole):
            by_key[whole["run_key"]] = merged(whole, part)
            heirs[part["run_key"]] = whole["run_key"]
    return {key: heir(key) for key in by_key}


def is_same_run(a: StoredRun, b: StoredRun) -> bool:
    """Whether nothing that they state sets them apart."""
    is_one_commit = _agree(a["commit_sha"], b["commit_sha"])
    if a["pr"] and b["pr"]:
        # Dr. CI moves on to newer commits while a table stays, so its word is no statement.
        is_inferred = a["is_commit_inferred"] or b["is_commit_inferred"]
        return bool(a["pr"] == b["pr"] and (is_inferred or is_one_commit))
    if a["run_at"] and b["run_at"]:
        return bool(is_one_commit and a["run_at"] == b["run_at"])
    return is_one_commit and len({a["branch"], b["branch"]} - {None}) < 2


def merged(original: StoredRun, copy: StoredRun) -> StoredRun:
    """The original, completed by the copy.

    Where they disagree on commits or times, arrival order does not decide. A branch or a fact of
    the metadata is the user's to correct, so there the copy wins.
    """
    if original["source"] == ERASED:
        return original
    first, second = sorted((original, copy), key=_trust)
    timed = min(first, second, key=lambda r: (not r["run_at"], r["run_at"], not r["is_misdated"]))
    if not _agree(first["base_sha"], second["base_sha"]):
        second = first
    dated = min(first, second, key=lambda run: (not run["committed_at"], run["is_author_date"]))
    is_moved = copy["branch"] not in (None, original["branch"]) and copy["pr"] is None
    facts = json.loads(original["metadata"] or "{}") | json.loads(copy["metadata"] or "{}")
    return {
        **original,
        **{
            name: second[name] if first[name] is None else first[name] for name in _FROM_THE_TRUSTED
        },
        **{name: _fuller(first[name], second[name]) for name in ("commit_sha", "base_sha")},
        **{name: timed[name] for name in ("run_at", "is_misdated")},
        **{name: original[name] or copy[name] for name in ("forgotten_at", "is_dirty")},
        **{name: copy[name] or original[name] for name in ("branch", "base_branch")},
        "is_commit_inferred": first["is_commit_inferred"],
        "committed_at": dated["committed_at"],
        "is_author_date": any(
            run["is_author_date"]
            for run in (first, second)
            if run["committed_at"] == dated["committed_at"]
        ),
        "is_off_main": any(run["is_off_main"] for run in ([copy] if is_moved else [first, second])),
        "metadata": as_json(facts),
    }


def as_json(facts: Mapping[str, str]) -> str | None:
    return json.dumps(dict(facts), sort_keys=True) if facts else None


def _agree(a: str | None, b: str | None) -> bool:
    return a is None or b is None or is_same_commit(a, b)


def _fuller(preferred: str | None, other: str | None) -> str | None:
    is_fuller = _agree(preferred, other) and len(other or "") > len(preferred or "")
    return other if is_fuller else preferred


def _trust(run: StoredRun) -> tuple[object, ...]:
    """A commit that the source states comes before an inferred one, and then the earliest."""
    is_unstated = run["is_commit_inferred"] or run["commit_sha"] is None
    shas = (run["commit_sha"] or "~", run["base_sha"] or "~")
    return is_unstated, not run["run_at"], run["run_at"], *shas
