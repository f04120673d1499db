"""Work in progress on disk. What a killed process leaves blocks nobody, and is cleared away."""

import os
import re
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

TURN_WAIT_S = 3600
# A lock file is empty, and whoever may work in its folder has to be able to take it over.
_LOCK_MODE = 0o666


@contextmanager
def locked(path: Path, timeout_s: float = 0) -> Iterator[None]:
    """Hold a lock file, or raise TimeoutError. The file is gone afterwards."""
    with FileLock(path, timeout=timeout_s, mode=_LOCK_MODE):
        try:
            yield
        finally:
            # Safe while the lock is held: a waiter that locks the removed file starts again.
            with suppress(OSError):
                path.unlink()


@contextmanager
def scratch_folder(folder: Path, shared_as: Path) -> Iterator[Path]:
    """Make `folder`, and remove it afterwards. Whoever may write `shared_as` may remove it too."""
    folder.mkdir(mode=0o700)
    try:
        _admit_writers(folder, shared_as)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def staging_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder in `parent`. Several may be in use at once, so each has a lock beside it."""
    for name in os.listdir(parent):  # noqa: PTH208 (only the names matter)
        if found := re.fullmatch(r"(\.benchhouse-\w{8})(\.lock)?", name):
            with suppress(OSError), locked(parent / f"{found[1]}.lock"):
                shutil.rmtree(parent / found[1], ignore_errors=True)
    name = f".benchhouse-{secrets.token_hex(4)}"
    # The wait is for another process that is just now checking whether this one is abandoned.
    with locked(parent / f"{name}.lock", 10), scratch_folder(parent / name, parent) as folder:
        yield folder


def _admit_writers(folder: Path, model: Path) -> None:
    status = model.stat()
    mode = stat.S_IRWXU | (folder.stat().st_mode & stat.S_ISGID)
    if status.st_mode & stat.S_IWOTH and not status.st_mode & stat.S_ISVTX:
        mode |= stat.S_IRWXG | stat.S_IRWXO
    elif status.st_mode & stat.S_IWGRP and not status.st_mode & stat.S_ISVTX:
        with suppress(OSError, AttributeError):  # not a member of the group, or not POSIX
            os.chown(folder, -1, status.st_gid)
            mode |= stat.S_IRWXG
    with suppress(OSError):  # some file systems have no modes
        folder.chmod(mode)
