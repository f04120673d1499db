"""Storing what the readers return, once: loading the same data again changes nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Batch, PullRequest, Reject
from benchhouse.ingest.errors import InputError
from benchhouse.ingest.hints import Hints

from ..engine.frames import fetch, insert, registered
from ..engine.sqlfiles import sql_text
from .directions import store_directions
from .rows import Row, add_missing, count, incoming
from .runs import store_runs
from .staging import stage


@dataclass(frozen=True)
class Loaded:
    runs: int
    results: int
    known_runs: int  # copies of runs that were stored already
    rejects: list[Reject]
    warnings: list[str]
    errors: list[InputError]  # inputs that were dropped whole
    changed: bool
    notes: list[str] = field(default_factory=list)  # worth saying, though nothing is wrong
    forgotten_runs: int = 0  # those of `known_runs` that `forget` keeps out of the views
    _run_keys: list[int] = field(default_factory=list, repr=False, compare=False)


def load(
    connection: DuckDBPyConnection, inputs: Iterable[Iterable[Batch]], hints: Hints | None = None
) -> Loaded:
    """Add the inputs to the `store` schema. The caller then builds the analysis."""
    staged = stage(connection, inputs)
    batch = staged.batch
    stored = store_runs(connection, batch.runs)
    changed_rows, corrections = store_directions(connection, hints or Hints())
    connection.execute("drop table staged_results")
    changed_rows += stored.changed_rows
    changed_rows += add_missing(connection, "store.rejects", batch.rejects)
    changed_rows += add_missing(connection, "store.ci_failures", batch.ci_failures)
    changed_rows += _update_pull_requests(connection, batch.pull_requests)
    changed_rows += _replace(connection, "git_commits", batch.git_commits)
    changed_rows += _replace(connection, "git_refs", batch.git_refs)
    changed_rows += _replace(connection, "commit_paths", batch.commit_paths)
    new_runs = stored.new
    return Loaded(
        runs=len(new_runs),
        results=sum(run.result_count for run in new_runs),
        known_runs=len(stored.runs) - len(new_runs),
        rejects=batch.rejects,
        warnings=batch.warnings,
        errors=staged.errors,
        changed=changed_rows > 0,
        notes=[*dict.fromkeys(batch.notes), *corrections],
        forgotten_runs=sum(run.forgotten_at is not None for run in stored.runs),
        _run_keys=[run.run_key for run in stored.runs],
    )


def _update_pull_requests(connection: DuckDBPyConnection, pulls: Sequence[PullRequest]) -> int:
    if not pulls:
        return 0
    with incoming(connection, "store.pull_requests", pulls):
        updates = fetch(connection, sql_text("load/pull_requests"))
    with registered(connection, "updates", updates):
        connection.execute(
            "delete from store.pull_requests"
            " where (project, pr) in (select project, pr from updates)"
        )
    insert(connection, "store.pull_requests", updates)
    return updates.height


def _replace(connection: DuckDBPyConnection, name: str, rows: Sequence[Row]) -> int:
    """Bring a table of what git says up to date."""
    if not rows:
        return 0
    table = f"store.{name}"
    with incoming(connection, table, rows):
        connection.execute("create or replace temp table latest as from incoming")
    removed = count(connection, sql_text(f"load/drop_outdated_{name}"))
    return removed + count(connection, f"insert into {table} from latest except from {table}")
