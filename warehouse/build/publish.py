"""Publishing the versioned views, each with its comments, and their unversioned names."""

import tomllib
from collections.abc import Iterable
from itertools import takewhile

from duckdb import DuckDBPyConnection

from ..engine.quoting import identifier, literal
from ..engine.sqlfiles import SQL_ROOT, sql_text
from .order import VERSION


def publish(connection: DuckDBPyConnection, names: Iterable[str]) -> None:
    glossary: dict[str, dict[str, str]] = {}
    for path in (SQL_ROOT / VERSION).glob("*.toml"):
        glossary |= tomllib.loads(path.read_text(encoding="utf-8"))
    connection.execute(f"create schema if not exists {VERSION}")
    users_tables = connection.sql(
        "select table_name from duckdb_tables() where schema_name = 'main' and not temporary"
    ).fetchall()
    for name in names:
        sql = sql_text(f"{VERSION}/{name}")
        connection.execute(f"create or replace view {VERSION}.{name} as {sql}")
        meanings = glossary["shared"] | glossary.get(name, {})
        columns = {c: meanings[c] for c in connection.sql(f"from {VERSION}.{name}").columns}
        _comment(connection, f"{VERSION}.{name}", _description(sql), columns)
        # A release may add a view whose name a user has given to a table. The table stays.
        if (name,) not in users_tables:
            connection.execute(f"create or replace view main.{name} as from {VERSION}.{name}")
            _comment(connection, f"main.{name}", _description(sql), columns)


def _description(sql: str) -> str:
    """The first paragraph of the file's opening comment."""
    lines = takewhile(lambda line: line.startswith("-- "), sql.splitlines())
    return " ".join(line.removeprefix("-- ") for line in lines)


def _comment(
    connection: DuckDBPyConnection, view: str, description: str, columns: dict[str, str]
) -> None:
    statements = [f"comment on view {view} is {literal(description)}"] + [
        f"comment on column {view}.{identifier(column)} is {literal(meaning)}"
        for column, meaning in columns.items()
    ]
    connection.execute(";".join(statements))
