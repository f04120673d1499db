"""A warehouse that many machines share, on a git branch or in an object store.

Each works on a copy in its cache. A save succeeds only if nobody else has saved since that copy was
fetched, and otherwise the change is made again on the newer one. `latest` is None if nothing was
ever saved, and `save` gives None if `parent` is no longer the newest. A lost history is an error.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from benchhouse.ingest.errors import BenchhouseError

from ...config import Config
from ..scratch import turn_at
from .branch import Branch
from .bucket import Bucket


class LostRaceError(BenchhouseError):
    """Another machine has saved since this one's copy was fetched."""


def version_of_copy(db: Path) -> str | None:
    return _note(db).read_text() if db.exists() and _note(db).exists() else None


@contextmanager
def synced(config: Config) -> Iterator[Callable[[bool], None]]:
    """Bring the copy up to date, and yield a function that saves it, erasing its past or not."""
    if not config.store:
        yield lambda _: None
        return
    db, address = config.db, config.store
    db.parent.mkdir(parents=True, exist_ok=True)
    remote = Branch(address, db.parent) if address.startswith("git:") else Bucket(address)

    def save(erases: bool) -> None:
        _note(db).unlink(missing_ok=True)
        try:
            saved = remote.save(db, version, erases=erases)
            if saved is None:
                raise LostRaceError("other jobs kept saving first; try again")
        except BaseException:
            db.unlink()  # or a change that failed would seem to have been made
            raise
        _note(db).write_text(saved)

    with turn_at(db.with_name("turn")):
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
