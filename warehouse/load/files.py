"""Reading files into the warehouse, as one change."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Batch
from benchhouse.ingest.errors import BenchhouseError, InputError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.progress import Progress
from benchhouse.ingest.read import read_paths

from ..build.phases import is_current
from ..config import Config
from ..engine.sqlfiles import sql_text
from ..store import connecting
from ..store.remote import repeated
from ..store.restoring import restore_backups
from ..store.update import updating
from .batches import Loaded, load
from .off_main import off_main_notes

LARGE_INPUT = 100_000  # results; from there on, a count of files says too little


@repeated
def ingest(
    config: Config,
    paths: Sequence[str | Path],
    hints: Hints,
    *,
    strict: bool = False,
    progress: Progress | None = None,
) -> Loaded:
    if not paths:
        raise BenchhouseError("name at least one file or folder to ingest")
    hints = config.completing(hints)
    with updating(config, progress=progress) as update:
        known_ambiguities = _ambiguous_names(update.connection)
        restored = restore_backups(update.connection, paths, hints)
        loaded, found_anything = _load_paths(update.connection, restored.unread, hints, progress)
        loaded = restored.added_to(loaded)
        found_anything |= restored.unread != [*paths]
        if strict:
            _refuse_problems(loaded)
        if not found_anything and not connecting.exists(config.db):
            loaded = replace(loaded, changed=False)  # rejects alone do not make a warehouse
        if not loaded.changed:
            update.discard()
    if not (loaded.changed or loaded.known_runs):
        return loaded
    with connecting.reading(config.db) as connection:
        warnings = [
            f"{test_id} fits more than one test of {project}, so its results are kept apart; "
            "`benchhouse alias` joins it to one of them"
            for project, test_id in sorted(_ambiguous_names(connection) - known_ambiguities)
        ]
        notes = off_main_notes(connection, loaded._run_keys)
    return replace(loaded, warnings=loaded.warnings + warnings, notes=loaded.notes + notes)


def _load_paths(
    connection: DuckDBPyConnection,
    paths: Sequence[str | Path],
    hints: Hints,
    progress: Progress | None,
) -> tuple[Loaded, bool]:
    """What was loaded, and whether the paths held anything worth storing, new or not."""
    found_context = False

    def watched(batches: Iterable[Batch]) -> Iterator[Batch]:
        nonlocal found_context
        results = 0
        for batch in batches:
            found_context |= bool(batch.ci_failures or batch.pull_requests)
            results += batch.results.height
            if progress and results >= LARGE_INPUT:
                progress("Reading results", results, None)
            yield batch

    def inputs() -> Iterator[Iterator[Batch]]:
        yield from map(watched, read_paths(paths, hints, environ=os.environ, progress=progress))
        if progress:
            progress("Storing", 0, None)

    if progress:
        progress("Reading", 0, None)
    loaded = load(connection, inputs(), hints)
    found_anything = bool(loaded.runs or loaded.known_runs or found_context)
    if paths and not found_anything and not loaded.errors:
        source = str(paths[0]) if len(paths) == 1 else f"{paths[0]} and the other inputs"
        loaded = replace(loaded, errors=[InputError(source, "no benchmark results could be read")])
    return loaded, found_anything


def _ambiguous_names(connection: DuckDBPyConnection) -> set[tuple[str, ...]]:
    if not is_current(connection):
        return set()
    return set(connection.sql(sql_text("queries/ambiguous_names")).fetchall())


def _refuse_problems(loaded: Loaded) -> None:
    count = len(loaded.rejects) + len(loaded.errors)
    if count:
        first = loaded.rejects[0].described() if loaded.rejects else str(loaded.errors[0])
        others = f" (and {count - 1:,} more)" if count > 1 else ""
        raise BenchhouseError(f"{first}{others}; nothing was stored, because of --strict")
