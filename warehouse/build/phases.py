"""Deriving the analysis from the store, by running the SQL files phase by phase.

Every file is one SELECT, which becomes a temporary table named after the file. One whose header
says `-- kept` also outlives its phase, as a table in the `analysis` schema.
"""

import hashlib
import re
from collections.abc import Iterator
from functools import cache

from duckdb import CatalogException, DuckDBPyConnection

from benchhouse.ingest.progress import Progress

from ..engine.sqlfiles import SQL_ROOT, sql_text
from .order import PHASES, VERSION, ordered_steps, step_files
from .publish import publish

# Windows are analysed a few at a time, which bounds memory and keeps the time linear.
RESULTS_PER_BATCH = 1_200_000
KEPT = re.compile(r"^-- kept$", re.MULTILINE)
APPENDED = re.compile(r"^-- appended to (\S+)$", re.MULTILINE)


def is_current(connection: DuckDBPyConnection) -> bool:
    """Whether the analysis in the file was defined by this release's SQL."""
    try:
        stored = connection.sql("select fingerprint from analysis.definitions").fetchall()
    except CatalogException:
        return False
    return stored == [(_definitions_fingerprint(),)]


def build(
    connection: DuckDBPyConnection, *, progress: Progress | None = None, force: bool = False
) -> None:
    """Bring the analysis up to date. Only windows whose inputs changed are analysed again."""
    afresh = force or not is_current(connection)
    if afresh:
        _define(connection)
    _run_phase(connection, "catalog")
    batches = list(_stale_window_batches(connection)) or ([[]] if afresh else [])
    # Temporary tables have poor statistics, from which DuckDB derives join orders that can be a
    # hundred times slower than the ones written.
    connection.execute("set disabled_optimizers = 'join_order, build_side_probe_side'")
    for done, window_keys in enumerate(batches):
        if progress:
            progress("Analysing", done, len(batches))
        connection.execute(
            "create or replace temp table batch as select unnest(?::bigint[]) as window_key",
            [window_keys],
        )
        _run_phase(connection, "detect", only_batch=True)
    connection.execute("reset disabled_optimizers")
    connection.execute(sql_text("build/record_analysed"))
    _run_phase(connection, "stitch")
    _run_phase(connection, "judge")
    if afresh:
        # DuckDB binds a table macro when it is created, so these must wait for the tables.
        for path in sorted((SQL_ROOT / "macros" / "comparisons").glob("*.sql")):
            connection.execute(path.read_text(encoding="utf-8"))
        publish(connection, _steps(connection, VERSION))
        connection.execute(
            "insert into analysis.definitions select ?", [_definitions_fingerprint()]
        )
    if progress:
        progress("Analysing", len(batches), len(batches))


def _define(connection: DuckDBPyConnection) -> None:
    """Empty the `analysis` schema and define its macros and the order of its steps."""
    connection.execute(sql_text("build/reset"))
    for path in sorted((SQL_ROOT / "macros").glob("*.sql")):
        connection.execute(path.read_text(encoding="utf-8"))
    steps = [(phase, *step) for phase in (*PHASES, VERSION) for step in ordered_steps(phase)]
    phases, names, reads = zip(*steps, strict=True)
    connection.execute(
        "insert into analysis.lineage"
        " select unnest(range(len($1))), unnest($1), unnest($2), unnest($3::varchar[][])",
        [list(phases), list(names), list(reads)],
    )


def _run_phase(connection: DuckDBPyConnection, phase: str, *, only_batch: bool = False) -> None:
    steps = _steps(connection, phase)
    last_reader = {table: name for name, reads in steps.items() for table in (name, *reads)}
    files = step_files(phase)
    for name, reads in steps.items():
        sql = files[name].read_text(encoding="utf-8")
        connection.execute(f"create or replace temp table {name} as {sql}")
        if KEPT.search(sql):
            _keep(connection, name, only_batch)
        if appended := APPENDED.search(sql):
            connection.execute(f"insert into {appended[1]} by name from temp.{name}")
        for table in (name, *reads):
            if table in steps and last_reader[table] == name:
                connection.execute(f"drop table temp.{table}")


def _keep(connection: DuckDBPyConnection, name: str, only_batch: bool) -> None:
    if only_batch:
        connection.execute(
            f"create table if not exists analysis.{name} as from temp.{name} limit 0;"
            f"delete from analysis.{name} where window_key in (from temp.batch);"
            f"insert into analysis.{name} from temp.{name}"
        )
    else:
        connection.execute(f"create or replace table analysis.{name} as from temp.{name}")


def _steps(connection: DuckDBPyConnection, phase: str) -> dict[str, list[str]]:
    sql = "select step, reads from analysis.lineage where phase = ? order by position"
    return dict(connection.execute(sql, [phase]).fetchall())


def _stale_window_batches(connection: DuckDBPyConnection) -> Iterator[list[int]]:
    batch: list[int] = []
    size = 0
    for window_key, results in connection.sql(sql_text("build/stale_windows")).fetchall():
        if batch and size + results > RESULTS_PER_BATCH:
            yield batch
            batch, size = [], 0
        batch.append(window_key)
        size += results
    if batch:
        yield batch


@cache
def _definitions_fingerprint() -> str:
    digest = hashlib.sha256()
    for folder in ("build", "macros", *PHASES, VERSION):
        for path in sorted((SQL_ROOT / folder).rglob("*.*")):
            digest.update(f"{folder}/{path.name}\n{path.read_text(encoding='utf-8')}".encode())
    return digest.hexdigest()
