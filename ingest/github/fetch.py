"""Fetching what is new in a repository: data.js, pull requests, bots' comments and artifacts."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any
from urllib.parse import quote

from ..batch import Batch, PullRequest, Reject
from ..bots.drci import is_drci
from ..bots.tables import has_table
from ..hints import Hints
from ..progress import Progress
from ..source.document import Document
from .artifacts import Artifacts
from .client import Client, GitHubError, NotFoundError
from .contents import download
from .items import MALFORMED, Comment, as_comment, as_pull_request, author_of
from .listings import Page, comment_pages, pull_pages
from .posts import is_post
from .repository import Repository

# A backfill is handed over in pieces, which bounds its memory and what a crash can lose.
TEXT_PER_INSTALMENT = 64_000_000
RESULTS_PER_INSTALMENT = 500_000

# Any table is kept, also in a layout that no reader knows yet.
_TABLE = re.compile(r"\||\t|<table")


@dataclass
class Instalment:
    """What was fetched, with the positions that may be stored if all of it is."""

    data_files: dict[str, Document] = field(default_factory=dict)  # by stream
    pulls: list[PullRequest] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    artifacts: list[list[Batch]] = field(default_factory=list)  # the batches of each file
    expired_artifacts: int = 0
    rejects: list[Reject] = field(default_factory=list)
    positions: dict[str, str] = field(default_factory=dict)  # by stream, for those that moved
    is_catching_up: bool = False  # a listing ran to a second page
    errors: list[GitHubError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Fetcher:
    """Looks the repository up on creation, and raises `GitHubError` if that fails."""

    def __init__(self, client: Client, repository: Repository, progress: Progress) -> None:
        self._client = client
        self._repository = repository
        self._progress = progress
        self._authors = sorted(author.lower() for author in repository.authors)
        self._strangers: set[str] = set()
        self._has_benchmarks = False
        self._positions: dict[str, str] = {}  # as of the last instalment
        self._fetched = Instalment()
        full_name, self._default_branch = self._look_up()
        self._path = f"/repos/{quote(full_name)}"
        is_renamed = full_name.lower() != repository.name.lower()
        self.project = repository.project or (repository.name if is_renamed else full_name)
        if is_renamed:
            self._fetched.warnings.append(
                f"{repository.name} is now {full_name}; it is still stored as {self.project}"
            )

    def instalments(self, positions: Mapping[str, str], hints: Hints) -> Iterator[Instalment]:
        """A stream that fails keeps what it had fetched, and the others are still tried."""
        self._positions = dict(positions)
        for path in self._repository.data_js:
            with self._noting_failure("files"):
                self._fetch_data_file(path.lstrip("/"))
        with self._noting_failure("pull requests"):
            pages = pull_pages(self._client, self._path, positions.get("pulls"))
            yield from self._read_pages("pulls", pages, "pull requests", self._add_pull)
        if self._authors:
            # Other authors make another stream, which starts from the beginning.
            stream = f"comments by {', '.join(self._authors)}"
            with self._noting_failure("comments"):
                pages = comment_pages(self._client, self._path, positions.get(stream))
                yield from self._read_pages(stream, pages, "comments", self._add_comment)
        if self._repository.artifacts:
            with self._noting_failure("artifacts"):
                yield from self._read_artifacts(replace(hints, project=self.project))
        self._fetched.warnings += self._advice(is_backfill=not positions)
        yield self._fetched

    def _advice(self, is_backfill: bool) -> Iterator[str]:
        name = self._repository.name
        if self._strangers:
            yield (
                f"{name}: ignored tables by {', '.join(sorted(self._strangers))}; "
                "to accept them, list them under authors in benchhouse.toml"
            )
        elif is_backfill and not (self._has_benchmarks or self._fetched.errors):
            patterns = " or ".join(self._repository.artifacts)
            yield (
                f"{name}: found no artifact named {patterns} in a finished workflow run"
                if patterns
                else f"{name}: found no data.js and no bot's table; if it keeps results elsewhere, "
                "set artifacts, data_js, pages_branch or authors in benchhouse.toml"
            )

    def _look_up(self) -> tuple[str, str]:
        """The repository's name today, and its default branch."""
        name = self._repository.name
        # A mirror may serve the listings alone, so the repository is missing only if they are too.
        for path in (f"/repos/{name}", f"/repos/{name}/issues/comments"):
            with suppress(NotFoundError):
                found = self._client.get(path).json()
                if not isinstance(found, dict | list):
                    raise GitHubError(
                        "the server does not answer as GitHub's API; check GITHUB_API_URL"
                    )
                facts = found if isinstance(found, dict) else {}
                return facts.get("full_name") or name, facts.get("default_branch") or "main"
        raise GitHubError(
            "repository not found; check its name or, if it is private, that GITHUB_TOKEN "
            "can read it"
        )

    def _fetch_data_file(self, path: str) -> None:
        branch = self._repository.pages_branch
        stream = f"{branch}/{path}"
        source = f"{self._repository.name}@{stream}"
        self._progress(f"Fetching {source}", 0, None)
        try:
            file = download(self._client, self._path, branch, path, self._positions.get(stream))
        except NotFoundError:
            if branch != Repository.pages_branch or path not in Repository.data_js:
                self._fetched.warnings.append(f"{source} was not found")
            return
        self._has_benchmarks = True
        if file:
            self._fetched.data_files[stream] = Document(source, file.content)
            self._advance(stream, file.etag)

    def _advance(self, stream: str, position: str | None) -> None:
        if position == self._positions.get(stream):
            self._fetched.positions.pop(stream, None)
        elif position:
            self._fetched.positions[stream] = position

    def _read_pages(
        self, stream: str, pages: Iterator[Page], noun: str, add: Callable[[Any], None]
    ) -> Iterator[Instalment]:
        report = partial(self._progress, f"Fetching {noun} of {self._repository.name}")
        seen = 0
        for page in pages:
            if sum(len(comment.body) for comment in self._fetched.comments) > TEXT_PER_INSTALMENT:
                yield from self._hand_over()
            for item in page.items:
                try:
                    add(item)
                except MALFORMED as error:
                    self._reject(item, f"not one of GitHub's {noun}: {error!r}")
            self._advance(stream, page.position)
            self._fetched.is_catching_up |= seen > 0
            seen += len(page.items)
            report(seen, None)

    def _read_artifacts(self, hints: Hints) -> Iterator[Instalment]:
        patterns = self._repository.artifacts
        artifacts = Artifacts(self._client, self._path, self._default_branch, patterns, hints)
        results = 0
        for done, haul in enumerate(artifacts.hauls(self._positions), 1):
            self._has_benchmarks |= bool(haul.inputs or haul.expired)
            self._fetched.artifacts += haul.inputs
            self._fetched.expired_artifacts += haul.expired
            self._fetched.errors += filter(None, [haul.error])
            self._fetched.is_catching_up |= artifacts.pages > 1
            for stream, position in haul.positions.items():
                self._advance(stream, position)
            self._progress(f"Fetching artifacts of {self._repository.name}", done, None)
            results += sum(batch.results.height for file in haul.inputs for batch in file)
            if results > RESULTS_PER_INSTALMENT:
                results = 0
                yield from self._hand_over()

    def _hand_over(self) -> Iterator[Instalment]:
        yield self._fetched
        self._positions |= self._fetched.positions
        self._fetched = Instalment()

    def _add_pull(self, item: Any) -> None:
        self._fetched.pulls.append(as_pull_request(item, self.project, self._default_branch))

    def _add_comment(self, item: Any) -> None:
        author = author_of(item)
        if is_post(item):  # a verdict of benchhouse's own, whose table is no measurement
            return
        if author.lower() in self._authors:
            comment = as_comment(item, self.project)
            is_readable = has_table(comment.body)
            self._has_benchmarks |= is_readable
            if is_readable or is_drci(comment.body) or _TABLE.search(comment.body):
                self._fetched.comments.append(comment)
        elif author and isinstance(item.get("body"), str) and has_table(item["body"]):
            self._strangers.add(author)

    def _reject(self, item: Any, reason: str) -> None:
        self._fetched.rejects.append(Reject(self._repository.name, None, json.dumps(item), reason))

    @contextmanager
    def _noting_failure(self, noun: str) -> Iterator[None]:
        try:
            yield
        except NotFoundError:  # the repository is there, but does not offer this
            self._fetched.warnings.append(f"{self._repository.name}: its {noun} were not found")
        except GitHubError as error:
            self._fetched.errors.append(error)
