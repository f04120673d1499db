"""Changing the warehouse: all of a change lands, with its analysis, or none of it does."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import duckdb
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress

from ..build.phases import build, is_current
from ..config import Config
from ..config.detection import DetectionRule
from . import connecting
from .migrate import format_version, latest_version, migrate
from .private_copy import drafting

_NO_ROOM_CODES = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
_NO_ROOM = re.compile("No space left|File too large|quota exceeded|not enough space")


@dataclass
class Update:
    """A change in the making, which only `connection` sees."""

    connection: DuckDBPyConnection
    is_discarded: bool = False

    def discard(self) -> None:
        """Keep nothing that was written through `connection`."""
        self.is_discarded = True


@contextmanager
def updating(
    config: Config, *, progress: Progress | None = None, create: bool = True, force: bool = False
) -> Iterator[Update]:
    """Yield an update to a migrated copy; on leaving, analyse the copy and swap it in.

    An exception leaves the file untouched. So does a discarded update, except that a file with an
    older format, settings or definitions is then brought up to date without the discarded rows.
    """
    with _explaining_failures(config):
        if not create:
            connecting.require(config.db)
        with drafting(config, progress) as draft:
            migrate(draft.connection)
            _store_rules(draft.connection, config)
            update = Update(draft.connection)
            yield update
            if not update.is_discarded:
                build(draft.connection, progress=progress, force=force)
                draft.publish()
                return
            needs_refresh = draft.original is not None and is_stale(draft.original, config)
    if needs_refresh:
        with updating(config, progress=progress):
            pass


def is_stale(connection: DuckDBPyConnection, config: Config) -> bool:
    """Whether an update that adds nothing would still change the warehouse."""
    return (
        format_version(connection) < latest_version()
        or _has_other_rules(connection, config)
        or not is_current(connection)
    )


def _has_other_rules(connection: DuckDBPyConnection, config: Config) -> bool:
    if config.detection is None:
        return False
    columns = ", ".join(DetectionRule._fields)
    stored = connection.execute(f"select {columns} from store.settings order by position")
    return tuple(stored.fetchall()) != config.detection


def _store_rules(connection: DuckDBPyConnection, config: Config) -> None:
    if _has_other_rules(connection, config):
        connection.execute("delete from store.settings")
        for rule in config.detection or ():
            columns, values = ", ".join(rule._fields), ", ".join("?" * len(rule))
            connection.execute(f"insert into store.settings ({columns}) values ({values})", rule)


@contextmanager
def _explaining_failures(config: Config) -> Iterator[None]:
    unchanged = f"{config.db} was left as it was"
    no_room = f"the disk is full, so {unchanged}; an update needs room for a second copy of it"
    try:
        yield
    except OSError as error:
        if error.errno in _NO_ROOM_CODES:
            raise BenchhouseError(no_room) from error
        raise BenchhouseError(f"{unchanged}: {error}") from error
    except duckdb.Error as error:
        if _NO_ROOM.search(str(error)):
            raise BenchhouseError(no_room) from error
        if isinstance(error, duckdb.OutOfMemoryException):
            raise BenchhouseError(
                f"out of memory, so {unchanged}; raise memory_limit in benchhouse.toml or "
                "BENCHHOUSE_MEMORY_LIMIT"
            ) from error
        if isinstance(error, duckdb.IOException):
            raise BenchhouseError(f"{unchanged}: {str(error).splitlines()[0]}") from error
        raise
