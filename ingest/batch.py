"""The one shape that every reader returns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from types import MappingProxyType
from typing import Literal, NamedTuple

import polars as pl

from .credentials import without_credentials
from .errors import InputError

Status = Literal["ok", "failed", "skipped"]

DEFAULT_NAME = "default"  # of a project or a runner that nothing names
SMALL_BATCH = 1000  # results; up to here, a call into polars costs more than the rows do
_LONGEST_REJECT = 1000


class Run(NamedTuple):
    """One execution of a suite. With `pr` it measured a pull request, and otherwise main.

    A run's *main commit* is its own or, for a pull request, its base. Times are in UTC.
    """

    source: str
    project: str | None = None
    runner: str | None = None
    environment: str = ""
    pr: int | None = None
    commit_sha: str | None = None
    base_sha: str | None = None
    run_at: datetime | None = None
    committed_at: datetime | None = None  # of the main commit
    commit_title: str | None = None  # of the main commit
    git_position: int | None = None  # of the main commit, where an export took it from git
    is_off_main: bool = False  # the main commit is known not to be on main, as in a stack of PRs
    same_host: bool | None = None  # whether one host measured both the run and its baseline
    host: str | None = None  # its name, which only serves to tell `same_host`
    branch: str | None = None  # that was measured
    base_branch: str | None = None  # that a pull request targets, unless it is the default
    is_dirty: bool = False  # the working tree had uncommitted changes
    is_author_date: bool = False  # `committed_at` is when it was written, which a rebase keeps
    # `cpu`, `os`, `python` and `dependency.NAME` are spelt so whatever the source.
    metadata: Mapping[str, str] = MappingProxyType({})
    trailer_pr: int | None = None  # that the main commit's message names: see context/trailers.py
    is_misdated: bool = False  # `run_at` was in the future when it was read
    is_commit_inferred: bool = False  # from Dr. CI's comment, which may have moved on since


class Result(NamedTuple):
    """One metric of one test. `value`, `baseline_value` and `spread` are in `unit`."""

    run: int  # the run's key in `Batch.runs`
    line: int | None
    test_id: str
    metric: str
    unit: str
    original_unit: str
    higher_is_better: bool
    value: float | None  # finite; None unless the status is ok
    baseline_value: float | None = None
    mean_s: float | None = None
    max_s: float | None = None
    spread: float | None = None  # a standard deviation, or the nearest thing the source gives
    samples: int | None = None
    status: Status = "ok"
    param_values: str | None = None  # a JSON array of strings, where the source has structure
    median_s: float | None = None
    min_s: float | None = None
    named_params: str | None = None  # a JSON object of strings


_NOT_TEXT = {
    "run": pl.Int32, "line": pl.Int64, "higher_is_better": pl.Boolean, "samples": pl.Int64,
    **{name: pl.Float64 for name, kind in Result.__annotations__.items() if kind == float | None},
}  # fmt: skip
RESULT_SCHEMA = pl.Schema({name: _NOT_TEXT.get(name, pl.String) for name in Result._fields})


def result_frame(results: Iterable[Result] = ()) -> pl.DataFrame:
    columns = list(zip(*results, strict=True)) or [()] * len(RESULT_SCHEMA)
    if len(columns[0]) > SMALL_BATCH:
        return pl.DataFrame(columns, schema=RESULT_SCHEMA, orient="col")
    return pl.DataFrame(list(map(_column, Result._fields, columns)))


@lru_cache(maxsize=512)
def _column(name: str, values: tuple[object, ...]) -> pl.Series:
    """The files of a folder differ in only a few columns."""
    return pl.Series(name, values, RESULT_SCHEMA[name])


class Reject(NamedTuple):
    """A piece of input that was not stored."""

    source: str
    line: int | None
    text: str
    reason: str

    def described(self) -> str:
        return str(InputError(self.source, self.reason, self.line))

    def shortened(self) -> "Reject":
        texts = (self.source, self.text, self.reason)
        source, text, reason = (without_credentials(each)[:_LONGEST_REJECT] for each in texts)
        return Reject(source, self.line, text, reason)


class CiFailure(NamedTuple):
    """A failed job in a Dr. CI comment."""

    project: str
    pr: int
    commit_sha: str | None
    category: str  # new, flaky, broken_trunk, cancelled, unstable, unclassified or suppressed
    job: str
    message: str | None


class PullRequest(NamedTuple):
    """What a source knows of a pull request; None is "not known"."""

    project: str
    pr: int
    title: str | None = None
    state: Literal["open", "closed", "merged"] | None = None
    merged_at: datetime | None = None
    merge_sha: str | None = None
    base_branch: str | None = None
    updated_at: datetime | None = None
    base_sha: str | None = None  # the tip of a base branch other than main
    is_stack_bottom: bool | None = None  # its description lists a stack, with none below it


class GitCommit(NamedTuple):
    """A commit in a project's repository. A batch that has any replaces the project's history."""

    project: str
    sha: str
    position: int | None  # along main's first parents, oldest first; None for a commit off main
    committed_at: datetime
    title: str
    trailer_pr: int | None = None  # the pull request that a trailer of its message names
    # Off main: the branch whose first parents lead to it, the position on main that they fork
    # from, and the number of commits since then.
    branch: str | None = None
    fork_position: int | None = None
    depth: int | None = None
    twin_sha: str | None = None  # the commit of main that has the very same files
    author: str | None = None  # a name, never an address


class CommitPaths(NamedTuple):
    """The files that a commit changed, against its first parent."""

    project: str
    sha: str
    paths: list[str]
    settings: list[str] | None = None  # the lines of CI set-up that it replaced, as "path: key"


class GitRef(NamedTuple):
    """A name for a commit. A batch that has any of a kind replaces the project's of that kind."""

    project: str
    kind: Literal["tag", "branch", "main"]  # the last only says which branch is main
    name: str
    sha: str | None = None


@dataclass
class Batch:
    """What was read from one input, or from one piece of a large one.

    A (test_id, metric) occurs once in a run. The pieces of one input share their run keys, so a
    later piece lists only the runs that are new in it.
    """

    runs: dict[int, Run] = field(default_factory=dict)
    results: pl.DataFrame = field(default_factory=result_frame().clone)
    rejects: list[Reject] = field(default_factory=list)
    ci_failures: list[CiFailure] = field(default_factory=list)
    pull_requests: list[PullRequest] = field(default_factory=list)
    git_commits: list[GitCommit] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # worth saying once, though nothing is wrong
    inferred_directions: dict[str, bool] = field(default_factory=dict)  # by name: is higher better
    headings: list[str] = field(default_factory=list)  # of metrics' columns, as a table has them
    commit_paths: list[CommitPaths] = field(default_factory=list)
    git_refs: list[GitRef] = field(default_factory=list)
