"""A private copy of the warehouse file, which replaces it in one rename.

DuckDB lets any open connection block a writer, and a writer block every reader. So nobody writes
the shared file: readers keep the state that they opened, and a crash leaves only a stray copy.
"""

import logging
import os
import shutil
from contextlib import ExitStack, suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress

from ..config import Config
from . import connecting
from .blank import copy_warehouse
from .connecting import CATALOG
from .scratch import draft_folder

log = logging.getLogger("benchhouse")

# Later updates reuse free blocks, so a large file gets this empty only after much of it has been
# rewritten, and compacting then costs little beside that work.
_TOLERATED_WASTE = 0.25
_SMALL_FILE_BLOCKS = 128  # 8 MB; every update of such a file frees much of it


class PrivateCopy:
    """`connection` writes the copy. `original` reads the shared file, if there is one yet."""

    def __init__(self, config: Config, progress: Progress | None, closing: ExitStack) -> None:
        """Waits for other writers. Once `closing` ends, nothing but the warehouse is left."""
        self._config = config
        self._target = target = config.db.resolve()  # a symlink stays, and its target is replaced
        connecting.require_writable(config.db)
        folder = closing.enter_context(draft_folder(target, progress))
        self._file = folder / "copy.duckdb"
        is_new = not connecting.exists(config.db)
        self.original = None if is_new else closing.enter_context(connecting.connect())
        self._hold_original()
        self._copied_state = self._target_state()
        self._copy_original()
        self.connection = closing.enter_context(
            connecting.writing(self._file, folder / "spill", config.memory_limit)
        )

    def publish(self, *, erases: bool) -> None:
        """Free blocks keep what was deleted, so a change that `erases` is written to a new file."""
        self.connection.execute(f"checkpoint {CATALOG}")  # as closing would, which hides a failure
        is_rewritten = self.original and (erases or _is_wasteful(self.connection))
        finished = self._compacted(erases) if is_rewritten else self._file
        self.connection.close()
        with finished.open("r+b") as file:
            os.fsync(file.fileno())
        if self._target.exists():
            _copy_permissions(self._target, finished)
        self._hold_original()
        if self._target_state() != self._copied_state:
            raise BenchhouseError(
                f"another program changed {self._config.db} during the update, so nothing was "
                "stored; run the command again"
            )
        self._replace_target(finished)

    def _hold_original(self) -> None:
        """Keep read-write connections out: one left open over the rename would corrupt the file.

        This is repeated because closing any descriptor of a file drops the process's lock on it.
        """
        if self.original:
            self.original.execute(f"use memory.main; detach database if exists {CATALOG}")
            connecting.attach_warehouse(self.original, self._config.db, self._config.lock_wait_s)

    def _copy_original(self) -> None:
        copy_warehouse(self._target, self._file)
        if self.original and _log_of(self._target).exists():  # the commits of a client that crashed
            shutil.copyfile(_log_of(self._target), _log_of(self._file))
        self._hold_original()

    def _target_state(self) -> list[tuple[int, int, int]]:
        found = [path.stat() for path in (self._target, _log_of(self._target)) if path.exists()]
        return [(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in found]

    def _compacted(self, erases: bool) -> Path:
        """A copy without the unused space or, if none can be made, the file as it is."""
        compact = self._file.with_name("compact.duckdb")
        try:
            connecting.attach(self.connection, compact, connecting.NEW_FILE, "compact")
            self.connection.execute(f"copy from database {CATALOG} to compact; checkpoint compact")
        except duckdb.Error:  # such as no room, or a user's table with a foreign key to itself
            if erases:
                log.warning(f"{self._config.db} could not be rewritten, and may hold deleted text.")
            return self._file
        return compact

    def _replace_target(self, finished: Path) -> None:
        # The copy holds the old log's commits, and replaying them again would corrupt it.
        wal, folded_log = _log_of(self._target), finished.with_name("folded.wal")
        if self.original and os.name == "nt":  # Windows replaces no file that is open
            self.original.close()
        try:
            with suppress(FileNotFoundError):
                wal.replace(folded_log)
            Retrying(
                retry=retry_if_exception_type(PermissionError),
                stop=stop_after_delay(self._config.lock_wait_s),
                wait=wait_fixed(connecting.POLL_S),
                reraise=True,
            )(finished.replace, self._target)
        finally:
            if finished.exists() and folded_log.exists():
                folded_log.replace(wal)
        with suppress(OSError):  # on systems that can, make the rename survive a power cut
            os.fsync(folder := os.open(self._target.parent, os.O_RDONLY))
            os.close(folder)


def _is_wasteful(connection: DuckDBPyConnection) -> bool:
    """Space is lost to free blocks, and to deleted rows that share a row group with live ones."""
    sizes = connection.sql("select total_blocks, used_blocks from pragma_database_size()")
    [(blocks, used_blocks)] = sizes.fetchall()
    if blocks <= _SMALL_FILE_BLOCKS:
        return False
    large_tables = connection.sql(
        "select schema_name || '.' || table_name, estimated_size from duckdb_tables()"
        " where schema_name in ('store', 'analysis') and estimated_size > 10000"
    ).fetchall()
    rows = 1 + sum(size for _, size in large_tables)
    live_rows = 1 + sum(len(connection.table(name)) for name, _ in large_tables)
    return bool(used_blocks / blocks * live_rows / rows < 1 - _TOLERATED_WASTE)


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _copy_permissions(source: Path, destination: Path) -> None:
    # Any member may keep the group, but only root the owner. Windows has neither.
    with suppress(OSError, AttributeError):
        os.chown(destination, -1, source.stat().st_gid)
        os.chown(destination, source.stat().st_uid, -1)
    shutil.copymode(source, destination)
