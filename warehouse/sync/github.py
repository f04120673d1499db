"""Syncing one repository. The writers' lock is taken to store what was fetched, never to fetch."""

from collections.abc import Iterator
from itertools import chain

from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import PullRequest
from benchhouse.ingest.github import fetch
from benchhouse.ingest.github.artifacts import Artifacts
from benchhouse.ingest.github.client import Client, GitHubError, NotFoundError, RateLimitError
from benchhouse.ingest.github.ranges import fetch_ranges
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.progress import Progress
from benchhouse.ingest.read import read_document

from ..config import Config
from ..config.schema import Repository
from ..engine.sqlfiles import sql_text
from ..load.batches import load
from ..store.connecting import stored
from ..store.rows import put
from . import comment_archive
from .log import Attempt, logged, store_positions, stored_positions

# For incidents' commits. What is left over waits for the next sync, so results keep coming in.
RANGE_REQUESTS = 200
ANONYMOUS_RANGE_REQUESTS = 20


class RepositorySync:
    def __init__(
        self, config: Config, client: Client, repository: Repository, progress: Progress
    ) -> None:
        self._config = config
        self._repository = repository
        self._progress = progress
        self._fetcher = fetch.Fetcher(client, repository.name, repository.project)
        self._attempt = Attempt(repository.name)

    def attempts(self) -> Iterator[Attempt]:
        try:
            self._fetcher.look_up()
        except GitHubError as error:
            self._fail(error)
        else:
            yield from self._fetch_results()
        yield (last := self._store())
        if not last.errors:
            self._fetch_ranges()
            yield self._store()

    def _fetch_results(self) -> Iterator[Attempt]:
        """A stream that fails keeps what it had fetched, and the others are still tried."""
        fetcher, wanted = self._fetcher, self._repository
        fetcher.positions = stored_positions(self._config, wanted.name, fetcher.project)
        is_backfill, usual = not fetcher.positions, Repository(wanted.name)
        is_usual = (wanted.pages_branch, wanted.data_js) == (usual.pages_branch, usual.data_js)
        artifacts = Artifacts(fetcher, wanted.artifacts, self._hints())
        streams = {
            "files": fetcher.data_files(wanted.pages_branch, wanted.data_js, is_usual),
            "pull requests": fetcher.pulls(),
            "comments": fetcher.comments(wanted.authors),
            "artifacts": artifacts.fetch() if wanted.artifacts else iter([]),
        }
        for noun, steps in streams.items():
            try:
                for done in steps:
                    self._progress(f"Fetching {noun} of {wanted.name}", done, None)
                    if fetcher.fetched.size > fetch.BYTES_PER_INSTALMENT:
                        yield self._store()
            except NotFoundError:  # the repository is there, but does not offer this
                fetcher.warn(f"its {noun} were not found")
            except GitHubError as error:
                self._fail(error)
        if fetcher.strangers:
            remedy = "to accept them, list them under authors in benchhouse.toml"
            fetcher.warn(f"ignored tables by {', '.join(sorted(fetcher.strangers))}; {remedy}")
        elif is_backfill and not (fetcher.has_benchmarks or self._attempt.errors):
            fetcher.warn(
                f"found no artifact named {' or '.join(wanted.artifacts)} in a finished run"
                if wanted.artifacts
                else "found no data.js and no bot's table; if it keeps results elsewhere, set"
                " artifacts, data_js, pages_branch or authors in benchhouse.toml"
            )

    def _fetch_ranges(self) -> None:
        """A failure is only a warning: the incidents stand without their causes."""
        fetcher = self._fetcher
        ranges = stored(self._config, sql_text("sync/incomplete_ranges"), fetcher.project)
        try:
            for done in fetch_ranges(fetcher, ranges):
                self._progress(f"Fetching commits of {fetcher.name}", done, None)
                if done >= (RANGE_REQUESTS if fetcher.client.token else ANONYMOUS_RANGE_REQUESTS):
                    break
        except GitHubError as error:
            fetcher.warn(f"the incidents' commits were not fetched: {error}")

    def _fail(self, error: GitHubError) -> None:
        self._attempt.fail(f"{self._repository.name}: {error}")
        if isinstance(error, RateLimitError):
            self._attempt.status = "rate_limited"

    def _hints(self) -> Hints:
        return self._config.completing(Hints(project=self._fetcher.project))

    def _store(self) -> Attempt:
        """End the attempt. Most syncs find nothing new, and cost no copy of the file."""
        attempt, self._attempt = self._attempt, Attempt(self._repository.name)
        project, client, new = (
            self._fetcher.project,
            self._fetcher.client,
            self._fetcher.hand_over(),
        )
        attempt.requests, client.requests = client.requests, 0
        attempt.warnings, new.facts.warnings = new.facts.warnings, []
        if expired := new.expired_artifacts:
            lost = "1 artifact" if expired == 1 else f"{expired:,} artifacts"
            attempt.notes.append(f"{attempt.source}: {lost} had expired, and could not be read")
        self._drop_known(new)

        def store(connection: DuckDBPyConnection, attempt: Attempt) -> bool:
            histories = [read_document(file, self._hints()) for file in new.data_files.values()]
            comments = comment_archive.add(connection, project, new.comments, self._progress)
            loaded = load(connection, chain(histories, comments, new.artifacts, [[new.facts]]))
            attempt.add(loaded, is_first_reading=bool(new.artifacts))
            new_commits = put(connection, "store.fetched_ranges", new.range_commits)
            attempt.changed |= bool(new.comments or new_commits)
            failed = {error.source for error in loaded.errors}
            unread = {stream for stream, file in new.data_files.items() if file.source in failed}
            positions = {name: at for name, at in new.positions.items() if name not in unread}
            store_positions(connection, attempt.source, project, positions)
            return new.saves_requests

        news = (new.data_files, new.comments, new.facts.pull_requests, new.facts.rejects)
        is_due = any(news) or new.saves_requests or attempt.errors
        return logged(self._config, attempt, self._progress, store) if is_due else attempt

    def _drop_known(self, new: fetch.Instalment) -> None:
        project, pulls = self._fetcher.project, new.facts.pull_requests
        rows = stored(self._config, "from store.pull_requests where project = ?", project)
        # Any comment moves a pull request's time of update, which alone is no news.
        known = {PullRequest(*row)._replace(updated_at=None) for row in rows}
        new.facts.pull_requests = [p for p in pulls if p._replace(updated_at=None) not in known]
        # The listing has issues' comments too, and a table on an issue is no pull request's run.
        numbers = {pull.pr for pull in [*known, *pulls]}
        comments = [c for c in new.comments if "/issues/" not in c.url or c.pr in numbers]
        new.comments = comment_archive.unseen(self._config, project, comments)
