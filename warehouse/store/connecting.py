"""Opening the warehouse file.

Each connection is a DuckDB instance of its own, with the file attached as `benchhouse`. A plain
`duckdb.connect(path)` would share a stale snapshot with this process's older connections, and
would name the catalog after the file, which for `store.duckdb` hides the schema of that name.
"""

import re
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError

from ..build.phases import is_current
from ..engine.quoting import literal
from .migrate import format_version, latest_version

CATALOG = "benchhouse"
READER_WAIT_S = 2.0
POLL_S = 0.1

# Files are written out of sight and thrown away after a crash, so they need no write-ahead log.
WRITABLE = "recovery_mode no_wal_writes"
# Clients from DuckDB 1.4 on can open this format. Every small table takes a block, so the default
# of 256 KB makes small files four times larger; below 64 KB integers are no longer bit-packed.
NEW_FILE = f"{WRITABLE}, storage_version 'v1.4.0', block_size 65536"

# How DuckDB says that a read-write connection is open: elsewhere, on Windows, in this process.
_IN_USE = re.compile("Could not set lock|already open in|another process|file handle conflict")
_DAMAGED = re.compile("Corrupt|checksum|Could not read enough|deserialize")
_REMEDY = "put back a copy, or ingest an `export --all` folder into a new warehouse"
_HOLDER = re.compile(r"(?:held|already open) in\s+(.+? \(PID \d+\))")


@contextmanager
def reading(
    path: Path, *, memory_limit: str | None = None, wait_s: float = READER_WAIT_S
) -> Iterator[DuckDBPyConnection]:
    """A read-only connection to the newest state."""
    with connect(memory_limit=memory_limit) as connection:
        attach_warehouse(connection, path, wait_s)
        # With no other catalog, cursors start in the warehouse too, and nothing is writable.
        connection.execute("detach memory")
        try:
            yield connection
        except duckdb.Error as error:
            if problem := damage(path, error):
                raise problem from error
            if isinstance(
                error, duckdb.BinderException | duckdb.CatalogException
            ) and not is_current(connection):
                raise BenchhouseError(
                    f"{path} was analysed by another release; run `benchhouse rebuild`"
                ) from error
            raise


def damage(path: Path, error: duckdb.Error) -> BenchhouseError | None:
    return BenchhouseError(f"{path} is damaged; {_REMEDY}") if _DAMAGED.search(str(error)) else None


def confine(connection: DuckDBPyConnection, folder: Path | None = None) -> None:
    """From now on SQL can change no setting, and reach no file but those in `folder`."""
    confine_files(connection, folder)
    connection.execute("set lock_configuration = true")


def confine_files(connection: DuckDBPyConnection, folder: Path | None) -> None:
    if folder:
        connection.execute(f"set allowed_directories = [{literal(folder)}]")
    connection.execute("set enable_external_access = false")


def connect(spill: Path | None = None, memory_limit: str | None = None) -> DuckDBPyConnection:
    """An instance with no file attached. DuckDB makes `spill` on demand, and removes it."""
    spill = spill or Path(tempfile.gettempdir(), f"benchhouse-{secrets.token_hex(8)}")
    limits = {"memory_limit": memory_limit} if memory_limit else {}
    connection = duckdb.connect(
        config={"autoinstall_known_extensions": False, "temp_directory": str(spill), **limits}
    )
    connection.execute(
        "set global timezone = 'UTC'; set global python_enable_replacements = false;"
        "set enable_progress_bar = false"
    )
    return connection


def attach(connection: DuckDBPyConnection, path: Path, options: str, name: str = CATALOG) -> None:
    connection.execute(f"attach {literal(path.absolute())} as {name} (type duckdb, {options})")


def attach_warehouse(connection: DuckDBPyConnection, path: Path, wait_s: float) -> None:
    """Attach `path` read-only, which keeps read-write connections out, if it is ours to read."""
    require(path)
    _attach_when_free(connection, path, wait_s)
    connection.execute(f"use {CATALOG}.main")
    version = format_version(connection)
    if version == 0:
        raise BenchhouseError(
            f"{path} is a DuckDB database but not a benchhouse warehouse; name another with --db"
        )
    if version > latest_version():
        raise BenchhouseError(
            f"{path} was written by a newer benchhouse (format {version}, where this one knows "
            f"{latest_version()}); upgrade benchhouse"
        )


def require(path: Path) -> None:
    if not exists(path):
        raise BenchhouseError(
            f"there is no warehouse at {path}; make one with `benchhouse ingest` or "
            "`benchhouse sync`, or name another with --db"
        )


def exists(path: Path) -> bool:
    """An empty file, as `mktemp` leaves, counts as no warehouse yet."""
    if path.is_dir():
        raise BenchhouseError(f"{path} is a folder; --db names a file, such as benchhouse.duckdb")
    return path.exists() and (path.stat().st_size > 0 or not path.is_file())


def _attach_when_free(connection: DuckDBPyConnection, path: Path, wait_s: float) -> None:
    deadline = time.monotonic() + wait_s
    while True:
        try:
            attach(connection, path, "read_only")
            return
        except duckdb.Error as error:
            if not _IN_USE.search(str(error)):
                raise _unopenable(path, str(error)) from error
            if time.monotonic() >= deadline:
                raise _in_use(path, str(error)) from error
        time.sleep(POLL_S)


def _in_use(path: Path, message: str) -> BenchhouseError:
    named = _HOLDER.search(message)
    unnamed = "this process" if "file handle conflict" in message else "another process"
    return BenchhouseError(
        f"{path} is open read-write in {named[1] if named else unnamed}; close that connection, "
        "or open it with read_only=True or `duckdb -readonly`"
    )


def _unopenable(path: Path, message: str) -> BenchhouseError:
    if "not a valid DuckDB database" in message:
        return BenchhouseError(f"{path} is not a benchhouse warehouse; name another with --db")
    return BenchhouseError(f"cannot open {path} ({message.splitlines()[0]}); {_REMEDY}")
