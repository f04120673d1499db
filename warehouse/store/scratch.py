"""Lock files, and the folders that work is done in while one is held."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from glob import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress

TURN_WAIT_S = 3600


@contextmanager
def turn_at(path: Path, progress: Progress | None = None) -> Iterator[None]:
    """Wait for PATH.lock and hold it. The lock file is gone afterwards."""
    # The file is empty, and whoever may work in its folder has to be able to take it over.
    lock = FileLock(f"{path}.lock", TURN_WAIT_S, mode=0o666)
    if progress and Path(lock.lock_file).exists():
        progress("Waiting for another writer", 0, None)
    try:
        held = lock.acquire()
    except TimeoutError as error:
        raise BenchhouseError(
            f"another benchhouse has held {lock.lock_file} for too long; stop it, or try later"
        ) from error
    with held:
        try:
            yield
        finally:
            # Safe while the lock is held: a waiter that locks the removed file starts again.
            with suppress(OSError):
                Path(lock.lock_file).unlink()


@contextmanager
def draft_folder(path: Path, progress: Progress | None = None) -> Iterator[Path]:
    """A folder beside `path`, for one process at a time. What a killed one left is removed."""
    prefix = f"{path.name}.draft-"
    with turn_at(path, progress):
        for left in path.parent.glob(escape(prefix) + "?" * 8):
            shutil.rmtree(left, ignore_errors=True)
        with TemporaryDirectory(prefix=prefix, dir=path.parent) as folder:
            yield Path(folder)
