"""Paging through a repository's comments and pull requests while people are changing them.

Each page comes with a position: text from which a later call carries on, missing nothing.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from benchhouse.ingest.github.client import Client, GitHubError
from benchhouse.ingest.github.items import utc_time

PAGE_SIZE = 100
# An item can appear in a listing a little after later ones do.
OVERLAP = timedelta(minutes=1)
TICK = timedelta(seconds=1)  # the resolution of GitHub's times


class Page(NamedTuple):
    items: list[Any]
    position: str | None


def comment_pages(client: Client, path: str, position: str | None) -> Iterator[Page]:
    """The comments written or edited since `position`, oldest first.

    An edit moves a comment to the end and pulls the later ones forward, so following page numbers
    would skip one. Each request starts from the last time seen instead, and `Link` is followed
    only when a whole page shares that time.
    """
    newest = utc_time(position) if position else None
    since = newest - OVERLAP if newest else None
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
            if times and (since is None or max(times) - TICK > since):
                since = max(times) - TICK
                break


def pull_pages(client: Client, path: str, position: str | None) -> Iterator[Page]:
    """The pull requests changed since `position`, newest first, as this listing has no `since`.

    A change moves a pull request to the front, where the next pass finds it, and pushes the others
    back. So page numbers may repeat one but skip none, and an interrupted pass resumes by number.
    """
    state = json.loads(position) if position else {"page": 1, "done_to": None, "newest": None}
    first_page, done_to, newest = state["page"], state["done_to"], state["newest"]
    query = {"state": "all", "sort": "updated", "direction": "desc", "page": first_page}
    pages = _linked_pages(client, f"{path}/pulls", query)
    for number, (items, is_last) in enumerate(pages, first_page):
        times = _update_times(items)
        if number == 1 and times:
            newest = _written(max(times))
        if is_last or (done_to and times and min(times) < utc_time(done_to) - OVERLAP):
            position = json.dumps({"page": 1, "done_to": newest, "newest": newest})
            yield Page(items, position)
            break
        yield Page(items, json.dumps({"page": number + 1, "done_to": done_to, "newest": newest}))
    if first_page > 1:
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
