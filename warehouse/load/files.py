"""Reading files into the warehouse, as one change."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Batch
from benchhouse.ingest.errors import BenchhouseError, InputError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.progress import Progress
from benchhouse.ingest.read import read_paths

from ..build.phases import is_current
from ..config import NO_HINTS, Config
from ..engine.sqlfiles import sql_text
from ..store import backup, connecting
from ..store.update import RULE_TABLES, Update, transact
from .batches import Loaded, describe, load

LARGE_INPUT = 100_000  # results; from there on, a count of files says too little

_COUNTS = "select count(*), sum(result_count) from store.runs where forgotten_at is null"


def ingest(
    config: Config,
    *paths: str | Path,
    hints: Hints = NO_HINTS,
    strict: bool = False,
    progress: Progress | None = None,
) -> Loaded:
    """Load files and folders. Unreadable ones are listed in `errors`, or raise if `strict`."""
    if not paths:
        raise BenchhouseError("name at least one file or folder to ingest")
    hints, report = config.completing(hints), progress or (lambda *_: None)
    pipes: dict[Path, bytes] = {}  # which cannot be read again when another machine saves first

    def store(update: Update) -> Loaded:
        ambiguous, loaded = _ambiguous_names(update.connection), Loaded()
        unread = [path for path in paths if not _restore(update.connection, path, hints, loaded)]
        inputs = read_paths(unread, hints, environ=os.environ, progress=report, pipes=pipes)
        load(update.connection, _reported(inputs, report), hints, loaded)
        if len(unread) == len(paths) and not (loaded._run_keys or loaded._has_context):
            source = str(paths[0]) if len(paths) == 1 else f"{paths[0]} and the other inputs"
            if not loaded.errors:
                loaded.errors = [InputError(source, "no benchmark results could be read")]
            loaded.changed &= connecting.exists(config.db)  # rejects alone make no warehouse
        if strict:
            _refuse_problems(loaded)
        update.is_discarded = not loaded.changed

        def conclude(connection: DuckDBPyConnection) -> None:
            describe(connection, loaded, hints.project)
            loaded.warnings += [
                f"{test_id} fits more than one test of {project}, so its results are kept apart; "
                "`benchhouse alias` joins it to one of them"
                for project, test_id in sorted(_ambiguous_names(connection) - ambiguous)
            ]

        update.afterwards = conclude
        return loaded

    return transact(config, store, progress)


def _restore(
    connection: DuckDBPyConnection, path: str | Path, hints: Hints, loaded: Loaded
) -> bool:
    """Whether `path` is an export whose backup leaves nothing to read in its other files.

    An empty warehouse becomes the backup. Any other takes only the results: incident ids belong
    to one warehouse, and a decision that was undone must stay undone.
    """
    changes_runs = (
        replace(hints, git=None, columns=(), extra_metrics=(), keep_metadata=()) != NO_HINTS
    )
    with backup.attached(connection, path) as has_backup:
        if not has_backup:
            return False
        if not changes_runs and backup.is_empty(connection, ignoring=RULE_TABLES):
            backup.restore(connection)
            [(loaded.runs, results)] = connection.sql(_COUNTS).fetchall()
            loaded.results, loaded.changed = results or 0, True
            loaded.notes.append(f"Restored the backup in {path}, with its triage.")
            return not hints.git  # a clone is read for the projects that the files name
        runs, other_runs, has_other_decisions = backup.compare(connection)
    if has_other_decisions:
        loaded.warnings.append(
            f"{path}: its results were read, but not its triage; to restore that too, "
            "ingest it into a new warehouse, with no option but --db"
        )
    is_known = bool(runs) and not (other_runs or changes_runs or hints.git)
    loaded.known_runs += runs if is_known else 0
    return is_known


def _reported(inputs: Iterable[Iterable[Batch]], progress: Progress) -> Iterator[Iterator[Batch]]:
    def counted(batches: Iterable[Batch]) -> Iterator[Batch]:
        results = 0
        for batch in batches:
            if (results := results + batch.results.height) >= LARGE_INPUT:
                progress("Reading results", results, None)
            yield batch

    progress("Reading", 0, None)
    yield from map(counted, inputs)
    progress("Storing", 0, None)


def _ambiguous_names(connection: DuckDBPyConnection) -> set[tuple[str, ...]]:
    if not is_current(connection):
        return set()
    return set(connection.sql(sql_text("load/ambiguous_names")).fetchall())


def _refuse_problems(loaded: Loaded) -> None:
    problems = [reject.described() for reject in loaded.rejects] + list(map(str, loaded.errors))
    if problems:
        others = f" (and {len(problems) - 1:,} more)" if problems[1:] else ""
        raise BenchhouseError(f"{problems[0]}{others}; nothing was stored, because of --strict")
