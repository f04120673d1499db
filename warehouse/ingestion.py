"""Reading files into the warehouse, as one change."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchhouse.config import Config
from benchhouse.errors import BenchhouseError, InputError
from benchhouse.ingest.batch import Reject
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.read import read_paths
from benchhouse.load import Loaded, load
from benchhouse.progress import Progress
from benchhouse.update import updating


@dataclass(frozen=True)
class Ingested:
    """What an ingestion did."""

    runs: int  # newly stored
    results: int  # newly stored
    known_runs: int  # copies of runs that were already stored
    changed: bool
    rejects: list[Reject]
    warnings: list[str]
    errors: list[InputError]  # inputs that could not be read; the others are stored


def ingest(
    config: Config,
    paths: Sequence[str | Path],
    hints: Hints,
    *,
    strict: bool = False,
    progress: Progress | None = None,
) -> Ingested:
    with updating(config, progress=progress) as update:
        inputs = read_paths(paths, hints, environ=os.environ, progress=progress)
        loaded = load(update.connection, inputs)
        if strict:
            _refuse_problems(loaded)
        if not loaded.changed:
            update.discard()
    return Ingested(
        runs=loaded.runs,
        results=loaded.results,
        known_runs=loaded.known_runs,
        changed=loaded.changed,
        rejects=loaded.rejects,
        warnings=loaded.warnings,
        errors=loaded.errors,
    )


def describe_reject(reject: Reject) -> str:
    return str(InputError(reject.source, reject.reason, reject.line))


def _refuse_problems(loaded: Loaded) -> None:
    count = len(loaded.errors) + len(loaded.rejects)
    if count:
        first = str(loaded.errors[0]) if loaded.errors else describe_reject(loaded.rejects[0])
        others = f" (and {count - 1:,} more)" if count > 1 else ""
        raise BenchhouseError(f"{first}{others}; nothing was stored, because of --strict")
