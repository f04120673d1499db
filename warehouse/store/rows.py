"""Writing rows of Python values to the tables of `store`."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager

import polars as pl
from duckdb import DuckDBPyConnection

from ..engine.frames import fetch, registered

# Laid out like its table, or else by column name.
Row = tuple[object, ...] | Mapping[str, object]

_OUTDATED = """
delete from {table} where rowid in (
    select rowid from (select rowid, ({key}) as key, stored from {table} as stored)
    semi join (select ({key}) as new_key from incoming) on key is not distinct from new_key
    anti join (select incoming as new from incoming) on stored is not distinct from new
)
"""


def put(connection: DuckDBPyConnection, table: str, rows: Sequence[Row], *keys: str) -> int:
    """Add the rows that the table lacks, and remove its others that share a key with any of them.

    Returns the number of rows changed, so putting the same rows again gives 0.
    """
    if not rows:
        return 0
    with incoming(connection, table, rows):
        removed = sum(count(connection, _OUTDATED.format(table=table, key=key)) for key in keys)
        missing = f"from incoming except from {table} order by all"
        return removed + count(connection, f"insert into {table} {missing}")


def incoming(
    connection: DuckDBPyConnection, table: str, rows: Sequence[Row]
) -> AbstractContextManager[None]:
    """Let SQL read the rows as `incoming`. Times become UTC without a zone, as all stored are."""
    schema = fetch(connection, f"from {table} limit 0").schema
    plain = [tuple(map(row.get, schema) if isinstance(row, Mapping) else row) for row in rows]
    return registered(connection, "incoming", pl.DataFrame(plain, schema, orient="row"))


def count(connection: DuckDBPyConnection, sql: str) -> int:
    """The one number that a query gives, or the number of rows that a statement changed."""
    return int(connection.execute(sql).fetchall()[0][0])
