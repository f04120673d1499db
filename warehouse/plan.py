"""The order in which the SQL files are run, derived from the tables that each one reads."""

from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from sqlglot import exp, parse_one
from sqlglot.optimizer.scope import traverse_scope

from benchhouse.sqlfiles import SQL_ROOT


@cache
def ordered_steps(folder: str) -> list[tuple[str, list[str]]]:
    """Each file's name, after those it depends on, with everything that it reads."""
    reads = {path.stem: _tables_read(path) for path in sorted((SQL_ROOT / folder).glob("*.sql"))}
    # Steps name each other bare, and published views by their schema.
    needs = {
        name: [table.removeprefix(f"{folder}.") for table in tables]
        for name, tables in reads.items()
    }
    order = TopologicalSorter(needs).static_order()
    return [(name, reads[name]) for name in order if name in reads]


def _tables_read(path: Path) -> list[str]:
    query = parse_one(path.read_text(encoding="utf-8"), read="duckdb")
    return sorted(
        {
            name
            for scope in traverse_scope(query)
            for table in scope.tables
            for name in _names(table)
            if name not in scope.cte_sources
        }
    )


def _names(table: exp.Table) -> list[str]:
    if isinstance(table.this, exp.Func):  # a table macro, which is given its inputs by name
        return [text.name for text in table.this.find_all(exp.Literal) if text.is_string]
    return [f"{table.db}.{table.name}" if table.db else table.name]
