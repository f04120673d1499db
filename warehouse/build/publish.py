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
_COLUMNS = f"""
select table_name, list(column_name) from duckdb_columns()
where schema_name = '{VERSION}' and database_name = current_database()
group by table_name
"""


def publish(connection: DuckDBPyConnection, names: Iterable[str]) -> None:
    glossary: dict[str, dict[str, str]] = {}
    for path in (SQL_ROOT / VERSION).glob("*.toml"):
        glossary |= tomllib.loads(path.read_text(encoding="utf-8"))
    connection.execute(f"create schema if not exists {VERSION}")
    users_names = {name for (name,) in connection.sql(_USERS_NAMES).fetchall()}
    connection.begin()  # a commit for each of some 800 comments would take a third longer
    descriptions = {}
    for name in names:
        sql = sql_text(f"{VERSION}/{name}")
        descriptions[name] = _description(sql)
        connection.execute(f"create or replace view {VERSION}.{name} as {sql}")
    columns_by_view = dict(connection.sql(_COLUMNS).fetchall())
    for name, description in descriptions.items():
        meanings = glossary["shared"] | glossary.get(name, {})
        columns = {column: meanings[column] for column in columns_by_view[name]}
        _comment(connection, f"{VERSION}.{name}", description, columns)
        # A release may add a view whose name a user has given to their own. Theirs stays.
        if name not in users_names:
            connection.execute(f"create or replace view main.{name} as from {VERSION}.{name}")
            _comment(connection, f"main.{name}", description, columns)
    connection.commit()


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
