"""The API's comments and pull requests, checked and cut down to what is stored."""

import hashlib
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from ..batch import PullRequest
from ..context.stacks import is_stack_bottom

# What the functions below raise for an item that lacks the documented structure.
MALFORMED = (AttributeError, LookupError, TypeError, ValueError)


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
    body = _text(item.get("body") or "")
    return Comment(
        project=project,
        pr=number,
        comment_id=comment_id,
        author=author_of(item),
        url=_text(item.get("html_url") or f"{project}#{number}, comment {comment_id}"),
        updated_at=utc_time(item["updated_at"]),
        body=body,
        body_digest=hashlib.sha256(body.encode()).hexdigest()[:32],
    )


def author_of(item: Any) -> str:
    """Empty for a deleted account."""
    return _text((item.get("user") or {}).get("login") or "")


def as_pull_request(item: Any, project: str, default_branch: str) -> PullRequest:
    merged_at = utc_time(item["merged_at"]) if item.get("merged_at") else None
    unmerged: Literal["open", "closed"] = "open" if item["state"] == "open" else "closed"
    base = _text((item.get("base") or {}).get("ref") or default_branch)
    # Renaming master to main retargets open pull requests only.
    is_on_main = base == default_branch or (base, default_branch) == ("master", "main")
    return PullRequest(
        project=project,
        pr=_key(item["number"], bits=31),
        title=_text(item.get("title") or "") or None,
        state="merged" if merged_at else unmerged,
        merged_at=merged_at,
        # Until the merge, this field names a trial merge that is on no branch.
        merge_sha=(_text(item.get("merge_commit_sha") or "") or None) if merged_at else None,
        # NULL for the default branch, so that any name tells the analysis "off main".
        base_branch=None if is_on_main else base,
        updated_at=utc_time(item["updated_at"]) if item.get("updated_at") else None,
        base_sha=None if is_on_main else _text((item.get("base") or {}).get("sha") or "") or None,
        is_stack_bottom=is_stack_bottom(_text(item.get("body") or "")),
    )


def utc_time(text: str) -> datetime:
    """The time in UTC and without a zone, as the warehouse keeps it."""
    time = datetime.fromisoformat(text)
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


def _key(value: str | int, bits: int) -> int:
    if not 0 < int(value) < 2**bits:
        raise ValueError(f"{value} is out of range")
    return int(value)


def _text(text: str) -> str:
    """JSON can carry half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
