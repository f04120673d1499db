"""Deriving the analysis from the store, by running the SQL files phase by phase."""

import hashlib
from contextlib import nullcontext
from functools import cache

from duckdb import CatalogException, DuckDBPyConnection

from benchhouse.ingest.progress import Progress

from ..engine.sqlfiles import SQL_ROOT, sql_text
from .order import PHASES, VERSION, ordered_steps
from .publish import publish
from .steps import as_written, recorded_steps, run_phase, use_analysis
from .windows import detect

MACROS = SQL_ROOT / "macros"
# DuckDB binds a table macro when it is created, so these must wait for the tables.
COMPARISONS = MACROS / "comparisons"
# Below this, optimising the queries takes longer than it saves.
FEW_RESULTS = 200_000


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
    use_analysis(connection)
    [(results,)] = connection.sql("select count(*) from store.measurements").fetchall()
    with as_written(connection) if results < FEW_RESULTS else nullcontext():
        run_phase(connection, "catalog", afresh=afresh)
        detect(connection, progress, afresh=afresh)
        run_phase(connection, "stitch", afresh=afresh)
        run_phase(connection, "judge", afresh=afresh)
    connection.execute("use benchhouse.main")
    if afresh:
        for path in sorted(COMPARISONS.iterdir()):
            connection.execute(path.read_text(encoding="utf-8"))
        publish(connection, recorded_steps(connection, VERSION))
        connection.execute(
            "insert into analysis.definitions select ?", [_definitions_fingerprint()]
        )


def _define(connection: DuckDBPyConnection) -> None:
    """Empty the `analysis` schema and define its macros and the order of its steps."""
    connection.execute(sql_text("build/reset"))
    use_analysis(connection)
    for path in sorted({*MACROS.rglob("*.sql")} - {*COMPARISONS.iterdir()}):
        connection.execute(path.read_text(encoding="utf-8"))
    steps = [(phase, *step) for phase in (*PHASES, VERSION) for step in ordered_steps(phase)]
    phases, names, reads = zip(*steps, strict=True)
    connection.execute(
        "insert into analysis.lineage"
        " select unnest(range(len($1))), unnest($1), unnest($2), unnest($3::varchar[][])",
        [list(phases), list(names), list(reads)],
    )


@cache
def _definitions_fingerprint() -> str:
    digest = hashlib.sha256()
    for folder in ("build", "macros", *PHASES, VERSION):
        for path in sorted((SQL_ROOT / folder).rglob("*.*")):
            digest.update(f"{folder}/{path.name}\n{path.read_text(encoding='utf-8')}".encode())
    return digest.hexdigest()
