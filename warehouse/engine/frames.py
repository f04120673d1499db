"""Moving polars frames in and out of DuckDB, without pyarrow."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import polars as pl
from duckdb import DuckDBPyConnection

Parameters = Mapping[str, object] | Sequence[object] | None


class _ArrowStream:
    """Hides the frame's type, on seeing which DuckDB would import pyarrow."""

    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._frame.__arrow_c_stream__(requested_schema)


def fetch(connection: DuckDBPyConnection, sql: str, parameters: Parameters = None) -> pl.DataFrame:
    return pl.DataFrame(connection.sql(sql, params=parameters))


@contextmanager
def registered(connection: DuckDBPyConnection, name: str, frame: pl.DataFrame) -> Iterator[None]:
    """Let SQL read the frame under `name`."""
    connection.register(name, _ArrowStream(frame))
    try:
        yield
    finally:
        connection.unregister(name)


def insert(connection: DuckDBPyConnection, table: str, frame: pl.DataFrame) -> None:
    """Append the frame to the table, matching columns by name."""
    with registered(connection, "frame", frame):
        connection.execute(f"insert into {table} by name from frame")
