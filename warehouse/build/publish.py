"""Publishing the versioned views, each with its comments, and their unversioned names."""

import tomllib
from collections.abc import Iterable
from itertools import takewhile

from duckdb import DuckDBPyConnection

from ..engine.quoting import identifier, literal
from ..engine.sqlfiles import SQL_ROOT, sql_text
from .order import VERSION

_USERS_NAMES = f"""
select lower(table_name) from duckdb_tables() where schema_name = 'main' and not temporary
union all
select lower(view_name) from duckdb_views()
where schema_name = 'main' and not temporary and not internal
    and not ends_with(replace(sql, '"', ''), ' AS SELECT * FROM {VERSION}.' || view_name || ';')
"""


def publish(connection: DuckDBPyConnection, names: Iterable[str]) -> None:
    glossary: dict[str, dict[str, str]] = {}
    for path in (SQL_ROOT / VERSION).glob("*.toml"):
        glossary |= tomllib.loads(path.read_text(encoding="utf-8"))
    connection.execute(f"create schema if not exists {VERSION}")
    users_names = {name for (name,) in connection.sql(_USERS_NAMES).fetchall()}
    for name in names:
        sql = sql_text(f"{VERSION}/{name}")
        connection.execute(f"create or replace view {VERSION}.{name} as {sql}")
        meanings = glossary["shared"] | glossary.get(name, {})
        columns = {c: meanings[c] for c in connection.sql(f"from {VERSION}.{name}").columns}
        _comment(connection, f"{VERSION}.{name}", _description(sql), columns)
        # A release may add a view whose name a user has given to their own. Theirs stays.
        if name not in users_names:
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
