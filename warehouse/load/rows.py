"""Handing rows of Python values to the tables of `store`."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime

import polars as pl
from duckdb import DuckDBPyConnection

from ..engine.frames import fetch, registered

Row = tuple[object, ...]


def incoming(
    connection: DuckDBPyConnection, table: str, rows: Sequence[Row]
) -> AbstractContextManager[None]:
    """Let SQL read rows that are laid out like the table, as `incoming`."""
    schema = fetch(connection, f"from {table} limit 0").schema
    columns = [
        [in_utc(value) for value in column] if dtype == pl.Datetime else column
        for dtype, column in zip(schema.dtypes(), zip(*rows, strict=True), strict=bool(rows))
    ]
    frame = pl.DataFrame(columns or None, schema=schema, orient="col")
    return registered(connection, "incoming", frame)


def add_missing(connection: DuckDBPyConnection, table: str, rows: Sequence[Row]) -> int:
    if not rows:
        return 0
    with incoming(connection, table, rows):
        return count(connection, f"insert into {table} from incoming except from {table}")


def count(connection: DuckDBPyConnection, sql: str) -> int:
    """The one number that a query gives, or the number of rows that a statement changed."""
    return int(connection.execute(sql).fetchall()[0][0])


def in_utc(time: datetime | None) -> datetime | None:
    """Times are stored without a zone, so that no client's own zone changes what it shows."""
    return time.astimezone(UTC).replace(tzinfo=None) if time and time.tzinfo else time
