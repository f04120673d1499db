"""When two runs are copies of one, and what the copies say together."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator
from datetime import datetime
from typing import NamedTuple

from benchhouse.ingest.context.shas import SHORTEST_SHA, is_same_commit

ERASED = "erased"  # the source of a run that `forget` wiped, which no copy may complete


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
    revision: int = 0


class RunIndex:
    """Finds the runs that another is a copy of, without comparing every pair."""

    def __init__(self) -> None:
        self.runs: dict[int, StoredRun] = {}
        self._keys_by_anchor: dict[Hashable, set[int]] = defaultdict(set)

    def put(self, run: StoredRun) -> None:
        self.runs[run.run_key] = run
        for anchor in _anchors(run):
            self._keys_by_anchor[anchor].add(run.run_key)

    def original_of(self, run: StoredRun) -> StoredRun | None:
        keys = {key for anchor in _anchors(run) for key in self._keys_by_anchor.get(anchor, ())}
        others = (self.runs[key] for key in sorted(keys) if key in self.runs)
        return next((other for other in others if is_same_run(other, run)), None)


def is_same_run(a: StoredRun, b: StoredRun) -> bool:
    """Whether two runs with equal figures and a common anchor are one."""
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
    run_at = min((run.run_at for run in (first, second) if run.run_at), default=None)
    same_host = second.same_host if first.same_host is None else first.same_host
    if not _agree(first.base_sha, second.base_sha):
        second = first
    dated = min(first, second, key=lambda run: (run.committed_at is None, run.is_author_date))
    facts = json.loads(original.metadata or "{}") | json.loads(copy.metadata or "{}")
    is_moved = copy.branch not in (None, original.branch) and copy.pr is None
    return original._replace(
        pr=first.pr or second.pr,
        commit_sha=_fuller(first.commit_sha, second.commit_sha),
        base_sha=_fuller(first.base_sha, second.base_sha),
        run_at=run_at,
        committed_at=dated.committed_at,
        commit_title=first.commit_title or second.commit_title,
        git_position=second.git_position if first.git_position is None else first.git_position,
        is_off_main=copy.is_off_main if is_moved else first.is_off_main or second.is_off_main,
        same_host=same_host,
        forgotten_at=original.forgotten_at or copy.forgotten_at,
        branch=copy.branch or original.branch,
        base_branch=copy.base_branch or original.base_branch,
        is_dirty=original.is_dirty or copy.is_dirty,
        is_author_date=any(
            run.is_author_date for run in (first, second) if run.committed_at == dated.committed_at
        ),
        metadata=as_json(facts),
        trailer_pr=first.trailer_pr or second.trailer_pr,
        is_misdated=any(run.is_misdated for run in (original, copy) if run.run_at == run_at),
        is_commit_inferred=first.is_commit_inferred,
    )


def as_json(facts: dict[str, str]) -> str | None:
    return json.dumps(facts, sort_keys=True) if facts else None


def _anchors(run: StoredRun) -> Iterator[Hashable]:
    for anchor in (run.pr, run.commit_sha and run.commit_sha[:SHORTEST_SHA], run.run_at):
        if anchor is not None:
            yield run.runner_key, run.figures_digest, anchor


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
