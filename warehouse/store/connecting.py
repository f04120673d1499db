"""Opening the warehouse file.

Each connection is a DuckDB instance of its own, with the file attached as `benchhouse`. A plain
`duckdb.connect(path)` would share a stale snapshot with this process's older connections, and
would name the catalog after the file, which for `store.duckdb` hides the schema of that name.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from tempfile import gettempdir
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection
from tenacity import Retrying, retry_if_exception_message, stop_after_delay, wait_fixed

from benchhouse.ingest.errors import BenchhouseError

from ..build.phases import is_current
from ..config import Config
from ..engine.quoting import literal
from .migrate import require_known_format

CATALOG = "benchhouse"
READER_WAIT_S = 2.0
POLL_S = 0.1

# Files are written out of sight and thrown away after a crash, so they need no write-ahead log.
WRITABLE = "recovery_mode no_wal_writes"
# Clients from DuckDB 1.4 on can open this format. Every small table takes a block, so the default
# of 256 KB makes small files four times larger; below 64 KB integers are no longer bit-packed.
NEW_FILE = f"{WRITABLE}, storage_version 'v1.4.0', block_size 65536"

# How DuckDB says that a read-write connection is open: elsewhere, on Windows, in this process.
_IN_USE = re.compile("(?s).*(Could not set lock|already open in|another process|handle conflict)")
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
        except (duckdb.BinderException, duckdb.CatalogException) as error:
            if is_current(connection):
                raise
            problem = f"{path} was analysed by another release; run `benchhouse rebuild`"
            raise BenchhouseError(problem) from error
        except duckdb.Error as error:
            raise damage(path, error) or error from None


def stored(config: Config, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
    """The rows of a query; none if there is no warehouse yet."""
    if not exists(config.db):
        return []
    with reading(config.db, wait_s=config.lock_wait_s) as connection:
        return connection.execute(sql, parameters).fetchall()


@contextmanager
def writing(
    file: Path, spill: Path | None = None, memory_limit: str | None = None
) -> Iterator[DuckDBPyConnection]:
    """A connection to a file that nobody else sees. The file is made if there is none."""
    with connect(spill, memory_limit) as connection:
        attach(connection, file, WRITABLE if file.exists() else NEW_FILE)
        connection.execute(f"use {CATALOG}.main; detach memory")
        yield connection


def damage(path: Path, error: Exception) -> BenchhouseError | None:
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
    spill = spill or Path(gettempdir(), f"benchhouse-{token_hex(8)}")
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
    try:
        Retrying(
            retry=retry_if_exception_message(match=_IN_USE),
            stop=stop_after_delay(wait_s),
            wait=wait_fixed(POLL_S),
            reraise=True,
        )(attach, connection, path, "read_only")
    except duckdb.Error as error:
        raise _unopenable(path, str(error)) from error
    connection.execute(f"use {CATALOG}.main")
    require_known_format(connection, path)


def require(path: Path) -> None:
    if not exists(path):
        raise BenchhouseError(
            f"there is no warehouse at {path}; make one with `benchhouse run`, `ingest` or "
            "`sync`, or name another with --db"
        )


def require_writable(path: Path) -> None:
    if not (folder := path.resolve().parent).is_dir():
        raise BenchhouseError(f"cannot write {path}: create the folder {folder} first")
    if path.is_file() and not os.access(path, os.W_OK):
        raise BenchhouseError(f"cannot write {path}: it is read-only")


def exists(path: Path) -> bool:
    """An empty file, as `mktemp` leaves, counts as no warehouse yet."""
    if path.is_dir():
        raise BenchhouseError(f"{path} is a folder; --db names a file, such as benchhouse.duckdb")
    return path.exists() and (path.stat().st_size > 0 or not path.is_file())


def _unopenable(path: Path, message: str) -> BenchhouseError:
    if _IN_USE.match(message):
        named = _HOLDER.search(message)
        unnamed = "this process" if "handle conflict" in message else "another process"
        return BenchhouseError(
            f"{path} is open read-write in {named[1] if named else unnamed}; close that "
            "connection, or open it with read_only=True or `duckdb -readonly`"
        )
    if "not a valid DuckDB database" in message:
        return BenchhouseError(f"{path} is not a benchhouse warehouse; name another with --db")
    return BenchhouseError(f"cannot open {path} ({message.splitlines()[0]}); {_REMEDY}")
