"""Paging through a repository's comments and pull requests while people are changing them.

Each page comes with a position: text from which a later call carries on, missing nothing.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from .client import Client, GitHubError
from .items import utc_time

PAGE_SIZE = 100
# An item can appear in a listing a little after later ones do.
OVERLAP = timedelta(minutes=1)
TICK = timedelta(seconds=1)  # the resolution of GitHub's times


class Page(NamedTuple):
    items: list[Any]
    position: str | None


class _Pass(NamedTuple):
    """How far a pass over the pull requests has got."""

    page: int = 1
    done_to: str | None = None  # the latest change that the last whole pass saw
    newest: str | None = None  # the latest change that this one has seen


def comment_pages(client: Client, path: str, position: str | None) -> Iterator[Page]:
    """The comments written or edited since `position`, oldest first.

    An edit moves a comment to the end and pulls the later ones forward, so following page numbers
    would skip one. Each request starts from the last time seen instead, and `Link` is followed
    only when a whole page shares that time, or shows that the server did not sort or filter it.
    """
    newest = utc_time(position) if position else None
    since = newest - OVERLAP if newest else None
    is_as_asked = True
    while True:
        query = {"sort": "updated", "direction": "asc"}
        if since:
            query["since"] = _written(since)
        for items, is_last in _linked_pages(client, f"{path}/issues/comments", query):
            times = _update_times(items)
            newest = max(filter(None, [newest, *times]), default=None)
            yield Page(items, _written(newest) if newest else None)
            if is_last:
                return
            is_as_asked &= times == sorted(times) and not (since and times and times[0] < since)
            if is_as_asked and times and (since is None or times[-1] - TICK > since):
                since = times[-1] - TICK
                break


def pull_pages(client: Client, path: str, position: str | None) -> Iterator[Page]:
    """The pull requests changed since `position`, newest first, as this listing has no `since`.

    A change moves a pull request to the front, where the next pass finds it, and pushes the others
    back. So page numbers may repeat one but skip none, and an interrupted pass resumes by number.
    """
    start = _Pass(**json.loads(position)) if position else _Pass()
    cutoff = utc_time(start.done_to) - OVERLAP if start.done_to else None
    query = {"state": "all", "sort": "updated", "direction": "desc", "page": str(start.page)}
    state = start
    for items, is_last in _linked_pages(client, f"{path}/pulls", query):
        times = _update_times(items)
        if state.page == 1 and times:
            state = state._replace(newest=_written(max(times)))
        is_done = is_last or bool(cutoff and times and min(times) < cutoff)
        state = _Pass(done_to=state.newest) if is_done else state._replace(page=state.page + 1)
        position = json.dumps(state._asdict())
        yield Page(items, position)
        if is_done:
            break
    if start.page > 1:  # the front has moved on since this pass began
        yield from pull_pages(client, path, position)


def _linked_pages(
    client: Client, path: str, query: Mapping[str, str | int]
) -> Iterator[tuple[list[Any], bool]]:
    """Each page's items, and whether it is the last."""
    reply = client.get(path, {**query, "per_page": PAGE_SIZE})
    followed = set()
    while True:
        items = reply.json()
        if not isinstance(items, list) or reply.next_url in followed:
            raise GitHubError(f"{path} did not answer with a listing; check GITHUB_API_URL")
        yield items, reply.next_url is None
        if reply.next_url is None:
            return
        followed.add(reply.next_url)
        reply = client.get(reply.next_url)


def _update_times(items: list[Any]) -> list[datetime]:
    times = []
    for item in items:
        with suppress(LookupError, TypeError, ValueError):  # the caller rejects such an item
            times.append(utc_time(item["updated_at"]))
    return times


def _written(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%SZ}"
