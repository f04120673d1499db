"""When two runs with the same measurements are copies of one, and what the copies say together."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from benchhouse.ingest.context.shas import is_same_commit

ERASED = "erased"  # the source of a run that `forget` wiped, which no copy may complete
_FIRST_STATED = ("pr", "commit_title", "git_position", "same_host", "trailer_pr")


class StoredRun(NamedTuple):
    """A row of `store.runs`."""

    run_key: int
    runner_key: int
    figures_digest: str
    pr: int | None
    commit_sha: str | None
    base_sha: str | None
    run_at: datetime | None
    committed_at: datetime | None
    commit_title: str | None
    git_position: int | None
    is_off_main: bool
    same_host: bool | None
    source: str
    result_count: int
    baseline_count: int
    forgotten_at: datetime | None
    branch: str | None
    base_branch: str | None
    is_dirty: bool
    is_author_date: bool
    metadata: str | None
    trailer_pr: int | None
    is_misdated: bool
    is_commit_inferred: bool
    is_baseline_copy: bool
    revision: int


def is_same_run(a: StoredRun, b: StoredRun) -> bool:
    """Whether nothing that they state sets them apart."""
    if a.pr is not None and b.pr is not None:
        # Dr. CI moves on to newer commits while a table stays, so its word is no statement.
        is_inferred = a.is_commit_inferred or b.is_commit_inferred
        return a.pr == b.pr and (is_inferred or _agree(a.commit_sha, b.commit_sha))
    if not _agree(a.commit_sha, b.commit_sha):
        return False
    if a.run_at and b.run_at:
        return a.run_at == b.run_at
    return a.branch is None or b.branch is None or a.branch == b.branch


def merged(original: StoredRun, copy: StoredRun) -> StoredRun:
    """The original, completed by the copy.

    Where they disagree on commits or times, arrival order does not decide. A branch or a fact of
    the metadata is the user's to correct, so there the copy wins.
    """
    if original.source == ERASED:
        return original
    first, second = sorted((original, copy), key=_trust)
    timed = min(first, second, key=lambda run: (run.run_at is None, run.run_at, -run.is_misdated))
    if not _agree(first.base_sha, second.base_sha):
        second = first
    dated = min(first, second, key=lambda run: (run.committed_at is None, run.is_author_date))
    stated = {
        name: getattr(second if getattr(first, name) is None else first, name)
        for name in _FIRST_STATED
    }
    is_moved = copy.branch not in (None, original.branch) and copy.pr is None
    return original._replace(
        **stated,
        commit_sha=_fuller(first.commit_sha, second.commit_sha),
        base_sha=_fuller(first.base_sha, second.base_sha),
        is_commit_inferred=first.is_commit_inferred,
        run_at=timed.run_at,
        is_misdated=timed.is_misdated,
        committed_at=dated.committed_at,
        is_author_date=any(
            run.is_author_date for run in (first, second) if run.committed_at == dated.committed_at
        ),
        is_off_main=copy.is_off_main if is_moved else first.is_off_main or second.is_off_main,
        forgotten_at=original.forgotten_at or copy.forgotten_at,
        branch=copy.branch or original.branch,
        base_branch=copy.base_branch or original.base_branch,
        is_dirty=original.is_dirty or copy.is_dirty,
        metadata=as_json(json.loads(original.metadata or "{}") | json.loads(copy.metadata or "{}")),
    )


def as_json(facts: Mapping[str, str]) -> str | None:
    return json.dumps(dict(facts), sort_keys=True) if facts else None


def _agree(a: str | None, b: str | None) -> bool:
    return a is None or b is None or is_same_commit(a, b)


def _fuller(preferred: str | None, other: str | None) -> str | None:
    if other and _agree(preferred, other) and len(other) > len(preferred or ""):
        return other
    return preferred


def _trust(run: StoredRun) -> tuple[object, ...]:
    """A commit that the source states comes before an inferred one, and then the earliest."""
    is_unstated = run.is_commit_inferred or run.commit_sha is None
    return is_unstated, run.run_at is None, run.run_at, run.commit_sha or "~", run.base_sha or "~"
