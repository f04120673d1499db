"""The file format: the numbered scripts in sql/migrations, and the ledger of those applied."""

from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from ..engine.sqlfiles import SQL_ROOT

MIGRATIONS = SQL_ROOT / "migrations"

_CREATE_LEDGER = """
create schema if not exists store;
create table if not exists store.benchhouse_migrations (
    version integer not null,
    name varchar not null,
    applied_at timestamp not null
);
"""


def latest_version() -> int:
    return max(_scripts())


def format_version(connection: DuckDBPyConnection, catalog: str | None = None) -> int:
    """The last migration applied; 0 for a database that is not a warehouse."""
    schema = f"{catalog}.store" if catalog else "store"
    try:
        ledger = connection.execute(
            f"select version from {schema}.benchhouse_migrations"
        ).fetchall()
    except duckdb.CatalogException:
        return 0
    return max((int(version) for (version,) in ledger), default=0)


def migrate(connection: DuckDBPyConnection, up_to: int | None = None) -> None:
    """Apply the scripts that the database lacks, each in a transaction with its ledger row."""
    applied = format_version(connection)
    for version, script in sorted(_scripts().items()):
        if version <= applied or (up_to is not None and version > up_to):
            continue
        connection.begin()
        try:
            connection.execute(_CREATE_LEDGER + script.read_text(encoding="utf-8"))
            connection.execute(
                "insert into store.benchhouse_migrations values (?, ?, now() at time zone 'UTC')",
                [version, script.stem],
            )
        except duckdb.Error:
            connection.rollback()
            raise
        connection.commit()


def _scripts() -> dict[int, Path]:
    return {int(script.name.split("_")[0]): script for script in MIGRATIONS.glob("*.sql")}
