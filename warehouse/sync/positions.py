"""Where the next sync carries on: in each listing, and with which files it has read."""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from ..config import Config
from ..store import connecting


def stored_positions(config: Config, source: str, project: str) -> dict[str, str]:
    if not connecting.exists(config.db):
        return {}
    with connecting.reading(config.db, wait_s=config.lock_wait_s) as connection:
        positions = connection.execute(
            "select stream, position from store.sync_positions"
            " where repository = lower(?) and project = ?",
            [source, project],
        )
        return dict(positions.fetchall())


def store_positions(
    connection: DuckDBPyConnection, source: str, project: str, positions: Mapping[str, str]
) -> None:
    key = [source, project, list(positions)]
    connection.execute(
        "delete from store.sync_positions"
        " where repository = lower(?) and project = ? and stream in (select unnest(?::varchar[]))",
        key,
    )
    connection.execute(
        "insert into store.sync_positions"
        " select lower(?), ?, unnest(?::varchar[]), unnest(?::varchar[])",
        [*key, list(positions.values())],
    )
