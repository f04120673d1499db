"""The commits between two measured ones, what each changed, and the tags, without a clone."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from ..batch import CommitPaths, GitRef
from ..context.shas import is_same_commit
from ..context.trailers import trailer_pr
from ..values.fields import first_line, text_at, time_at
from .client import NotFoundError
from .fetch import Fetcher
from .listings import listed

MOST_COMMITS = 1000  # that are listed for one range, those of merged branches included
MOST_FILES = 3000  # that GitHub lists for one commit
MOST_TAGS = 1000
# Each commit's files cost a request. A longer range is listed, but would name no culprit anyway.
LONGEST_RANGE_WITH_PATHS = 100


def fetch_ranges(fetcher: Fetcher, ranges: Iterable[tuple[Any, ...]]) -> Iterator[int]:
    """`ranges` are rows of sql/sync/incomplete_ranges.sql. Yields the requests made so far.

    Nothing is asked for twice, not even what GitHub did not have, as after a force push.
    """
    for previous, last, length, shas in ranges:
        if length is None:
            shas = []
            if not fetcher.position(stream := f"commits {previous}...{last}"):
                with suppress(NotFoundError):
                    shas = _add_range(fetcher, previous, last)
                    _add_tags(fetcher)
                fetcher.advance(stream, "asked")
                yield fetcher.client.requests
        for sha in sorted(shas) if (length or len(shas)) <= LONGEST_RANGE_WITH_PATHS else ():
            if not fetcher.position(stream := f"paths of {sha}"):
                with suppress(NotFoundError):
                    _add_paths(fetcher, sha)
                fetcher.advance(stream, "asked")
                yield fetcher.client.requests


def _add_range(fetcher: Fetcher, previous: str, last: str) -> list[str]:
    """Its commits along first parents, or none unless those lead from one end to the other."""
    items = listed(fetcher.client, f"{fetcher.path}/compare/{previous}...{last}", key="commits")
    by_sha = {sha: item for item in islice(items, MOST_COMMITS) if (sha := text_at(item, "sha"))}
    sha = next((sha for sha in by_sha if is_same_commit(sha, last)), None)
    line: dict[str, Any] = {}
    while sha in by_sha:
        line[sha] = by_sha.pop(sha)
        sha = text_at(line[sha], "parents", 0, "sha")
    if not is_same_commit(sha, previous):
        return []
    for position, (sha, item) in enumerate(reversed(line.items()), 1):
        message = text_at(item, "commit", "message")
        time, pr = time_at(item, "commit", "committer", "date"), trailer_pr(message, fetcher.name)
        fetcher.fetched.range_commits.append(
            (fetcher.project, previous, last, position, sha, time, first_line(message), pr)
        )
    return list(line)


def _add_paths(fetcher: Fetcher, sha: str) -> None:
    """None, if there are more than GitHub lists. A renamed file counts under both names."""
    files = list(listed(fetcher.client, f"{fetcher.path}/commits/{sha}", key="files"))
    names = {text_at(file, key) for file in files for key in ("filename", "previous_filename")}
    if len(files) < MOST_FILES:
        paths = CommitPaths(fetcher.project, sha, sorted(filter(None, names)))
        fetcher.fetched.facts.commit_paths.append(paths)


def _add_tags(fetcher: Fetcher) -> None:
    """With the first range that a sync lists."""
    if len({row[1:3] for row in fetcher.fetched.range_commits}) == 1:
        fetcher.fetched.facts.git_refs = [
            GitRef(fetcher.project, "tag", name, sha)
            for item in islice(listed(fetcher.client, f"{fetcher.path}/tags"), MOST_TAGS)
            if (name := text_at(item, "name")) and (sha := text_at(item, "commit", "sha"))
        ]
