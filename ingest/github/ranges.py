"""The commits between two measured ones, what each changed, and the tags, without a clone."""

from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote

from ..batch import GitRef
from ..context.shas import is_same_commit
from ..context.trailers import trailer_pr
from ..values.fields import first_line, text_at, time_at
from .client import Client
from .listings import linked_pages

MOST_COMMITS = 1000  # that are listed for one range, those of merged branches included
MOST_FILES = 3000  # that GitHub lists for one commit
MOST_TAG_PAGES = 10


class RangeCommit(NamedTuple):
    sha: str
    committed_at: datetime | None
    title: str | None
    trailer_pr: int | None


class Commits:
    """Those of one repository."""

    def __init__(self, client: Client, repository: str) -> None:
        self._client = client
        self._repository = repository
        self._path = f"/repos/{quote(repository)}"

    def between(self, previous: str, last: str) -> list[RangeCommit] | None:
        """Oldest first along first parents, or None unless those lead from one end to the other."""
        address = f"{self._path}/compare/{quote(previous, safe='')}...{quote(last, safe='')}"
        pages = linked_pages(self._client, address, {}, key="commits")
        items = islice((item for page in pages for item in page.items), MOST_COMMITS)
        listed = {sha: item for item in items if (sha := text_at(item, "sha"))}
        sha = next((sha for sha in listed if is_same_commit(sha, last)), None)
        line = []
        while sha in listed:
            item = listed.pop(sha)
            message = text_at(item, "commit", "message")
            time = time_at(item, "commit", "committer", "date")
            pr = trailer_pr(message, self._repository)
            line.append(RangeCommit(sha, time, first_line(message), pr))
            sha = text_at(item, "parents", 0, "sha")
        return line[::-1] if is_same_commit(sha, previous) else None

    def changed_paths(self, sha: str) -> list[str] | None:
        """None if there are more than GitHub lists. A renamed file counts under both names."""
        address = f"{self._path}/commits/{quote(sha, safe='')}"
        pages = linked_pages(self._client, address, {}, key="files")
        files = [file for page in pages for file in page.items]
        names = {text_at(file, key) for file in files for key in ("filename", "previous_filename")}
        return sorted(filter(None, names)) if len(files) < MOST_FILES else None

    def tags(self, project: str) -> Iterator[GitRef]:
        for page in islice(linked_pages(self._client, f"{self._path}/tags", {}), MOST_TAG_PAGES):
            for item in page.items:
                if (name := text_at(item, "name")) and (sha := text_at(item, "commit", "sha")):
                    yield GitRef(project, "tag", name, sha)
