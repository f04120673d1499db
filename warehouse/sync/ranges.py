"""Fetching the commits in open incidents' ranges, which is all that finding a cause needs."""

from dataclasses import dataclass, field

from benchhouse.ingest.batch import Batch, CommitPaths
from benchhouse.ingest.github.client import Client, GitHubError, NotFoundError
from benchhouse.ingest.github.ranges import Commits, RangeCommit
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
# The ranges that are left over wait for the next sync, so that results keep coming in.
REQUESTS_PER_SYNC = 200
ANONYMOUS_REQUESTS_PER_SYNC = 20

Ends = tuple[str, str]


@dataclass
class _Fetched:
    ranges: dict[Ends, list[RangeCommit] | None] = field(default_factory=dict)
    facts: Batch = field(default_factory=Batch)


def sync_ranges(
    config: Config, client: Client, repository: str, project: str, progress: Progress
) -> Attempt:
    """A failure is only a warning: the incidents stand without their causes."""
    attempt, requests_before = Attempt(repository), client.requests
    if not (wanted := _wanted(config, repository, project)):
        return attempt
    commits, fetched = Commits(client, repository), _Fetched()
    budget = REQUESTS_PER_SYNC if client.has_token else ANONYMOUS_REQUESTS_PER_SYNC
    try:
        for done, ends in enumerate(wanted):
            if client.requests - requests_before < budget:
                progress(f"Fetching commits of {repository}", done, len(wanted))
                _fetch_range(commits, project, ends, fetched)
        if any(fetched.ranges.values()):
            fetched.facts.git_refs = list(commits.tags(project))
    except NotFoundError:
        pass  # a mirror that lists no tags
    except GitHubError as error:
        attempt.warnings.append(f"{repository}: the incidents' commits were not fetched: {error}")
    attempt.requests = client.requests - requests_before
    if fetched.ranges:
        _store(config, project, fetched, attempt, progress)
    return attempt


def _wanted(config: Config, repository: str, project: str) -> list[Ends]:
    if not connecting.exists(config.db):
        return []
    with connecting.reading(config.db, wait_s=config.lock_wait_s) as connection:
        ranges = connection.execute(sql_text("queries/unlisted_ranges"), [project]).fetchall()
    tried = stored_positions(config, repository, project) if ranges else {}
    return [ends for ends in ranges if _stream(ends) not in tried]


def _fetch_range(commits: Commits, project: str, ends: Ends, fetched: _Fetched) -> None:
    try:
        line = commits.between(*ends)
    except NotFoundError:  # an end was force-pushed away
        line = None
    for commit in line if line and len(line) <= LONGEST_RANGE_WITH_PATHS else ():
        try:
            paths = commits.changed_paths(commit.sha)
        except NotFoundError:
            paths = None
        if paths is not None:
            fetched.facts.commit_paths.append(CommitPaths(project, commit.sha, paths))
    fetched.ranges[ends] = line


def _store(
    config: Config, project: str, fetched: _Fetched, attempt: Attempt, progress: Progress
) -> None:
    rows = [
        (project, *ends, position, sha, time and time.replace(tzinfo=None), title, pr)
        for ends, line in fetched.ranges.items()
        for position, (sha, time, title, pr) in enumerate(line or (), 1)
    ]
    with updating(config, progress=progress) as update:
        load(update.connection, [[fetched.facts]])
        if rows:
            update.connection.executemany(
                "insert into store.fetched_ranges"
                " select ?, ?, ?, ?::integer, ?, ?::timestamp, ?, ?::integer"
                " except from store.fetched_ranges",
                rows,
            )
        tried = {_stream(ends): str(len(line or ())) for ends, line in fetched.ranges.items()}
        store_positions(update.connection, attempt.source, project, tried)
        attempt.changed = bool(rows)
        if not rows:
            update.skip_analysis()
        record(update.connection, attempt)


def _stream(ends: Ends) -> str:
    return f"commits {'...'.join(ends)}"
