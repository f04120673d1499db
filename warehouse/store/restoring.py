"""Restoring a folder that `export --all` wrote, when it is among the paths to ingest."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from os.path import isfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.source.object_store import download, is_address, list_objects

from . import backup
from .update import RULE_TABLES

if TYPE_CHECKING:
    from ..load.batches import Loaded

_COUNTS = (
    "select count(*), coalesce(sum(result_count), 0) from store.runs where forgotten_at is null"
)


@dataclass
class Restored:
    unread: list[str | Path]  # the paths that are still to be read
    runs: int = 0
    results: int = 0
    known_runs: int = 0
    notes: list[str] = field(default_factory=list)  # one for the backup, if one was restored
    warnings: list[str] = field(default_factory=list)

    def added_to(self, loaded: "Loaded") -> "Loaded":
        return replace(
            loaded,
            runs=self.runs + loaded.runs,
            results=self.results + loaded.results,
            known_runs=self.known_runs + loaded.known_runs,
            notes=self.notes + loaded.notes,
            warnings=self.warnings + loaded.warnings,
            changed=loaded.changed or bool(self.notes),
        )


def restore_backups(
    connection: DuckDBPyConnection, paths: Sequence[str | Path], hints: Hints
) -> Restored:
    """An empty warehouse becomes the first backup. From any other, only the results are read:
    incident ids belong to one warehouse, and a decision that was undone must stay undone."""
    restored = Restored(list(paths))
    changes_runs = replace(hints, git=None, columns=(), extra_metrics=()) != Hints()
    for path in paths:
        source = f"{str(path).rstrip('/')}/{backup.BACKUP_FILE}"
        with _local_copy(source) as file:
            if file is None:
                continue
            if not changes_runs and backup.is_empty(connection, ignoring=set(RULE_TABLES)):
                backup.restore(connection, file, source)
                restored.runs, restored.results = connection.sql(_COUNTS).fetchall()[0]
                restored.notes.append(f"Restored the backup in {path}, with its triage.")
                if not hints.git:  # a clone is read for the projects that the files name
                    restored.unread.remove(path)
                continue
            runs, other_runs, has_other_decisions = backup.compare(connection, file, source)
            if runs and not (other_runs or changes_runs or hints.git):
                restored.known_runs += runs
                restored.unread.remove(path)
            if has_other_decisions:
                restored.warnings.append(
                    f"{path}: its results were read, but not its triage; to restore that too, "
                    "ingest it into a new warehouse, with no option but --db"
                )
    return restored


@contextmanager
def _local_copy(source: str) -> Iterator[Path | None]:
    if not is_address(source):
        yield Path(source) if isfile(source) else None  # noqa: PTH113 (Path.is_file can raise)
    elif _is_stored(source):
        with TemporaryDirectory(prefix="benchhouse-") as folder:
            download(source, Path(folder, backup.BACKUP_FILE))
            yield Path(folder, backup.BACKUP_FILE)
    else:
        yield None


def _is_stored(address: str) -> bool:
    try:
        return any(stored.source == address for stored in list_objects(address))
    except InputError:  # reading the path will say why
        return False
