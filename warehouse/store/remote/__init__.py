"""A warehouse that many machines share, on a git branch or in an object store.

Each works on a copy in its cache. A save succeeds only if nobody else has saved since that copy was
fetched, and otherwise the change is made again on the newer one.
"""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import ParamSpec, Protocol, TypeVar

from benchhouse.ingest.errors import BenchhouseError

from ...config import Config
from ..scratch import TURN_WAIT_S, locked

P = ParamSpec("P")
T = TypeVar("T")

MOST_ATTEMPTS = 20


class Remote(Protocol):
    def latest(self) -> str | None:
        """The newest version, or None if nothing was ever saved. A lost history is an error."""

    def fetch(self, version: str, db: Path) -> None: ...

    def save(self, db: Path, parent: str | None, *, erases: bool) -> str | None:
        """The new version, or None if `parent` is no longer the newest."""


class _LostRaceError(Exception):
    """No BenchhouseError, so that it passes the handlers that report one and carry on."""


def repeated(change: Callable[P, T]) -> Callable[P, T]:
    """Make the change again whenever another machine has saved first."""

    @wraps(change)
    def wrapper(*arguments: P.args, **options: P.kwargs) -> T:
        for attempt in range(MOST_ATTEMPTS):
            try:
                return change(*arguments, **options)
            except _LostRaceError:
                time.sleep(random.uniform(0, attempt))
        raise BenchhouseError("other jobs kept saving first, so nothing was stored; try again")

    return wrapper


def version_of_copy(db: Path) -> str | None:
    return _note(db).read_text() if db.exists() and _note(db).exists() else None


@contextmanager
def synced(config: Config) -> Iterator[Callable[[bool], None]]:
    """Bring the copy up to date, and yield a function that saves it, erasing its past or not."""
    if not config.store:
        yield lambda _: None
        return
    config.db.parent.mkdir(parents=True, exist_ok=True)
    db, remote = config.db, _remote(config.store, config.db.parent)

    def save(erases: bool) -> None:
        _note(db).unlink(missing_ok=True)
        try:
            saved = remote.save(db, version, erases=erases)
            if saved is None:
                raise _LostRaceError
        except BaseException:
            db.unlink()  # or a change that failed would seem to have been made
            raise
        _note(db).write_text(saved)

    with locked(db.with_name("turn.lock"), TURN_WAIT_S):
        version = remote.latest()
        if version is None and version_of_copy(db):
            raise BenchhouseError(
                f"the store has lost its history; {db} is the last copy seen here. To put it back,"
                f" delete {_note(db)} and run `benchhouse rebuild`"
            )
        if version and version != version_of_copy(db):
            (fetched := db.with_name("fetched.duckdb")).unlink(missing_ok=True)
            remote.fetch(version, fetched)
            fetched.replace(db)
            _note(db).write_text(version)
        yield save


def _note(db: Path) -> Path:
    return db.with_name("version")


def _remote(address: str, cache: Path) -> Remote:
    from .branch import Branch
    from .bucket import Bucket

    return Branch(address, cache) if address.startswith("git:") else Bucket(address)
