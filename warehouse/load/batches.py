"""Storing what the readers return, once: loading the same data again changes nothing."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import UTC, datetime

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Batch, GitCommit, PullRequest, Reject, Run
from benchhouse.ingest.errors import InputError

from ..engine.frames import fetch, insert, registered
from ..engine.sqlfiles import sql_text
from .run_identity import RunIndex, StoredRun, merged
from .staging import stage

Row = tuple[object, ...]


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


def load(connection: DuckDBPyConnection, inputs: Iterable[Iterable[Batch]]) -> Loaded:
    """Add the inputs to the `store` schema. The caller then builds the analysis."""
    staged = stage(connection, inputs)
    batch = staged.batch
    new_runs, copies, changed_rows = _store_runs(connection, batch.runs)
    connection.execute("drop table staged_results")
    changed_rows += _add_missing(connection, "store.rejects", batch.rejects)
    changed_rows += _add_missing(connection, "store.ci_failures", batch.ci_failures)
    changed_rows += _update_pull_requests(connection, batch.pull_requests)
    changed_rows += _replace_git_history(connection, batch.git_commits)
    changed_rows += _add_missing(connection, "store.commit_paths", batch.commit_paths)
    changed_rows += _add_missing(connection, "store.git_refs", batch.git_refs)
    return Loaded(
        runs=len(new_runs),
        results=sum(run.result_count for run in new_runs),
        known_runs=copies,
        rejects=batch.rejects,
        warnings=batch.warnings,
        errors=staged.errors,
        changed=changed_rows > 0,
        notes=list(dict.fromkeys(batch.notes)),
    )


def _store_runs(
    connection: DuckDBPyConnection, runs: Mapping[int, Run]
) -> tuple[list[StoredRun], int, int]:
    """Return the new runs, the number of copies, and the number of rows added or changed."""
    last_key = _count(connection, "select coalesce(max(run_key), 0) from store.runs")
    incoming = _as_stored(connection, runs, last_key)
    index = _runs_with_digests(connection, {run.figures_digest for run in incoming.values()})
    before = dict(index.runs)
    placements = []
    for staged_key, run in incoming.items():
        original = index.original_of(run)
        stored = merged(original, run) if original else run
        index.put(stored)
        placements.append((staged_key, stored.run_key, stored.lane_key, original is None))

    touched = [run for key, run in index.runs.items() if run != before.get(key)]
    _put_runs(connection, touched)
    connection.execute(
        "create or replace temp table placements"
        " (run integer, run_key integer, lane_key integer, is_new boolean)"
    )
    insert(connection, "placements", _frame(connection, "placements", placements))
    connection.execute(sql_text("load/store_results"))
    has_copies = any(not is_new for *_, is_new in placements)
    filled = _count(connection, sql_text("load/fill_results")) if has_copies else 0

    dropped = _drop_partial_copies(connection, last_key)
    touched = [run for run in touched if run.run_key not in dropped]
    new_runs = [run for run in touched if run.run_key > last_key]
    return new_runs, len(incoming) - len(new_runs), len(touched) + filled


def _put_runs(connection: DuckDBPyConnection, runs: Sequence[StoredRun]) -> None:
    with _incoming(connection, "store.runs", runs):
        connection.execute("delete from store.runs where run_key in (select run_key from incoming)")
        connection.execute("insert into store.runs from incoming")


def _drop_partial_copies(connection: DuckDBPyConnection, last_key: int) -> set[int]:
    """Keep only the fullest reading of a run, so that mending an input does not count it twice."""
    pairs = connection.execute(sql_text("load/partial_copies"), {"last_key": last_key}).fetchall()
    for part_key, whole_key in pairs:
        connection.execute(sql_text("load/stay_forgotten"), {"part": part_key, "whole": whole_key})
    dropped = {part_key for part_key, _ in pairs}
    for table in ("store.measurements", "store.runs") if dropped else ():
        connection.execute(f"delete from {table} where run_key in (select unnest(?))", [[*dropped]])
    return dropped


def _as_stored(
    connection: DuckDBPyConnection, runs: Mapping[int, Run], last_key: int
) -> dict[int, StoredRun]:
    """The staged runs that have results, under the keys that they will have if they are new."""
    figures = {row[0]: row[1:] for row in connection.sql(sql_text("load/figures")).fetchall()}
    runs = {key: run for key, run in runs.items() if key in figures}
    lane_keys = _lane_keys(connection, runs.values())
    stored = {}
    for run_key, (key, run) in enumerate(runs.items(), start=last_key + 1):
        digest, result_count, baseline_count = figures[key]
        stored[key] = StoredRun(
            run_key=run_key,
            lane_key=lane_keys[run.project, run.runner, run.environment],
            figures_digest=digest,
            pr=run.pr,
            commit_sha=run.commit_sha,
            base_sha=run.base_sha,
            run_at=_in_utc(run.run_at),
            committed_at=_in_utc(run.committed_at),
            commit_title=run.commit_title,
            git_position=run.git_position,
            is_off_main=run.is_off_main,
            same_host=run.same_host,
            source=run.source,
            result_count=result_count,
            baseline_count=baseline_count,
            branch=run.branch,
            base_branch=run.base_branch,
            is_dirty=run.is_dirty,
            is_author_date=run.is_author_date,
            metadata=json.dumps(dict(run.metadata), sort_keys=True) if run.metadata else None,
        )
    return stored


def _lane_keys(connection: DuckDBPyConnection, runs: Iterable[Run]) -> dict[Row, int]:
    keys = {row[1:]: row[0] for row in connection.sql("from store.lanes").fetchall()}
    for run in runs:
        keys.setdefault((run.project, run.runner, run.environment), len(keys) + 1)
    _add_missing(connection, "store.lanes", [(key, *lane) for lane, key in keys.items()])
    return keys


def _runs_with_digests(connection: DuckDBPyConnection, digests: set[str]) -> RunIndex:
    index = RunIndex()
    wanted = pl.DataFrame({"figures_digest": list(digests)}, schema={"figures_digest": pl.String})
    with registered(connection, "wanted", wanted):
        rows = connection.sql("from store.runs semi join wanted using (figures_digest)").fetchall()
    for row in rows:
        index.put(StoredRun(*row))
    return index


def _add_missing(connection: DuckDBPyConnection, table: str, rows: Sequence[Row]) -> int:
    if not rows:
        return 0
    with _incoming(connection, table, rows):
        return _count(connection, f"insert into {table} from incoming except from {table}")


def _update_pull_requests(connection: DuckDBPyConnection, pulls: Sequence[PullRequest]) -> int:
    if not pulls:
        return 0
    with _incoming(connection, "store.pull_requests", pulls):
        updates = fetch(connection, sql_text("load/pull_requests"))
    with registered(connection, "updates", updates):
        connection.execute(
            "delete from store.pull_requests"
            " where (project, pr) in (select project, pr from updates)"
        )
    insert(connection, "store.pull_requests", updates)
    return updates.height


def _replace_git_history(connection: DuckDBPyConnection, commits: Sequence[GitCommit]) -> int:
    if not commits:
        return 0
    with _incoming(connection, "store.git_commits", commits):
        removed = _count(connection, sql_text("load/drop_rewritten_commits"))
    return removed + _add_missing(connection, "store.git_commits", commits)


def _incoming(
    connection: DuckDBPyConnection, table: str, rows: Sequence[Row]
) -> AbstractContextManager[None]:
    return registered(connection, "incoming", _frame(connection, table, rows))


def _frame(connection: DuckDBPyConnection, table: str, rows: Sequence[Row]) -> pl.DataFrame:
    """Rows that are laid out like the table, as a frame with its types."""
    schema = fetch(connection, f"from {table} limit 0").schema
    columns = [
        [_in_utc(value) for value in column] if dtype == pl.Datetime else column
        for dtype, column in zip(schema.dtypes(), zip(*rows, strict=True), strict=bool(rows))
    ]
    return pl.DataFrame(columns or None, schema=schema, orient="col")


def _in_utc(time: datetime | None) -> datetime | None:
    """Times are stored without a zone, so that no client's own zone changes what it shows."""
    return time.astimezone(UTC).replace(tzinfo=None) if time and time.tzinfo else time


def _count(connection: DuckDBPyConnection, sql: str) -> int:
    return int(connection.execute(sql).fetchall()[0][0])
