"""Storing the staged runs: each is new, or a copy that completes a stored one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Run
from benchhouse.ingest.credentials import without_credentials

from ..engine.sqlfiles import sql_text
from ..store.rows import count, incoming, put
from .run_identity import StoredRun, as_json, is_same_run, merged

# Keys up to that of the last upgrade mark runs with former ids, so none is used again.
_NEXT_KEY = """
select 1 + greatest(0, max(run_key), (select max(last_run_key) from store.former_ids))
from store.runs
"""
_CHOSEN = "where run_key in (select unnest(?::integer[]))"


class StoredRuns(NamedTuple):
    runs: list[StoredRun]  # what each staged run is now stored as
    new: list[StoredRun]
    changed_rows: int


def store_runs(connection: DuckDBPyConnection, staged: Mapping[int, Run]) -> StoredRuns:
    first_key = count(connection, _NEXT_KEY)
    with incoming(connection, "store.runs", _as_rows(connection, staged, first_key)):
        runs = {row[0]: StoredRun(*row) for row in connection.sql("from incoming").fetchall()}
        pairs = connection.execute(sql_text("load/copies"), {"first_key": first_key}).fetchall()
    new_keys, old_keys = list(runs), [*{key for pair in pairs for key in pair if key < first_key}]
    old_rows = connection.execute(f"from store.runs {_CHOSEN}", [old_keys]).fetchall()
    runs |= {row[0]: StoredRun(*row) for row in old_rows}
    kept_as = _merge_copies(runs, pairs)
    kept = {run.run_key: run for run in kept_as.values()}

    dropped = [key for key in old_keys if key not in kept]
    for table in ("store.measurements", "store.runs") if dropped else ():
        connection.execute(f"delete from {table} {_CHOSEN}", [dropped])
    changed_rows = len(dropped) + put(connection, "store.runs", [*kept.values()], "run_key")
    placements = [(key - first_key, *kept_as[key][:2], key in kept) for key in new_keys]
    changed_rows += _store_results(connection, placements)
    new = [run for key, run in kept.items() if key >= first_key and run.forgotten_at is None]
    return StoredRuns([kept_as[key] for key in new_keys], new, changed_rows)


def _merge_copies(runs: dict[int, StoredRun], pairs: list[tuple[int, int]]) -> dict[int, StoredRun]:
    """What each run is kept as. A copy that gives both commit and time can join two others."""
    heirs: dict[int, int] = {}

    def kept_as(key: int) -> StoredRun:
        while key in heirs:
            key = heirs[key]
        return runs[key]

    for part_key, whole_key in pairs:
        part, whole = kept_as(part_key), kept_as(whole_key)
        if part.figures_digest == whole.figures_digest:
            whole, part = sorted((part, whole))  # the older stays
        # Once it is part of a fuller run, this pair says nothing of that.
        is_still_part = part.figures_digest == runs[part_key].figures_digest
        if part is not whole and is_still_part and is_same_run(part, whole):
            runs[whole.run_key] = merged(whole, part)
            heirs[part.run_key] = whole.run_key
    return {key: kept_as(key) for key in runs}


def _store_results(connection: DuckDBPyConnection, placements: Sequence[tuple[int, ...]]) -> int:
    """Add the results of new runs, and return how many stored rows the others completed."""
    connection.execute(
        "create or replace temp table placements"
        " (run integer, run_key integer, runner_key integer, is_new boolean)"
    )
    put(connection, "placements", placements)
    filled = count(connection, sql_text("load/store_results"))
    if all(is_new for *_, is_new in placements):
        return filled
    keys = [key for (key,) in set(connection.execute(sql_text("load/fill_results")).fetchall())]
    connection.execute(f"update store.runs set revision = revision + 1 {_CHOSEN}", [keys])
    return filled + len(keys)


def _as_rows(
    connection: DuckDBPyConnection, staged: Mapping[int, Run], first_key: int
) -> list[dict[str, object]]:
    """The staged runs that have results, as the rows of `store.runs` that they are if new."""
    digests = connection.sql(sql_text("load/figures"))
    runners = {row[1:]: row[0] for row in connection.sql("from store.runners").fetchall()}
    rows = []
    for key, *digest in sorted(digests.fetchall()):
        if run := staged.get(key):  # or else its input failed half way
            runner = (run.project, run.runner, run.environment)
            stored = {
                "run_key": first_key + key,
                "runner_key": runners.setdefault(runner, len(runners) + 1),
                "source": without_credentials(run.source),
                "metadata": as_json(run.metadata),
                "revision": 0,
            }
            rows.append(
                run._asdict() | stored | dict(zip(digests.columns[1:], digest, strict=True))
            )
    put(connection, "store.runners", [(key, *runner) for runner, key in runners.items()])
    return rows
