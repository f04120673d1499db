"""What a sync did with each source, and where the next one carries on."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Reject
from benchhouse.ingest.credentials import without_credentials
from benchhouse.ingest.progress import Progress

from ..config import Config
from ..load.batches import Loaded
from ..store.connecting import stored
from ..store.rows import put
from ..store.update import Update, transact


@dataclass
class Attempt:
    """One go at a repository, folder or export. A long backfill takes several."""

    source: str
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    requests: int = 0
    runs: int = 0  # newly stored
    results: int = 0  # newly stored
    changed: bool = False
    status: Literal["ok", "failed", "rate_limited"] = "ok"
    rejects: list[Reject] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # worth saying, though nothing is wrong

    def __post_init__(self) -> None:
        self.source = without_credentials(self.source)

    def add(self, loaded: Loaded, is_first_reading: bool = False) -> None:
        self.runs, self.results, self.changed = loaded.runs, loaded.results, loaded.changed
        for error in loaded.errors:
            self.fail(str(error))
        # A source that is read again repeats its old remarks, which cron should not send hourly.
        if loaded.changed or is_first_reading:
            self.rejects += loaded.rejects
            self.warnings += loaded.warnings
            self.notes += loaded.notes

    def fail(self, problem: str) -> None:
        self.errors = list(dict.fromkeys([*self.errors, without_credentials(problem)]))
        self.status = "failed" if self.status == "ok" else self.status


def logged(
    config: Config,
    begun: Attempt,
    progress: Progress,
    store: Callable[[DuckDBPyConnection, Attempt], object] = lambda *_: False,
    force: bool = False,
) -> Attempt:
    """Store an attempt's rows with its line in the log, if it changed something or failed.

    `store` returns whether what it wrote is worth keeping even if it did neither.
    """

    def change(update: Update) -> Attempt:
        attempt = deepcopy(begun)
        is_kept = store(update.connection, attempt)
        if is_news := bool(attempt.changed or attempt.errors):
            row = {"rejects": len(attempt.rejects), "message": "\n".join(attempt.errors) or None}
            put(update.connection, "store.sync_log", [vars(attempt) | row])
        update.is_discarded = not (is_news or is_kept)
        update.changes_analysis = attempt.changed
        return attempt

    return transact(config, change, progress, force=force)


def stored_positions(config: Config, source: str, project: str) -> dict[str, str]:
    sql = "select stream, position from store.sync_positions where repository = ? and project = ?"
    return dict(stored(config, sql, source.lower(), project))


def store_positions(
    connection: DuckDBPyConnection, source: str, project: str, positions: Mapping[str, str]
) -> int:
    rows = [(source.lower(), project, *each) for each in positions.items()]
    return put(connection, "store.sync_positions", rows, "repository, project, stream")
