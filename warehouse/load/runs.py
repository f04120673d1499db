"""Storing the staged runs: each is new, or a copy that completes a stored one."""

from collections.abc import Mapping
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Run
from benchhouse.ingest.credentials import without_credentials

from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..store.rows import count, incoming, put
from .copies import StoredRun, as_json, kept_as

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
        read = fetch(connection, "from incoming").to_dicts()
        pairs = connection.execute(sql_text("load/copies"), {"first_key": first_key}).fetchall()
    old_keys = [*{key for pair in pairs for key in pair if key < first_key}]
    old = fetch(connection, f"from store.runs {_CHOSEN}", [old_keys]).to_dicts()
    heirs = kept_as(old + read, pairs)
    kept = {run["run_key"]: run for run in heirs.values()}

    dropped = [key for key in old_keys if key not in kept]
    for table in ("store.measurements", "store.runs") if dropped else ():
        connection.execute(f"delete from {table} {_CHOSEN}", [dropped])
    changed_rows = len(dropped) + put(connection, "store.runs", [*kept.values()], "run_key")
    stored = {key: run for key, run in heirs.items() if key >= first_key}
    places = [run | {"run": key - first_key, "is_new": key in kept} for key, run in stored.items()]
    put(connection, "placements", places)
    changed_rows += count(connection, sql_text("load/store_results"))
    if stored.keys() - kept.keys():
        changed_rows += count(connection, sql_text("load/fill_results"))
    new = [run for key, run in stored.items() if key in kept and not run["forgotten_at"]]
    return StoredRuns([*stored.values()], new, changed_rows)


def _as_rows(
    connection: DuckDBPyConnection, staged: Mapping[int, Run], first_key: int
) -> list[StoredRun]:
    """The staged runs that have results, as the rows of `store.runs` that they are if new."""
    digests = fetch(connection, sql_text("load/figures")).sort("run")
    runners = {row[1:]: row[0] for row in connection.sql("from store.runners").fetchall()}
    rows = []
    for digest in digests.to_dicts():
        if run := staged.get(digest["run"]):  # or else its input failed half way
            runner = (run.project, run.runner, run.environment)
            stored = {
                "run_key": first_key + digest["run"],
                "runner_key": runners.setdefault(runner, len(runners) + 1),
                "source": without_credentials(run.source),
                "metadata": as_json(run.metadata),
                "revision": 0,
            }
            rows.append(run._asdict() | digest | stored)
    put(connection, "store.runners", [(key, *runner) for runner, key in runners.items()])
    return rows
