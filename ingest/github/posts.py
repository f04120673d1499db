"""The comments and issues that benchhouse writes, and finding them again.

Each starts with a hidden marker that names its topic. GitHub is thus the record of what was posted,
and a process that died before it could note a post makes no second one.
"""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import quote

from ..values.fields import pr_number_at, text_at
from .client import Client, GitHubError
from .items import author_of
from .listings import linked_pages, listed, times_of

_MARKER_START = "<!-- benchhouse "


def is_post(item: Any) -> bool:
    return str(item.get("body")).startswith(_MARKER_START)


def require_token(client: Client) -> None:
    if not client.token:
        raise GitHubError("posting to GitHub needs a token; put one in GITHUB_TOKEN")


class Posts:
    """One token's posts in one repository."""

    def __init__(self, client: Client, repository: str) -> None:
        require_token(client)
        self._client = client
        self._issues = f"/repos/{quote(repository)}/issues"

    def put_comment(self, number: int, topic: str, text: str, *, may_create: bool = True) -> None:
        """Comment on an issue or a pull request, or edit the comment that has this topic."""
        body = _marker(topic) + text
        comment = self._own(listed(self._client, f"{self._issues}/{number}/comments"), topic)
        if comment is None and may_create:
            self._client.write("POST", f"{self._issues}/{number}/comments", {"body": body})
        elif comment and comment["body"].strip() != body.strip():
            self._client.write("PATCH", f"{self._issues}/comments/{comment['id']}", {"body": body})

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
        fields = {"title": title, "body": _marker(topic) + text, "labels": list(labels)}
        issue = self._client.write("POST", self._issues, fields).json()
        if number := pr_number_at(issue, "number"):
            return number
        raise GitHubError("the server did not answer with an issue; check GITHUB_API_URL")

    def edit_issue(
        self, number: int, topic: str, title: str, text: str, state: Mapping[str, str]
    ) -> None:
        fields = {"title": title, "body": _marker(topic) + text, **state}
        try:
            self._client.write("PATCH", f"{self._issues}/{number}", fields)
        except GitHubError as error:
            if error.status != 410:  # someone has deleted it, and that stands
                raise

    def _own(self, items: Iterable[Any], topic: str) -> dict[str, Any] | None:
        """Anyone can write a marker, so the author must be an app or the token's owner."""
        for item in items:
            if isinstance(item, dict) and str(item.get("body")).startswith(_marker(topic).strip()):
                author = author_of(item)
                if author.endswith("[bot]") or author == self._login:
                    return item
        return None

    @cached_property
    def _login(self) -> str | None:
        try:
            return text_at(self._client.get("/user").json(), "login")
        except GitHubError as error:
            if error.status not in (403, 404):  # a workflow's token, or an app's, is no user's
                raise
            return None


def _marker(topic: str) -> str:
    # Two hyphens could end the HTML comment.
    return f"{_MARKER_START}{quote(topic, safe=' /').replace('--', '-%2D')} -->\n"
