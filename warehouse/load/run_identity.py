"""When two runs are copies of one, and what the copies say together."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from datetime import datetime
from typing import NamedTuple

SHORTEST_SHA = 7


class StoredRun(NamedTuple):
    """A row of `store.runs`."""

    run_key: int
    lane_key: int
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
    forgotten_at: datetime | None = None
    branch: str | None = None
    base_branch: str | None = None
    is_dirty: bool = False
    is_author_date: bool = False
    metadata: str | None = None


class RunIndex:
    """Finds the run that another is a copy of, without comparing every pair."""

    def __init__(self) -> None:
        self.runs: dict[int, StoredRun] = {}
        self._keys_by_anchor: dict[Hashable, set[int]] = defaultdict(set)

    def put(self, run: StoredRun) -> None:
        self.runs[run.run_key] = run
        for anchor in _anchors(run):
            self._keys_by_anchor[anchor].add(run.run_key)

    def original_of(self, run: StoredRun) -> StoredRun | None:
        keys = {key for anchor in _anchors(run) for key in self._keys_by_anchor.get(anchor, ())}
        return next((self.runs[key] for key in sorted(keys) if _same(self.runs[key], run)), None)


def merged(original: StoredRun, copy: StoredRun) -> StoredRun:
    """The original, completed by the copy. Where they disagree, arrival order does not decide."""
    # Dr. CI moves on to newer commits while a table stays, so the earliest account is the truest.
    first, second = sorted((original, copy), key=_earliness)
    if not _agree(first.base_sha, second.base_sha):
        second = first._replace(same_host=second.same_host)
    return original._replace(
        pr=first.pr or second.pr,
        commit_sha=_fuller(first.commit_sha, second.commit_sha),
        base_sha=_fuller(first.base_sha, second.base_sha),
        run_at=first.run_at,
        committed_at=first.committed_at or second.committed_at,
        commit_title=first.commit_title or second.commit_title,
        git_position=second.git_position if first.git_position is None else first.git_position,
        is_off_main=first.is_off_main or second.is_off_main,
        same_host=second.same_host if first.same_host is None else first.same_host,
    )


def _anchors(run: StoredRun) -> Iterator[Hashable]:
    for anchor in (run.pr, run.commit_sha and run.commit_sha[:SHORTEST_SHA], run.run_at):
        if anchor is not None:
            yield run.lane_key, run.figures_digest, anchor


def _same(a: StoredRun, b: StoredRun) -> bool:
    """Whether two runs with equal figures and a common anchor are one."""
    if a.pr is not None and b.pr is not None:
        return a.pr == b.pr
    same_time = a.run_at is None or b.run_at is None or a.run_at == b.run_at
    return same_time and _agree(a.commit_sha, b.commit_sha)


def _agree(a: str | None, b: str | None) -> bool:
    if a is None or b is None or a == b:
        return True
    short, long = sorted((a, b), key=len)
    return len(short) >= SHORTEST_SHA and long.startswith(short)


def _fuller(preferred: str | None, other: str | None) -> str | None:
    if other and _agree(preferred, other) and len(other) > len(preferred or ""):
        return other
    return preferred


def _earliness(run: StoredRun) -> tuple[object, ...]:
    return run.run_at is None, run.run_at, run.commit_sha or "~", run.base_sha or "~"
