"""Fetching the commits in open incidents' ranges, which is all that finding a cause needs."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Batch, CommitPaths
from benchhouse.ingest.github.client import Client, GitHubError, NotFoundError
from benchhouse.ingest.github.ranges import Commits
from benchhouse.ingest.progress import Progress

from ..config import Config
from ..engine.sqlfiles import sql_text
from ..load.batches import load
from ..store import connecting
from ..store.update import updating
from .log import Attempt, record
from .positions import store_positions, stored_positions

# Each commit's files cost a request. A longer range is listed, but would name no culprit anyway.
LONGEST_RANGE_WITH_PATHS = 100
# What is left over waits for the next sync, so that results keep coming in.
REQUESTS_PER_SYNC = 200
ANONYMOUS_REQUESTS_PER_SYNC = 20


class _Range(NamedTuple):
    """A row of sql/queries/incomplete_ranges.sql."""

    previous_sha: str
    commit_sha: str
    commits: int | None
    unknown_shas: list[str]


def sync_ranges(
    config: Config, client: Client, repository: str, project: str, progress: Progress
) -> Attempt:
    """A failure is only a warning: the incidents stand without their causes."""
    attempt, requests_before = Attempt(repository), client.requests
    if not (ranges := _incomplete_ranges(config, project)):
        return attempt
    fetch = _Fetch(
        Commits(client, repository), project, stored_positions(config, repository, project)
    )
    budget = REQUESTS_PER_SYNC if client.has_token else ANONYMOUS_REQUESTS_PER_SYNC
    try:
        for done, _ in enumerate(fetch.steps(ranges), 1):
            progress(f"Fetching commits of {repository}", done, None)
            if client.requests - requests_before >= budget:
                break
    except GitHubError as error:
        attempt.warnings.append(f"{repository}: the incidents' commits were not fetched: {error}")
    attempt.requests = client.requests - requests_before
    attempt.changed = bool(fetch.rows or fetch.facts.commit_paths)
    if fetch.tried:
        with updating(config, progress=progress) as update:
            fetch.store(update.connection)
            store_positions(update.connection, repository, project, fetch.tried)
            record(update.connection, attempt)
            if not attempt.changed:
                update.skip_analysis()
    return attempt


def _incomplete_ranges(config: Config, project: str) -> list[_Range]:
    if not connecting.exists(config.db):
        return []
    with connecting.reading(config.db, wait_s=config.lock_wait_s) as connection:
        rows = connection.execute(sql_text("queries/incomplete_ranges"), [project]).fetchall()
    return [_Range(*row) for row in rows]


class _Fetch:
    """Nothing is asked for twice, not even what GitHub did not have, as after a force push."""

    def __init__(self, commits: Commits, project: str, positions: dict[str, str]) -> None:
        self._commits = commits
        self._project = project
        self._positions = positions
        self._has_tags = False
        self.tried: dict[str, str] = {}
        self.rows: list[tuple[object, ...]] = []  # of store.fetched_ranges
        self.facts = Batch()

    def steps(self, ranges: list[_Range]) -> Iterator[None]:
        """Yields after each request, so that the caller can stop at any."""
        for previous, last, length, shas in ranges:
            if length is None:
                shas = []
                if self._is_untried(stream := f"commits {previous}...{last}"):
                    with suppress(NotFoundError):
                        shas = self._add_range(previous, last)
                    self.tried[stream] = "asked"
                    self._add_tags()
                    yield
            for sha in sorted(shas) if (length or len(shas)) <= LONGEST_RANGE_WITH_PATHS else ():
                if self._is_untried(stream := f"paths of {sha}"):
                    with suppress(NotFoundError):
                        self._add_paths(sha)
                    self.tried[stream] = "asked"
                    yield

    def store(self, connection: DuckDBPyConnection) -> None:
        load(connection, [[self.facts]])
        if self.rows:
            connection.executemany(
                "insert into store.fetched_ranges"
                " select ?, ?, ?, ?::integer, ?, ?::timestamp, ?, ?::integer"
                " except from store.fetched_ranges",  # which another sync may have added to
                self.rows,
            )

    def _is_untried(self, stream: str) -> bool:
        return stream not in self._positions and stream not in self.tried

    def _add_range(self, previous: str, last: str) -> list[str]:
        line = self._commits.between(previous, last) or []
        for position, (sha, time, title, pr) in enumerate(line, 1):
            in_utc = time and time.astimezone(UTC).replace(tzinfo=None)
            self.rows.append((self._project, previous, last, position, sha, in_utc, title, pr))
        return [commit.sha for commit in line]

    def _add_tags(self) -> None:
        """Once in a sync that lists any range."""
        if self.rows and not self._has_tags:
            self._has_tags = True
            with suppress(NotFoundError):
                self.facts.git_refs = list(self._commits.tags(self._project))

    def _add_paths(self, sha: str) -> None:
        if (paths := self._commits.changed_paths(sha)) is not None:
            self.facts.commit_paths.append(CommitPaths(self._project, sha, paths))
