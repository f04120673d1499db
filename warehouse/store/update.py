"""Changing the warehouse: all of a change lands, with its analysis, or none of it does."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

import duckdb
from duckdb import DuckDBPyConnection
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_random_exponential

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress

from ..build.phases import build, is_current
from ..config import Config
from ..engine.sqlfiles import sql_text
from . import connecting
from .blank import throwaway
from .migrate import format_version, latest_version, migrate
from .private_copy import PrivateCopy
from .remote import LostRaceError, synced
from .rows import put
from .users_tables import users_tables_kept

T = TypeVar("T")

# Tables of `store` that mirror the config file, and the field of Config that holds their rows.
RULE_TABLES = {"settings": "detection", "cause_rules": "causes"}

log = logging.getLogger("benchhouse")

_NO_ROOM = re.compile("No space left|File too large|quota exceeded|not enough space")
# Every release has published these columns, so an upgrade can be told like any other update.
_LIVE_INCIDENTS = """
select struct_pack(incident_id, status, previous_sha, commit_sha, tests)
from v1.incidents where status in ('open', 'acknowledged')
"""


@dataclass
class Update:
    """A change in the making, which only `connection` sees."""

    connection: DuckDBPyConnection
    is_discarded: bool = False  # nothing that was written through `connection` is kept
    changes_analysis: bool = True  # the analysis reads something that was written
    erases: bool = False  # no trace of what was deleted may stay, in the file or in its store
    # Reads the warehouse as the update leaves it, which spares opening the file again.
    afterwards: Callable[[DuckDBPyConnection], object] = lambda _: None


@retry(
    retry=retry_if_exception_type(LostRaceError),
    stop=stop_after_attempt(20),
    wait=wait_random_exponential(max=20),
    reraise=True,
)
def transact(
    config: Config,
    change: Callable[[Update], T],
    progress: Progress | None = None,
    *,
    create: bool = True,
    force: bool = False,
) -> T:
    """Make a change and return its result. It is made again if another machine saves first."""
    with updating(config, progress=progress, create=create, force=force) as update:
        return change(update)


def rebuild(config: Config, *, progress: Progress | None = None) -> None:
    """Apply the configured settings and analyse everything again."""
    transact(config, lambda _: None, progress, create=False, force=True)


def bring_up_to_date(config: Config, progress: Progress | None) -> None:
    """Apply this release's format and definitions, and the configured rules, if it lacks any."""
    with connecting.reading(config.db, wait_s=config.lock_wait_s) as connection:
        if not _is_stale(connection, config):
            return
    transact(config, lambda _: None, progress)


@contextmanager
def updating(
    config: Config, *, progress: Progress | None = None, create: bool = True, force: bool = False
) -> Iterator[Update]:
    """Yield an update to a migrated copy; on leaving, analyse the copy and swap it in.

    An exception leaves the file untouched. So does a discarded update, except that a file with an
    older format, settings or definitions is then brought up to date without the discarded rows.
    """
    with _explaining_failures(config), synced(config) as save, ExitStack() as closing:
        if not create:
            connecting.require(config.db)
        copy = PrivateCopy(config, progress, closing)
        is_migrated = migrate(copy.connection)
        if not (create or force or is_current(copy.connection)):  # a decision reads the analysis
            with users_tables_kept(copy.connection, config.db):
                build(copy.connection, progress=progress)
        yield (update := Update(copy.connection))
        is_stale = _is_stale(copy.original or copy.connection, config)
        if not update.is_discarded:
            is_due = update.changes_analysis or is_stale
            news = _analyse(copy, config, progress, force) if is_due else []
            update.afterwards(copy.connection)
            copy.publish(erases=update.erases or is_migrated)  # a migration may remove secrets
            save(update.erases)
            for line in news:
                log.warning(line)
        elif copy.original and not is_stale:
            update.afterwards(copy.original)
    if update.is_discarded and is_stale and copy.original:
        transact(config, lambda again: setattr(again, "afterwards", update.afterwards), progress)


def _analyse(
    copy: PrivateCopy, config: Config, progress: Progress | None, force: bool
) -> list[str]:
    """Return a sentence for each kind of rule, and each live incident, that changed."""
    before = []
    if copy.original:
        with suppress(duckdb.CatalogException, duckdb.BinderException):  # the views were dropped
            before = [state for (state,) in copy.original.sql(_LIVE_INCIDENTS).fetchall()]
    news = _store_rules(copy.connection, config)
    with users_tables_kept(copy.connection, config.db):
        build(copy.connection, progress=progress, force=force)
    if before:
        changes = copy.connection.execute(sql_text("load/incident_changes"), {"before": before})
        news += [sentence for (sentence,) in changes.fetchall()]
    return news if copy.original else []


@contextmanager
def analysed(config: Config) -> Iterator[DuckDBPyConnection]:
    """The warehouse as this release and these rules analyse it, without changing the file.

    Where there is none, an empty one stands in.
    """
    if connecting.exists(config.db):
        with connecting.reading(config.db) as connection:
            if not _is_stale(connection, config):
                yield connection
                return
        log.warning(
            f"{config.db} was analysed with other rules or by another release, so a copy is"
            " analysed anew; `benchhouse rebuild` saves that time."
        )
    with throwaway(config.db) as connection:
        migrate(connection)
        _store_rules(connection, config)
        build(connection)
        yield connection


def _is_stale(connection: DuckDBPyConnection, config: Config) -> bool:
    """Whether an update that adds nothing would still change the warehouse."""
    return (
        format_version(connection) < latest_version()
        or any(_other_rules(connection, config))
        or not is_current(connection)
    )


def _other_rules(
    connection: DuckDBPyConnection, config: Config
) -> Iterator[tuple[str, list[dict[str, object]]]]:
    """Each table for which the config file states other rules than are stored, with its rows."""
    for table, field in RULE_TABLES.items():
        if (rules := getattr(config, field)) is not None:
            stated = (row for rule in rules for row in rule.rows())
            rows = [row | {"position": position} for position, row in enumerate(stated, 1)]
            stored = connection.sql(f"select rule from store.{table} as rule order by position")
            if rows != [row for (row,) in stored.fetchall()]:
                yield table, rows


def _store_rules(connection: DuckDBPyConnection, config: Config) -> list[str]:
    """Return a sentence for each kind of rule that was replaced."""
    replaced = []
    for table, rows in _other_rules(connection, config):
        connection.execute(f"delete from store.{table}")
        put(connection, f"store.{table}", rows)
        now = "replaced by the config file's" if rows else "removed"
        replaced.append(f"The stored [[{RULE_TABLES[table]}]] rules were {now}.")
    return replaced


@contextmanager
def _explaining_failures(config: Config) -> Iterator[None]:
    unchanged = f"{config.db} was left as it was"
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        remedy = "raise memory_limit in benchhouse.toml or BENCHHOUSE_MEMORY_LIMIT"
        raise BenchhouseError(f"out of memory, so {unchanged}; {remedy}") from error
    except (OSError, duckdb.Error) as error:
        if _NO_ROOM.search(str(error)):
            remedy = "an update needs room for a second copy of it"
            raise BenchhouseError(f"the disk is full, so {unchanged}; {remedy}") from error
        if damage := connecting.damage(config.db, error):
            raise damage from error
        if isinstance(error, OSError | duckdb.IOException):
            raise BenchhouseError(f"{unchanged}: {str(error).splitlines()[0]}") from error
        raise
