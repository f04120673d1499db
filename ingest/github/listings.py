"""Paging through a repository's listings while people are changing them.

Each page comes with a position: text from which a later call carries on, missing nothing.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from .client import ATTEMPTS, Client, GitHubError, PassingError
from .items import utc_time

# A page that the server cannot produce in time is asked for in the next size. Each size divides
# the one before, so that a smaller page starts where the larger would have.
PAGE_SIZES = (100, 25, 5, 1)
# An item can appear in a listing a little after later ones do.
OVERLAP = timedelta(minutes=1)
TICK = timedelta(seconds=1)  # the resolution of GitHub's times


Pages = Iterator[tuple[list[Any], str | None]]  # the items of each, and the position after it


class LinkedPage(NamedTuple):
    items: list[Any]
    is_last: bool
    size: int  # that was asked for
    end: int  # the number of items up to the end of this page


def comment_pages(client: Client, path: str, position: str | None) -> Pages:
    """The comments written or edited since `position`, oldest first.

    An edit moves a comment to the end and pulls the later ones forward, so following page numbers
    would skip one. Each request starts from the last time seen instead, and `Link` is followed
    only when a whole page shares that time, or shows that the server did not sort or filter it.
    """
    newest = utc_time(position) if position else None
    since = newest - OVERLAP if newest else None
    is_as_asked, size = True, PAGE_SIZES[0]
    while True:
        query = {"sort": "updated", "direction": "asc"}
        if since:
            query["since"] = _written(since)
        for page in linked_pages(client, f"{path}/issues/comments", query, size=size):
            times, size = times_of(page.items, "updated_at"), page.size
            newest = max(filter(None, [newest, *times]), default=None)
            yield page.items, _written(newest) if newest else None
            if page.is_last:
                return
            is_as_asked &= times == sorted(times) and not (since and times and times[0] < since)
            # The next request repeats this page's last item, so it must have had an earlier one.
            if is_as_asked and times and times[-1] - TICK > max(times[0], since or times[0]):
                since = times[-1] - TICK
                break


def pull_pages(client: Client, path: str, position: str | None) -> Pages:
    """The pull requests changed since `position`, newest first, as this listing has no `since`."""
    query = {"state": "all", "sort": "updated", "direction": "desc"}
    return newest_first_pages(client, f"{path}/pulls", position, query)


def newest_first_pages(
    client: Client,
    path: str,
    position: str | None,
    query: Mapping[str, str] | None = None,
    *,
    key: str | None = None,
    time_field: str = "updated_at",
    overlap: timedelta = OVERLAP,
    is_exhausted: Callable[[list[Any]], bool] = lambda items: False,
) -> Pages:
    """The pages back to `position`, or to one after which nothing is worth having.

    A change moves an item to the front, where the next pass finds it, and pushes the others back.
    So page numbers may repeat one but skip none, and an interrupted pass resumes by number.
    A position has the next `page`, and the latest change that this pass has seen (`newest`) and
    that the last whole one saw (`done_to`).
    """
    state = json.loads(position or '{"page": 1, "done_to": null, "newest": null}')
    while True:
        start = (state["page"] - 1) * PAGE_SIZES[0]
        cutoff = utc_time(state["done_to"]) - overlap if state["done_to"] else None
        for page in linked_pages(client, path, query, key=key, start=start):
            times = times_of(page.items, time_field)
            if page.end == page.size and times:
                state["newest"] = _written(max(times))
            state["page"] = page.end // PAGE_SIZES[0] + 1
            is_past = bool(cutoff and times and times[-1] < cutoff)
            if is_done := page.is_last or is_past or is_exhausted(page.items):
                state = {"page": 1, "done_to": state["newest"], "newest": None}
            yield page.items, json.dumps(state)
            if is_done:
                break
        if start == 0:  # otherwise the front has moved on since this pass began
            return


def listed(client: Client, path: str, key: str | None = None) -> Iterator[Any]:
    return (item for page in linked_pages(client, path, key=key) for item in page.items)


def linked_pages(
    client: Client,
    path: str,
    query: Mapping[str, str] | None = None,
    *,
    key: str | None = None,
    start: int = 0,
    size: int = PAGE_SIZES[0],
) -> Iterator[LinkedPage]:
    """The pages from item number `start` on. `key` names the list, if a reply wraps it."""
    link, followed = None, set()
    while True:
        numbered = {**(query or {}), "per_page": str(size), "page": str(start // size + 1)}
        can_shrink = size > PAGE_SIZES[-1]
        attempts = 2 if can_shrink else ATTEMPTS
        try:
            reply = client.get(link or path, None if link else numbered, attempts=attempts)
        except PassingError:
            if not can_shrink:
                raise
            link, size = None, PAGE_SIZES[PAGE_SIZES.index(size) + 1]
            continue
        body, link = reply.json(), reply.next_url
        items = body.get(key) if key and isinstance(body, dict) else body
        if not isinstance(items, list) or link in followed:
            raise GitHubError(f"{path} did not answer with a listing; check GITHUB_API_URL")
        start += size
        yield LinkedPage(items, link is None, size, start)
        if link is None:
            return
        followed.add(link)


def times_of(items: list[Any], field: str) -> list[datetime]:
    times = []
    for item in items:
        with suppress(LookupError, TypeError, ValueError):  # the caller rejects such an item
            times.append(utc_time(item[field]))
    return times


def _written(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%SZ}"
