"""What a sync did with each source."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Reject
from benchhouse.ingest.credentials import without_credentials

from ..load.batches import Loaded


@dataclass
class Attempt:
    """One go at a repository, folder or export. A long backfill takes several."""

    source: str
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    requests: int = 0
    runs: int = 0  # newly stored
    results: int = 0  # newly stored
    changed: bool = False
    is_rate_limited: bool = False
    rejects: list[Reject] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # worth saying, though nothing is wrong

    @property
    def status(self) -> Literal["ok", "failed", "rate_limited"]:
        return "rate_limited" if self.is_rate_limited else "failed" if self.errors else "ok"

    def add(self, loaded: Loaded, is_first_reading: bool = False) -> None:
        self.runs += loaded.runs
        self.results += loaded.results
        self.errors += map(str, loaded.errors)
        # A source that is read again repeats its old remarks, which cron should not send hourly.
        self.changed |= loaded.changed
        if loaded.changed or is_first_reading:
            self.rejects += loaded.rejects
            self.warnings += loaded.warnings
            self.notes += loaded.notes

    def __post_init__(self) -> None:
        self.source = without_credentials(self.source)

    def fail(self, error: Exception) -> None:
        if (message := without_credentials(f"{self.source}: {error}")) not in self.errors:
            self.errors.append(message)


def record(connection: DuckDBPyConnection, attempt: Attempt) -> None:
    """Add the attempt to the log, if it stored something or failed."""
    if attempt.changed or attempt.errors:
        connection.execute(
            "insert into store.sync_log values (?, ?, ?, ?, ?, ?, ?, ?)",
            [
                attempt.started_at.replace(tzinfo=None),
                attempt.source,
                attempt.status,
                attempt.requests,
                attempt.runs,
                attempt.results,
                len(attempt.rejects),
                "\n".join(attempt.errors) or None,
            ],
        )
