"""The order in which the SQL files are run, derived from the tables that each one reads."""

from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from ..engine.sqlfiles import SQL_ROOT

PHASES = ("catalog", "detect", "stitch", "judge", "gate")
VERSION = "v1"


def step_files(folder: str) -> dict[str, Path]:
    """A phase's files by the name of their table. Its subfolders only serve the reader."""
    return {path.stem: path for path in sorted((SQL_ROOT / folder).rglob("*.sql"))}


def ordered_steps(folder: str) -> list[tuple[str, list[str]]]:
    """Each file's name, after those it depends on, with everything that it reads."""
    files = step_files(folder).items()
    reads = {name: _tables_read(path.read_text(encoding="utf-8")) for name, path in files}
    # Steps name each other bare, and views by their schema.
    schema = VERSION if folder == VERSION else "analysis"
    needs = {
        name: [table.removeprefix(f"{schema}.") for table in tables]
        for name, tables in reads.items()
    }
    order = TopologicalSorter(needs).static_order()
    return [(name, reads[name]) for name in order if name in reads]


@cache
def _tables_read(sql: str) -> list[str]:
    from sqlglot import exp, parse_one
    from sqlglot.optimizer.scope import traverse_scope

    tables = set()
    for scope in traverse_scope(parse_one(sql, read="duckdb")):
        for table in scope.tables:
            if isinstance(table.this, exp.Func):  # a table macro, which is given its inputs by name
                names = {text.name for text in table.this.find_all(exp.Literal) if text.is_string}
            else:
                names = {f"{table.db}.{table.name}" if table.db else table.name}
            tables |= names - scope.cte_sources.keys()
    return sorted(tables)
