"""Keeping people's own tables through a rebuild.

Dropping the `analysis` schema also drops any table whose default, check or generated column calls
one of its macros. Such a table is made again from the file as it was.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from ..engine.quoting import identifier, literal
from .connecting import CATALOG, attach

_PREVIOUS = "previous_warehouse"
_TABLES = f"""
select schema_name, table_name, sql, comment from duckdb_tables()
where database_name = '{CATALOG}' and schema_name not in ('store', 'analysis')
order by table_oid
"""
_OF_TABLE = f"where database_name = '{_PREVIOUS}' and schema_name = ? and table_name = ?"


@contextmanager
def users_tables_kept(connection: DuckDBPyConnection, original: Path) -> Iterator[None]:
    before = connection.execute(_TABLES).fetchall()
    yield
    after = connection.execute(_TABLES).fetchall() if before else []
    if dropped := [table for table in before if table not in after]:
        attach(connection, original, "read_only", _PREVIOUS)
        for table in dropped:
            _make_again(connection, *table)
        connection.execute(f"detach {_PREVIOUS}")


def _make_again(
    connection: DuckDBPyConnection, schema: str, table: str, definition: str, comment: str | None
) -> None:
    def described(what: str, condition: str = "true") -> list[str]:
        found = connection.execute(f"select {what} {_OF_TABLE} and {condition}", [schema, table])
        return [text for (text,) in found.fetchall()]

    name = f"{identifier(schema)}.{identifier(table)}"
    stored = map(identifier, described("column_name from duckdb_columns()", "not is_generated"))
    try:
        connection.execute(definition)
        connection.execute(f"insert into {name} select {', '.join(stored)} from {_PREVIOUS}.{name}")
    except duckdb.Error:  # the macro is no more, so the table keeps its values without it
        connection.execute(f"use {_PREVIOUS}.main")
        connection.execute(f"create or replace table {CATALOG}.{name} as from {name}")
        connection.execute(f"use {CATALOG}.main")
    if comment:
        connection.execute(f"comment on table {name} is {literal(comment)}")
    for index in described("sql from duckdb_indexes()"):
        with suppress(duckdb.Error):
            connection.execute(index)
