"""Syncing one repository. The writers' lock is taken to store what was fetched, never to fetch."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Batch, PullRequest
from benchhouse.ingest.github.client import Client, GitHubError, RateLimitError
from benchhouse.ingest.github.fetch import Fetcher, Instalment
from benchhouse.ingest.github.repository import Repository
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.progress import Progress
from benchhouse.ingest.read import read_document

from ..config import Config
from ..load.batches import load
from ..store import connecting
from ..store.update import updating
from . import comment_archive
from .log import Attempt, record
from .positions import store_positions, stored_positions
from .ranges import sync_ranges


def sync_repository(
    config: Config, client: Client, repository: Repository, progress: Progress
) -> Iterator[Attempt]:
    attempt, requests_before = Attempt(repository.name), client.requests
    project, has_failed = repository.name, False
    for project, instalment in _instalments(config, client, repository, progress):
        attempt.requests = client.requests - requests_before
        attempt.warnings += instalment.warnings
        if expired := instalment.expired_artifacts:
            lost = "1 artifact" if expired == 1 else f"{expired:,} artifacts"
            attempt.notes.append(f"{repository.name}: {lost} had expired, and could not be read")
        has_failed |= bool(instalment.errors)
        for error in instalment.errors:
            attempt.fail(error)
            attempt.is_rate_limited |= isinstance(error, RateLimitError)
        if attempt.errors or _has_news(config, project, instalment):
            with updating(config, progress=progress) as update:
                hints = config.completing(Hints(project=project))
                _store(update.connection, project, hints, instalment, attempt, progress)
                if not (attempt.changed or attempt.errors or _saves_requests(instalment)):
                    update.discard()
        yield attempt
        attempt, requests_before = Attempt(repository.name), client.requests
    if not has_failed:
        yield sync_ranges(config, client, repository.name, project, progress)


def _instalments(
    config: Config, client: Client, repository: Repository, progress: Progress
) -> Iterator[tuple[str, Instalment]]:
    try:
        fetcher = Fetcher(client, repository, progress)
    except GitHubError as error:
        yield repository.name, Instalment(errors=[error])
        return
    positions = stored_positions(config, repository.name, fetcher.project)
    for instalment in fetcher.instalments(positions, config.completing(Hints())):
        yield fetcher.project, instalment


def _has_news(config: Config, project: str, instalment: Instalment) -> bool:
    """A look that costs no copy of the file, since most syncs find nothing."""
    if connecting.exists(config.db):
        with connecting.reading(config.db, wait_s=config.lock_wait_s) as connection:
            instalment = _without_known(connection, project, instalment)
    news = (instalment.data_files, instalment.pulls, instalment.comments, instalment.rejects)
    return any(news) or _saves_requests(instalment)


def _saves_requests(instalment: Instalment) -> bool:
    """Whether the positions are worth a write even if nothing else is."""
    has_new_etag = not instalment.positions.keys().isdisjoint(instalment.data_files)
    has_read_artifacts = bool(instalment.artifacts or instalment.expired_artifacts)
    return (
        has_new_etag
        or has_read_artifacts
        or (instalment.is_catching_up and bool(instalment.positions))
    )


def _without_known(
    connection: DuckDBPyConnection, project: str, instalment: Instalment
) -> Instalment:
    rows = connection.execute("from store.pull_requests where project = ?", [project]).fetchall()
    # Any comment moves a pull request's time of update, which alone is no news.
    known = {PullRequest(*row)._replace(updated_at=None) for row in rows}
    pulls = [pull for pull in instalment.pulls if pull._replace(updated_at=None) not in known]
    # The listing has issues' comments too, and a table on an issue is no pull request's run.
    numbers = {pull.pr for pull in chain(known, pulls)}
    comments = [c for c in instalment.comments if "/issues/" not in c.url or c.pr in numbers]
    return replace(
        instalment, pulls=pulls, comments=comment_archive.unseen(connection, project, comments)
    )


def _store(
    connection: DuckDBPyConnection,
    project: str,
    hints: Hints,
    fetched: Instalment,
    attempt: Attempt,
    progress: Progress,
) -> None:
    new = _without_known(connection, project, fetched)  # another writer may have had a turn
    histories = [read_document(file, hints) for file in new.data_files.values()]
    comments = _counted(
        comment_archive.add(connection, project, new.comments), len(new.comments), progress
    )
    facts = [Batch(pull_requests=new.pulls, rejects=new.rejects)]
    loaded = load(connection, chain(histories, comments, new.artifacts, [facts]))
    attempt.add(loaded, is_first_reading=bool(new.artifacts))
    attempt.changed |= bool(new.comments)
    unread = {error.source for error in loaded.errors}
    positions = {
        stream: position
        for stream, position in new.positions.items()
        if stream not in new.data_files or new.data_files[stream].source not in unread
    }
    store_positions(connection, attempt.source, project, positions)
    record(connection, attempt)


def _counted(batches: Iterator[Batch], total: int, progress: Progress) -> Iterator[list[Batch]]:
    for done, batch in enumerate(batches, 1):
        progress("Reading comments", min(done, total), total)
        yield [batch]
