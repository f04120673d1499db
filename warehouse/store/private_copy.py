"""A private copy of the warehouse file, which replaces it in one rename.

DuckDB lets any open connection block a writer, and a writer block every reader. So nobody writes
the shared file: readers keep the state that they opened, and a crash leaves only a stray copy.
"""

import logging
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, count
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress

from ..config import Config
from ..engine.quoting import identifier
from . import connecting
from .scratch import TURN_WAIT_S, locked, scratch_folder

log = logging.getLogger("benchhouse")

# Later updates reuse free blocks, so a large file gets this empty only after much of it has been
# rewritten, and compacting then costs little beside that work.
_TOLERATED_WASTE = 0.25
_SMALL_FILE_BLOCKS = 128  # 8 MB; every update of such a file frees much of it


class PrivateCopy:
    """`connection` writes the copy. `original` reads the shared file, if there is one yet."""

    def __init__(self, config: Config, folder: Path, closing: ExitStack) -> None:
        self._config = config
        self._target = config.db.resolve()  # a symlink stays, and its target is replaced
        self._file = folder / "copy.duckdb"
        self.original: DuckDBPyConnection | None = None
        if connecting.exists(config.db):
            self.original = closing.enter_context(connecting.connect())
        self._hold_original()
        self._copied_state = self._target_state()
        if self.original:
            self._copy_original()
        spill = closing.enter_context(scratch_folder(folder / "spill", folder))
        self.connection = closing.enter_context(connecting.connect(spill, config.memory_limit))
        options = connecting.WRITABLE if self.original else connecting.NEW_FILE
        connecting.attach(self.connection, self._file, options)
        self.connection.execute(f"use {connecting.CATALOG}.main; detach memory")

    def publish(self, *, erases: bool) -> None:
        """Free blocks keep what was deleted, so a change that `erases` is written to a new file."""
        # Closing would checkpoint too, but it hides a failure.
        self.connection.execute(f"checkpoint {connecting.CATALOG}")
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
            self.original.execute(
                f"use memory.main; detach database if exists {connecting.CATALOG}"
            )
            connecting.attach_warehouse(self.original, self._config.db, self._config.lock_wait_s)

    def _copy_original(self) -> None:
        shutil.copyfile(self._target, self._file)
        if _log_of(self._target).exists():  # the commits of a client that crashed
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
            self.connection.execute(
                f"copy from database {connecting.CATALOG} to compact; checkpoint compact"
            )
        except duckdb.Error:  # such as no room, or a user's table with a foreign key to itself
            if erases:
                log.warning(
                    f"{self._config.db} could not be rewritten,"
                    " so its free space may hold what was deleted."
                )
            return self._file
        return compact

    def _replace_target(self, finished: Path) -> None:
        # The copy holds the old log's commits, and replaying them again would corrupt it.
        wal, folded_log = _log_of(self._target), finished.with_name("folded.wal")
        try:
            with suppress(FileNotFoundError):
                wal.replace(folded_log)
            self._rename_when_free(finished)
        finally:
            if finished.exists() and folded_log.exists():
                folded_log.replace(wal)
        _flush_folder(self._target.parent)

    def _rename_when_free(self, finished: Path) -> None:
        """Windows refuses to replace a file that is open, even by this process."""
        deadline = time.monotonic() + self._config.lock_wait_s
        while True:
            try:
                finished.replace(self._target)
                return
            except PermissionError:
                if self.original:
                    self.original.close()
                if time.monotonic() >= deadline:
                    raise
            time.sleep(connecting.POLL_S)


@contextmanager
def private_copy(config: Config, progress: Progress | None) -> Iterator[PrivateCopy]:
    """Wait for other writers, then yield a copy. Nothing but the warehouse is left afterwards."""
    target = config.db.resolve()
    if not target.parent.is_dir():
        raise BenchhouseError(f"cannot write {config.db}: create the folder {target.parent} first")
    if target.is_file() and not os.access(target, os.W_OK):
        raise BenchhouseError(f"cannot write {config.db}: it is read-only")
    with ExitStack() as closing:
        _wait_for_turn(target, progress, closing)
        shared_as = target if target.exists() else target.parent
        folder = closing.enter_context(scratch_folder(_free_folder(target), shared_as))
        yield PrivateCopy(config, folder, closing)


def _wait_for_turn(target: Path, progress: Progress | None, closing: ExitStack) -> None:
    path = target.with_name(f"{target.name}.lock")
    with suppress(TimeoutError):
        return closing.enter_context(locked(path))
    if progress:
        progress("Waiting for another writer", 0, None)
    try:
        closing.enter_context(locked(path, TURN_WAIT_S))
    except TimeoutError as error:
        raise BenchhouseError(
            f"another benchhouse has held {path} for too long; stop it, or try again later"
        ) from error


def _free_folder(target: Path) -> Path:
    """FILE.draft, cleared of a killed writer's work; or FILE.draft-2 and so on, if it cannot be."""
    usual = target.with_name(f"{target.name}.draft")
    numbered = re.compile(rf"{re.escape(usual.name)}(-\d+)?")
    for path in target.parent.iterdir():
        if numbered.fullmatch(path.name):
            shutil.rmtree(path, ignore_errors=True)
    others = (usual.with_name(f"{usual.name}-{number}") for number in count(2))
    return next(folder for folder in chain([usual], others) if not os.path.lexists(folder))


def _is_wasteful(connection: DuckDBPyConnection) -> bool:
    """Space is lost to free blocks, and to deleted rows that share a row group with live ones."""
    [(blocks, used_blocks)] = connection.execute(
        "select total_blocks, used_blocks from pragma_database_size()"
    ).fetchall()
    if blocks <= _SMALL_FILE_BLOCKS:
        return False
    large_tables = connection.execute(
        "select schema_name, table_name, estimated_size from duckdb_tables()"
        " where not temporary and estimated_size > 10000"
    ).fetchall()
    rows = live_rows = 1
    for schema, table, stored_rows in large_tables:
        name = f"{identifier(schema)}.{identifier(table)}"
        rows += stored_rows
        live_rows += connection.execute(f"select count(*) from {name}").fetchall()[0][0]
    return bool(used_blocks / blocks * live_rows / rows < 1 - _TOLERATED_WASTE)


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")


def _copy_permissions(source: Path, destination: Path) -> None:
    if hasattr(os, "chown"):
        stat = source.stat()
        with suppress(OSError):  # any member may keep the group, but only root the owner
            os.chown(destination, -1, stat.st_gid)
            os.chown(destination, stat.st_uid, -1)
    shutil.copymode(source, destination)


def _flush_folder(folder: Path) -> None:
    """Make the rename survive a power cut, on systems that can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
