"""The file format: the numbered scripts in sql/migrations, and the ledger of those applied."""

from pathlib import Path

from duckdb import CatalogException, DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError

from ..engine.sqlfiles import SQL_ROOT

MIGRATIONS = SQL_ROOT / "migrations"

_STEP = """
begin;
create schema if not exists store;
create table if not exists store.benchhouse_migrations (
    version integer not null, name varchar not null, applied_at timestamp not null
);
insert into store.benchhouse_migrations values ({version}, '{name}', now() at time zone 'UTC');
{sql};
commit;
"""


def latest_version() -> int:
    return max(_scripts())


def format_version(connection: DuckDBPyConnection) -> int:
    """The last migration applied; 0 for a database that is not a warehouse."""
    try:
        ledger = connection.sql("select version from store.benchhouse_migrations").fetchall()
    except CatalogException:
        return 0
    return max((int(version) for (version,) in ledger), default=0)


def require_known_format(connection: DuckDBPyConnection, name: object) -> None:
    version = format_version(connection)
    if version == 0:
        raise BenchhouseError(f"{name} is not a benchhouse warehouse; name another file")
    if version > latest_version():
        raise BenchhouseError(f"{name} was written by a newer benchhouse; upgrade benchhouse")


def migrate(connection: DuckDBPyConnection) -> bool:
    """Apply the scripts that the database lacks, and return whether there were any."""
    applied = format_version(connection)
    lacking = sorted(each for each in _scripts().items() if each[0] > applied)
    for version, script in lacking:
        sql = script.read_text(encoding="utf-8")
        connection.execute(_STEP.format(version=version, name=script.stem, sql=sql))
    return bool(lacking)


def _scripts() -> dict[int, Path]:
    return {int(script.name.split("_")[0]): script for script in MIGRATIONS.glob("*.sql")}
