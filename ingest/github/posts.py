"""The comments and issues that benchhouse writes, and finding them again.

Each starts with a hidden marker that names its topic. GitHub is thus the record of what was posted,
and a process that died before it could note a post makes no second one.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import quote

from .client import Client, ForbiddenError, GitHubError, GoneError, NotFoundError, Reply
from .items import author_of
from .listings import linked_pages, times_of

_MARKER_START = "<!-- benchhouse "


def is_post(item: Any) -> bool:
    return str(item.get("body")).startswith(_MARKER_START)


def require_token(client: Client) -> None:
    if not client.has_token:
        raise GitHubError("posting to GitHub needs a token; put one in GITHUB_TOKEN")


class Posts:
    """One token's posts in one repository."""

    def __init__(self, client: Client, repository: str) -> None:
        require_token(client)
        self._client = client
        self._issues = f"/repos/{quote(repository)}/issues"

    def put_comment(self, number: int, topic: str, text: str, *, may_create: bool = True) -> None:
        """Comment on an issue or a pull request, or edit the comment that has this topic."""
        body = _marked(topic, text)
        pages = linked_pages(self._client, f"{self._issues}/{number}/comments", {})
        comment = self._own((item for page in pages for item in page.items), topic)
        if comment is None and may_create:
            self._client.post(f"{self._issues}/{number}/comments", {"body": body})
        elif comment and comment["body"].strip() != body.strip():
            self._client.patch(f"{self._issues}/comments/{comment['id']}", {"body": body})

    def find_issue(self, topic: str, created_after: datetime) -> int | None:
        """The listing is read, as GitHub's search lags behind what was just written."""
        query = {"state": "all", "sort": "created", "direction": "desc"}
        for page in linked_pages(self._client, self._issues, query):
            if issue := self._own(page.items, topic):
                return int(issue["number"])
            if any(time < created_after for time in times_of(page.items, "created_at")):
                break
        return None

    def open_issue(self, topic: str, title: str, text: str, labels: Iterable[str]) -> int:
        fields = {"title": title, "body": _marked(topic, text), "labels": list(labels)}
        return _number_in(self._client.post(self._issues, fields))

    def edit_issue(
        self, number: int, topic: str, title: str, text: str, state: Mapping[str, str]
    ) -> None:
        fields = {"title": title, "body": _marked(topic, text), **state}
        with suppress(GoneError):  # someone has deleted it, and that stands
            self._client.patch(f"{self._issues}/{number}", fields)

    def _own(self, items: Iterable[Any], topic: str) -> dict[str, Any] | None:
        """Anyone can write a marker, so the author must be an app or the token's owner."""
        for item in items:
            if isinstance(item, dict) and str(item.get("body")).startswith(_marker(topic)):
                author = author_of(item)
                if author.endswith("[bot]") or author == self._login:
                    return item
        return None

    @cached_property
    def _login(self) -> str | None:
        try:
            user = self._client.get("/user").json()
        except (ForbiddenError, NotFoundError):  # a workflow's token, or an app's, is no user's
            return None
        return user.get("login") if isinstance(user, dict) else None


def _marker(topic: str) -> str:
    # Two hyphens could end the HTML comment.
    return f"{_MARKER_START}{quote(topic, safe=' /').replace('--', '-%2D')} -->"


def _marked(topic: str, text: str) -> str:
    return f"{_marker(topic)}\n{text}"


def _number_in(reply: Reply) -> int:
    issue = reply.json()
    if not isinstance(issue, dict) or not isinstance(issue.get("number"), int):
        raise GitHubError("the server did not answer with an issue; check GITHUB_API_URL")
    return int(issue["number"])
