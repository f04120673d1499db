"""The API's comments and pull requests, checked and cut down to what is stored."""

import hashlib
import re
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from ..batch import PullRequest
from ..values.fields import text_at

# The list that ghstack puts in a pull request's description. An arrow marks this one.
_STACK = re.compile(
    r"^Stack from .*ghstack.*oldest at bottom.*\n\s*((?:[*-] .*#\d+.*(?:\n|\Z))+)", re.MULTILINE
)


class Comment(NamedTuple):
    """One version of a comment: a row of `store.comments`."""

    project: str
    pr: int
    comment_id: int
    author: str
    url: str
    updated_at: datetime
    body: str
    body_digest: str
    drci_digest: str | None = None


def as_comment(item: Any, project: str) -> Comment:
    number = _key(item["issue_url"].rpartition("/")[2], bits=31)
    comment_id = _key(item["id"], bits=63)
    body = _text(item, "body")
    return Comment(
        project=project,
        pr=number,
        comment_id=comment_id,
        author=author_of(item),
        url=_text(item, "html_url") or f"{project}#{number}, comment {comment_id}",
        updated_at=utc_time(item["updated_at"]),
        body=body,
        body_digest=hashlib.sha256(body.encode()).hexdigest()[:32],
    )


def author_of(item: Any) -> str:
    """Empty for a deleted account."""
    return _text(item, "user", "login")


def as_pull_request(item: Any, project: str, default_branch: str) -> PullRequest:
    merged_at = utc_time(item["merged_at"]) if item.get("merged_at") else None
    unmerged: Literal["open", "closed"] = "open" if item["state"] == "open" else "closed"
    base = _text(item, "base", "ref") or default_branch
    # Renaming master to main retargets open pull requests only.
    is_on_main = base == default_branch or (base, default_branch) == ("master", "main")
    return PullRequest(
        project=project,
        pr=_key(item["number"], bits=31),
        title=_text(item, "title") or None,
        state="merged" if merged_at else unmerged,
        merged_at=merged_at,
        # Until the merge, this field names a trial merge that is on no branch.
        merge_sha=(_text(item, "merge_commit_sha") or None) if merged_at else None,
        # NULL for the default branch, so that any name tells the analysis "off main".
        base_branch=None if is_on_main else base,
        updated_at=utc_time(item["updated_at"]) if item.get("updated_at") else None,
        base_sha=None if is_on_main else _text(item, "base", "sha") or None,
        is_stack_bottom=is_stack_bottom(_text(item, "body")),
    )


def is_stack_bottom(description: str) -> bool | None:
    """Whether the pull request sits directly on main; None if it lists no stack."""
    stack = _STACK.search(description)
    return "->" in stack[1].strip().rpartition("\n")[2] if stack and "->" in stack[1] else None


def utc_time(text: str) -> datetime:
    """The time in UTC and without a zone, as the warehouse keeps it."""
    time = datetime.fromisoformat(text)
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


def _key(value: str | int, bits: int) -> int:
    if not 0 < int(value) < 2**bits:
        raise ValueError(f"{value} is out of range")
    return int(value)


def _text(item: Any, *path: str) -> str:
    """JSON can carry half of a surrogate pair, which UTF-8 cannot."""
    return (text_at(item, *path) or "").encode(errors="replace").decode()
