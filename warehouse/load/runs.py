"""Storing the staged runs: each is new, or a copy that completes a stored one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Run
from benchhouse.ingest.credentials import without_credentials

from ..engine.frames import registered
from ..engine.sqlfiles import sql_text
from .rows import Row, add_missing, count, in_utc, incoming
from .run_identity import RunIndex, StoredRun, as_json, is_same_run, merged


@dataclass(frozen=True)
class StoredRuns:
    runs: list[StoredRun]  # what each staged run is now stored as
    last_old_key: int
    changed_rows: int

    @property
    def new(self) -> list[StoredRun]:
        added = {run.run_key: run for run in self.runs if run.run_key > self.last_old_key}
        return [run for run in added.values() if run.forgotten_at is None]


def store_runs(connection: DuckDBPyConnection, runs: Mapping[int, Run]) -> StoredRuns:
    last_key = count(connection, "select coalesce(max(run_key), 0) from store.runs")
    staged = _as_stored(connection, runs, last_key)
    index = _runs_with_digests(connection, {run.figures_digest for run in staged.values()})
    before = dict(index.runs)
    heirs: dict[int, int] = {}  # the run that each copy was merged into
    for run in staged.values():
        _merge_copies(index, run, heirs)
    touched = [run for key, run in index.runs.items() if run != before.get(key)]
    _put_runs(connection, touched)
    placements = [
        (key, _heir(run.run_key, heirs), run.runner_key, run.run_key not in heirs)
        for key, run in staged.items()
    ]
    filled = _store_results(connection, placements)
    absorbed = [key for key in before if key in heirs]
    _drop_runs(connection, absorbed)
    parts, completed = _merge_partial_copies(connection, index, touched, heirs)
    # A partial copy that arrives after the whole one comes and goes without changing anything.
    added_or_changed = {run.run_key for run in touched} - {key for key in parts if key > last_key}
    stored = [index.runs[_heir(run.run_key, heirs)] for run in staged.values()]
    return StoredRuns(stored, last_key, len(added_or_changed) + len(absorbed) + completed + filled)


def _merge_copies(index: RunIndex, run: StoredRun, heirs: dict[int, int]) -> None:
    """A copy that gives both the commit and the time can show two earlier ones to be one run."""
    while other := index.original_of(run):
        is_older = other.run_key < run.run_key
        kept, dropped = (other, run) if is_older else (run, other)
        del index.runs[other.run_key]
        heirs[dropped.run_key] = kept.run_key
        run = merged(kept, dropped)
    index.put(run)


def _merge_partial_copies(
    connection: DuckDBPyConnection, index: RunIndex, touched: list[StoredRun], heirs: dict[int, int]
) -> tuple[list[int], int]:
    """Keep only the fullest reading of a run, so that mending an input does not count it twice.

    Return the keys of the parts, and the number of whole runs that they added context to.
    """
    keys = pl.DataFrame({"run_key": [run.run_key for run in touched]}, {"run_key": pl.Int32})
    with registered(connection, "touched", keys):
        pairs = connection.sql(sql_text("load/partial_copies")).fetchall()
    as_read = {fields["run_key"]: StoredRun(**fields) for pair in pairs for fields in pair}
    index.runs |= as_read
    parts = []
    for pair in pairs:
        part, whole = (index.runs[fields["run_key"]] for fields in pair)
        is_same_time = None in (part.run_at, whole.run_at) or part.run_at == whole.run_at
        is_left = part.run_key not in heirs and whole.run_key not in heirs
        if is_left and is_same_time and is_same_run(part, whole):
            index.put(merged(whole, part))
            heirs[part.run_key] = whole.run_key
            parts.append(part.run_key)
    completed = [index.runs[key] for key, run in as_read.items() if index.runs[key] != run]
    _put_runs(connection, completed)
    _drop_runs(connection, parts)
    return parts, len(completed)


def _heir(key: int, heirs: Mapping[int, int]) -> int:
    while key in heirs:
        key = heirs[key]
    return key


def _store_results(connection: DuckDBPyConnection, placements: Sequence[Row]) -> int:
    """Add the results of new runs, and return how many stored rows the others completed."""
    connection.execute(
        "create or replace temp table placements"
        " (run integer, run_key integer, runner_key integer, is_new boolean)"
    )
    add_missing(connection, "placements", placements)
    connection.execute(sql_text("load/runner_labels"))
    filled = count(connection, sql_text("load/fill_tests"))
    connection.execute(sql_text("load/store_results"))
    if not all(is_new for *_, is_new in placements):
        completed = connection.execute(sql_text("load/fill_results")).fetchall()
        filled += len(completed)
        connection.execute(
            "update store.runs set revision = revision + 1 where run_key in (select unnest(?))",
            [[run_key for (run_key,) in set(completed)]],
        )
    return filled


def _put_runs(connection: DuckDBPyConnection, runs: Sequence[StoredRun]) -> None:
    if not runs:
        return
    with incoming(connection, "store.runs", runs):
        connection.execute("delete from store.runs where run_key in (select run_key from incoming)")
        connection.execute("insert into store.runs from incoming")


def _drop_runs(connection: DuckDBPyConnection, keys: list[int]) -> None:
    for table in ("store.measurements", "store.runs") if keys else ():
        connection.execute(f"delete from {table} where run_key in (select unnest(?))", [keys])


def _as_stored(
    connection: DuckDBPyConnection, runs: Mapping[int, Run], last_key: int
) -> dict[int, StoredRun]:
    """The staged runs that have results, under the keys that they will have if they are new."""
    figures = {row[0]: row[1:] for row in connection.sql(sql_text("load/figures")).fetchall()}
    runs = {key: run for key, run in runs.items() if key in figures}
    runner_keys = _runner_keys(connection, runs.values())
    stored = {}
    for run_key, (key, run) in enumerate(runs.items(), start=last_key + 1):
        digest, result_count, baseline_count, is_baseline_copy = figures[key]
        stored[key] = StoredRun(
            run_key=run_key,
            runner_key=runner_keys[run.project, run.runner, run.environment],
            figures_digest=digest,
            pr=run.pr,
            commit_sha=run.commit_sha,
            base_sha=run.base_sha,
            run_at=in_utc(run.run_at),
            committed_at=in_utc(run.committed_at),
            commit_title=run.commit_title,
            git_position=run.git_position,
            is_off_main=run.is_off_main,
            same_host=run.same_host,
            source=without_credentials(run.source),
            result_count=result_count,
            baseline_count=baseline_count,
            forgotten_at=None,
            branch=run.branch,
            base_branch=run.base_branch,
            is_dirty=run.is_dirty,
            is_author_date=run.is_author_date,
            metadata=as_json(dict(run.metadata)),
            trailer_pr=run.trailer_pr,
            is_misdated=run.is_misdated,
            is_commit_inferred=run.is_commit_inferred,
            is_baseline_copy=is_baseline_copy,
        )
    return stored


def _runner_keys(connection: DuckDBPyConnection, runs: Iterable[Run]) -> dict[Row, int]:
    keys = {row[1:]: row[0] for row in connection.sql("from store.runners").fetchall()}
    known = len(keys)
    for run in runs:
        keys.setdefault((run.project, run.runner, run.environment), len(keys) + 1)
    add_missing(connection, "store.runners", [(key, *lane) for lane, key in keys.items()][known:])
    return keys


def _runs_with_digests(connection: DuckDBPyConnection, digests: set[str]) -> RunIndex:
    index = RunIndex()
    wanted = pl.DataFrame({"figures_digest": list(digests)}, schema={"figures_digest": pl.String})
    with registered(connection, "wanted", wanted):
        rows = connection.sql("from store.runs semi join wanted using (figures_digest)").fetchall()
    for row in rows:
        index.put(StoredRun(*row))
    return index
