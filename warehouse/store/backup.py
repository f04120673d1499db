"""The backup that `export --all` writes beside the views, and restoring it.

Everything in a warehouse is derived from its `store` schema. So the backup is every table of that
schema, whichever there are, and a table that a later release adds needs no word here.
"""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from os.path import isfile
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.source.object_store import download, is_address, list_objects

from ..engine.quoting import identifier
from .connecting import CATALOG, NEW_FILE, attach, confine_files, writing
from .migrate import migrate, require_known_format

# Spark, Trino and Hive pass over a name that starts with an underscore.
BACKUP_FILE = "_backup.duckdb"

_BACKUP = "benchhouse_backup"
_RUNS = """
select project, runner, environment, figures_digest, pr, commit_sha, run_at
from {0}.store.runs inner join {0}.store.runners using (runner_key)
"""


def write_backup(connection: DuckDBPyConnection, file: Path) -> None:
    attach(connection, file, NEW_FILE, _BACKUP)
    connection.execute(f"create schema {_BACKUP}.store")
    for table in map(identifier, _tables(connection)):
        connection.execute(f"create table {_BACKUP}.store.{table} as from store.{table}")
    connection.execute(f"checkpoint {_BACKUP}; detach {_BACKUP}")


@contextmanager
def attached(connection: DuckDBPyConnection, export: str | Path) -> Iterator[bool]:
    """Attach the backup in a folder, migrated to today's format. Yields whether there is one."""
    source = f"{str(export).rstrip('/')}/{BACKUP_FILE}"
    if not _exists(source):
        yield False
        return
    with TemporaryDirectory(prefix="benchhouse-") as folder:
        file = Path(folder, BACKUP_FILE)
        (download if is_address(source) else shutil.copyfile)(source, file)
        try:
            with writing(file) as backup:
                confine_files(backup, None)
                require_known_format(backup, source)
                migrate(backup)
            attach(connection, file, "read_only", _BACKUP)
            yield True
        except duckdb.Error as error:
            remedy = "export again, or remove this file to load the results alone"
            cause = str(error).splitlines()[0]
            raise InputError(source, f"is not a whole backup ({cause}); {remedy}") from error
        connection.execute(f"detach {_BACKUP}")


def _exists(source: str) -> bool:
    with suppress(InputError):  # reading the folder will say what is wrong
        return bool(list_objects(source) if is_address(source) else isfile(source))  # noqa: PTH113
    return False


def is_empty(connection: DuckDBPyConnection, ignoring: Collection[str]) -> bool:
    tables = _tables(connection) - {"benchhouse_migrations", *ignoring}
    return not any(connection.sql(f"from store.{identifier(t)} limit 1").fetchall() for t in tables)


def restore(connection: DuckDBPyConnection) -> None:
    """Replace the rows of the `store` schema with the attached backup's."""
    for table in map(identifier, _tables(connection)):
        connection.execute(f"delete from store.{table}")
        connection.execute(f"insert into store.{table} by name from {_BACKUP}.store.{table}")


def compare(connection: DuckDBPyConnection) -> tuple[int, int, bool]:
    """The backup's runs, how many of them the warehouse lacks, and whether it lacks a decision."""
    theirs, ours = (connection.sql(_RUNS.format(name)) for name in (_BACKUP, CATALOG))
    lacking = (
        f"from {_BACKUP}.store.{table} anti join store.{table} as ours using (decided_at)"
        for table in map(identifier, _tables(connection, "decided_at"))
    )
    return len(theirs), len(theirs.except_(ours)), any(map(len, map(connection.sql, lacking)))


def _tables(connection: DuckDBPyConnection, column: str = "%") -> set[str]:
    """The tables of the warehouse's `store` that have such a column."""
    found = connection.execute(
        "select table_name from duckdb_columns() semi join duckdb_tables() using (table_oid)"
        " where database_name = ? and schema_name = 'store' and column_name like ?",
        [CATALOG, column],
    )
    return {name for (name,) in found.fetchall()}
