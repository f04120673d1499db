"""Changing the warehouse: all of a change lands, with its analysis, or none of it does."""

import errno
import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress

from ..build.phases import build, is_current
from ..config import Config
from ..config.schema import Row
from . import connecting
from .changes import incident_changes, incident_states
from .migrate import format_version, latest_version, migrate
from .private_copy import private_copy
from .remote import repeated, synced
from .users_tables import users_tables_kept

# Tables of `store` that mirror the config file, and the field of Config that holds their rows.
RULE_TABLES = {"settings": "detection", "cause_rules": "causes"}

log = logging.getLogger("benchhouse")

_NO_ROOM_CODES = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
_NO_ROOM = re.compile("No space left|File too large|quota exceeded|not enough space")


@dataclass
class Update:
    """A change in the making, which only `connection` sees."""

    connection: DuckDBPyConnection
    is_discarded: bool = False
    changes_analysis: bool = True
    erases: bool = False  # no trace of what was deleted may stay in the file

    def discard(self) -> None:
        """Keep nothing that was written through `connection`."""
        self.is_discarded = True

    def skip_analysis(self) -> None:
        """Say that the analysis reads nothing that was written, so it need not run for this."""
        self.changes_analysis = False


@contextmanager
def updating(
    config: Config, *, progress: Progress | None = None, create: bool = True, force: bool = False
) -> Iterator[Update]:
    """Yield an update to a migrated copy; on leaving, analyse the copy and swap it in.

    An exception leaves the file untouched. So does a discarded update, except that a file with an
    older format, settings or definitions is then brought up to date without the discarded rows.
    """
    with _explaining_failures(config), synced(config) as save:
        if not create:
            connecting.require(config.db)
        with private_copy(config, progress) as copy:
            # A migration may remove secrets.
            update = Update(
                copy.connection, erases=format_version(copy.connection) < latest_version()
            )
            migrate(copy.connection)
            yield update
            if not update.is_discarded:
                news = []
                if update.changes_analysis or is_stale(copy.original or copy.connection, config):
                    before = incident_states(copy.original)
                    replaced = _store_rules(copy.connection, config)
                    news += replaced if copy.original else []
                    with users_tables_kept(copy.connection, config.db):
                        build(copy.connection, progress=progress, force=force)
                    news += incident_changes(copy.connection, before)
                copy.publish(erases=update.erases)
                save(update.erases)
                for line in news:
                    log.warning(line)
                return
            needs_refresh = copy.original is not None and is_stale(copy.original, config)
    if needs_refresh:
        with updating(config, progress=progress):
            pass


@repeated
def rebuild(config: Config, progress: Progress | None) -> None:
    with updating(config, progress=progress, create=False, force=True):
        pass


@contextmanager
def analysed(config: Config) -> Iterator[DuckDBPyConnection]:
    """The warehouse as this release and these rules analyse it, without changing the file.

    Where there is none, an empty one stands in.
    """
    if exists := connecting.exists(config.db):
        with connecting.reading(config.db) as connection:
            if not is_stale(connection, config):
                yield connection
                return
        log.warning(
            f"{config.db} was analysed with other rules or by another release, so a copy is"
            " analysed anew; `benchhouse rebuild` spares each check that time."
        )
    with TemporaryDirectory(prefix="benchhouse-") as folder, connecting.connect() as connection:
        copy = Path(folder, "copy.duckdb")
        if exists:
            shutil.copyfile(config.db, copy)
        connecting.attach(connection, copy, connecting.WRITABLE)
        connection.execute(f"use {connecting.CATALOG}.main")
        migrate(connection)
        _store_rules(connection, config)
        build(connection, publishes=False)
        yield connection


def is_stale(connection: DuckDBPyConnection, config: Config) -> bool:
    """Whether an update that adds nothing would still change the warehouse."""
    return (
        format_version(connection) < latest_version()
        or bool(_other_rules(connection, config))
        or not is_current(connection)
    )


def _other_rules(connection: DuckDBPyConnection, config: Config) -> dict[str, list[Row]]:
    """The rows of each table for which the config file states rules, and others than are stored."""
    others = {}
    for table, field in RULE_TABLES.items():
        if (rules := getattr(config, field)) is not None:
            stated = (row for rule in rules for row in rule.rows())
            rows = [row | {"position": position} for position, row in enumerate(stated, 1)]
            stored = connection.sql(f"select rule from store.{table} as rule order by position")
            if rows != [row for (row,) in stored.fetchall()]:
                others[table] = rows
    return others


def _store_rules(connection: DuckDBPyConnection, config: Config) -> list[str]:
    """Return a sentence for each kind of rule that was replaced."""
    replaced = []
    for table, rows in _other_rules(connection, config).items():
        connection.execute(f"delete from store.{table}")
        for row in rows:
            values = ", ".join(f"${column} as {column}" for column in row)
            connection.execute(f"insert into store.{table} by name select {values}", row)
        now = "replaced by the config file's" if rows else "removed"
        replaced.append(f"The stored [[{RULE_TABLES[table]}]] rules were {now}.")
    return replaced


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
        if damage := connecting.damage(config.db, error):
            raise damage from error
        if isinstance(error, duckdb.IOException):
            raise BenchhouseError(f"{unchanged}: {str(error).splitlines()[0]}") from error
        raise
