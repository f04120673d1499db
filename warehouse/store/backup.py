"""The backup that `export --all` writes beside the views, and restoring it.

Everything in a warehouse is derived from its `store` schema. So the backup is every table of that
schema, whichever there are, and a table that a later release adds needs no word here.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import InputError

from ..engine.quoting import identifier
from .connecting import CATALOG, NEW_FILE, attach
from .migrate import format_version, latest_version, migrate

# Spark, Trino and Hive pass over a name that starts with an underscore.
BACKUP_FILE = "_backup.duckdb"

_BACKUP = "benchhouse_backup"
_LEDGER = "benchhouse_migrations"
_RUNS = """
select project, runner, environment, figures_digest, pr, commit_sha, run_at
from {0}.store.runs inner join {0}.store.runners using (runner_key)
"""


def write_backup(connection: DuckDBPyConnection, file: Path) -> None:
    attach(connection, file, NEW_FILE, _BACKUP)
    connection.execute(f"create schema {_BACKUP}.store")
    for table in map(identifier, _tables(connection, CATALOG)):
        connection.execute(f"create table {_BACKUP}.store.{table} as from store.{table}")
    connection.execute(f"checkpoint {_BACKUP}; detach {_BACKUP}")


def is_empty(connection: DuckDBPyConnection, ignoring: set[str]) -> bool:
    tables = _tables(connection, CATALOG) - {_LEDGER} - ignoring
    return not any(connection.sql(f"from store.{identifier(t)} limit 1").fetchall() for t in tables)


def restore(connection: DuckDBPyConnection, file: Path, source: str) -> None:
    """Replace the `store` schema with the backup's, and migrate it as an old warehouse would be."""
    with _opened(connection, file, source):
        version = format_version(connection, _BACKUP)
        if version == 0:
            raise _damaged(source, "it states no format")
        if version > latest_version():
            raise InputError(source, "was written by a newer benchhouse; upgrade benchhouse")
        connection.execute("drop schema store cascade")
        migrate(connection, up_to=version)
        for table in map(identifier, _tables(connection, CATALOG) - {_LEDGER}):
            connection.execute(f"insert into store.{table} by name from {_BACKUP}.store.{table}")
    migrate(connection)


def compare(connection: DuckDBPyConnection, file: Path, source: str) -> tuple[int, int, bool]:
    """The backup's runs, how many of them the warehouse lacks, and whether it lacks a decision."""
    with _opened(connection, file, source):
        theirs, ours = (connection.sql(_RUNS.format(name)) for name in (_BACKUP, CATALOG))
        runs, other_runs = len(theirs), len(theirs.except_(ours))
        tables = _tables(connection, _BACKUP, "decided_at") & _tables(connection, CATALOG)
        lacking = (
            f"from {_BACKUP}.store.{table} anti join store.{table} as ours using (decided_at)"
            for table in map(identifier, tables)
        )
        return runs, other_runs, any(connection.sql(sql).fetchall() for sql in lacking)


@contextmanager
def _opened(connection: DuckDBPyConnection, file: Path, source: str) -> Iterator[None]:
    try:
        attach(connection, file, "read_only", _BACKUP)
    except duckdb.Error as error:
        raise _damaged(source, "DuckDB cannot open it") from error
    try:
        yield
    except (duckdb.ProgrammingError, duckdb.DataError, duckdb.IntegrityError) as error:
        raise _damaged(source, str(error).splitlines()[0]) from error
    connection.execute(f"detach {_BACKUP}")


def _damaged(source: str, cause: str) -> InputError:
    remedy = "export again, or remove this file to load the results alone"
    return InputError(source, f"is not a whole backup ({cause}); {remedy}")


def _tables(connection: DuckDBPyConnection, catalog: str, column: str = "%") -> set[str]:
    """The tables of `store` that have such a column."""
    found = connection.execute(
        "select table_name from duckdb_columns() semi join duckdb_tables() using (table_oid)"
        " where database_name = ? and schema_name = 'store' and column_name like ?",
        [catalog, column],
    )
    return {name for (name,) in found.fetchall()}
