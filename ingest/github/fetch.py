"""Fetching what is new in a repository.

Each stream is a generator that adds to `Fetcher.fetched`, and yields its count so far wherever
what was fetched may be stored together with the positions from which the next sync carries on.
"""

import json
import re
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from ..batch import Batch, Reject
from ..bots.drci import is_drci
from ..bots.tables import has_table
from ..errors import RECORD_ERRORS
from ..source.document import Document
from ..values.fields import text_at
from .client import RAW, Client, GitHubError, NotFoundError
from .items import Comment, as_comment, as_pull_request, author_of
from .listings import Pages, comment_pages, pull_pages
from .posts import is_post

# A backfill is handed over in instalments, which bounds its memory and what a crash can lose.
BYTES_PER_INSTALMENT = 64_000_000

# Any table is kept, also in a layout that no reader knows yet.
_TABLE = re.compile(r"\||\t|<table")


@dataclass
class Instalment:
    """What was fetched, with the positions that may be stored if all of it is."""

    data_files: dict[str, Document] = field(default_factory=dict)  # by stream
    comments: list[Comment] = field(default_factory=list)
    artifacts: list[list[Batch]] = field(default_factory=list)  # the batches of each file
    expired_artifacts: int = 0
    range_commits: list[tuple[object, ...]] = field(default_factory=list)  # store.fetched_ranges
    facts: Batch = field(default_factory=Batch)  # pull requests, tags, paths and remarks
    positions: dict[str, str] = field(default_factory=dict)  # by stream, for those that moved
    saves_requests: bool = False  # the positions are worth a write, even if nothing else is
    size: int = 0  # in bytes, roughly


class Fetcher:
    def __init__(self, client: Client, name: str, project: str | None) -> None:
        self.client = client
        self.name = name
        self.project = project or name
        self.path, self.default_branch = f"/repos/{name}", "main"
        self.positions: dict[str, str] = {}  # as they are stored
        self.fetched = Instalment()
        self.has_benchmarks = False
        self.strangers: set[str] = set()  # who posted a table, but are no configured authors
        self._is_project_named = project is not None

    def look_up(self) -> None:
        """Learn the repository's name today, and its default branch."""
        # A mirror may serve the listings alone, so the repository is missing only if they are too.
        for path in (self.path, f"{self.path}/issues/comments"):
            with suppress(NotFoundError):
                found = self.client.get(path).json()
                break
        else:
            remedy = "check its name or, if it is private, that GITHUB_TOKEN can read it"
            raise GitHubError(f"repository not found; {remedy}")
        full_name = text_at(found, "full_name") or self.name
        self.path = f"/repos/{quote(full_name)}"
        self.default_branch = text_at(found, "default_branch") or "main"
        if full_name.lower() != self.name.lower():
            self.warn(f"it is now {full_name}, and is still stored as {self.project}")
        elif not self._is_project_named:
            self.project = full_name

    def hand_over(self) -> Instalment:
        fetched, self.fetched = self.fetched, Instalment()
        self.positions |= fetched.positions
        return fetched

    def position(self, stream: str) -> str | None:
        return self.fetched.positions.get(stream) or self.positions.get(stream)

    def advance(self, stream: str, position: str | None, saves_requests: bool = True) -> None:
        if position == self.positions.get(stream):
            self.fetched.positions.pop(stream, None)
        elif position:
            self.fetched.positions[stream] = position
            self.fetched.saves_requests |= saves_requests

    def warn(self, text: str) -> None:
        self.fetched.facts.warnings.append(f"{self.name}: {text}")

    def data_files(self, branch: str, paths: Iterable[str], is_default: bool) -> Iterator[int]:
        for done, path in enumerate(path.lstrip("/") for path in paths):
            yield done
            stream = f"{branch}/{path}"
            unless_known = {"If-None-Match": etag} if (etag := self.position(stream)) else {}
            address = f"{self.path}/contents/{quote(path)}"
            try:
                reply = self.client.get(address, {"ref": branch}, RAW | unless_known)
            except NotFoundError:
                if not is_default:
                    self.warn(f"{stream} was not found")
                continue
            self.has_benchmarks = True
            if reply.status != 304:
                content = self._unwrapped(reply.content, reply.json())
                self.fetched.data_files[stream] = Document(f"{self.name}@{stream}", content)
                self.advance(stream, reply.headers.get("etag"))

    def pulls(self) -> Iterator[int]:
        def add(item: Any) -> None:
            pull = as_pull_request(item, self.project, self.default_branch)
            self.fetched.facts.pull_requests.append(pull)

        return self._listed("pulls", pull_pages, add)

    def comments(self, authors: Iterable[str]) -> Iterator[int]:
        def add(item: Any) -> None:
            if is_post(item):  # a verdict of benchhouse's own, whose table is no measurement
                return
            author, body = author_of(item), text_at(item, "body") or ""
            if author.lower() not in logins:
                self.strangers.update([author] if author and has_table(body) else [])
            elif has_table(body) or is_drci(body) or _TABLE.search(body):
                self.has_benchmarks = self.has_benchmarks or has_table(body)
                self.fetched.comments.append(as_comment(item, self.project))
                self.fetched.size += len(body)

        # Other authors make another stream, which starts from the beginning.
        if logins := sorted(author.lower() for author in authors):
            yield from self._listed(f"comments by {', '.join(logins)}", comment_pages, add)

    def _listed(
        self, stream: str, listing: Callable[..., Pages], add: Callable[[Any], None]
    ) -> Iterator[int]:
        seen = 0
        for items, position in listing(self.client, self.path, self.position(stream)):
            for item in items:
                try:
                    add(item)
                except RECORD_ERRORS as error:
                    reject = Reject(self.name, None, json.dumps(item), f"malformed: {error!r}")
                    self.fetched.facts.rejects.append(reject)
            self.advance(stream, position, saves_requests=seen > 0)
            yield (seen := seen + len(items))

    def _unwrapped(self, content: bytes, wrapper: Any) -> bytes:
        """A proxy or an older server may ignore the request for the raw file."""
        if text_at(wrapper, "encoding") == "none":
            blob = self.client.get(f"{self.path}/git/blobs/{wrapper.get('sha')}", headers=RAW)
            content, wrapper = blob.content, blob.json()
        is_wrapped = text_at(wrapper, "encoding") == "base64"
        return b64decode(text_at(wrapper, "content") or "") if is_wrapped else content
