"""GitHub comments as JSON: pages of the REST API, JSON Lines, or `gh pr view --json comments`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from ..batch import DEFAULT_NAME, Batch, PullRequest
from ..bots.comments import add_tables, checked_body
from ..bots.drci import DrCi, is_drci, read_drci
from ..bots.tables import has_table
from ..builder import BatchBuilder
from ..errors import InputError
from ..hints import NO_PULL_REQUEST, Hints
from ..source.document import Document
from ..source.jsontext import parse_values
from ..values.fields import pr_number_at, text_at, time_at

_BODY_KEY = re.compile(r'"body"\s*:')
_COMMENT_KEY = re.compile(
    r'"(?:issue_url|author_?[aA]ssociation|(?:cre|upd)ated_?[aA]t)"\s*:|"comments"\s*:\s*\['
    r"|#issuecomment-"
)
_PULL_URL = re.compile(r"/([\w.-]{1,100}/[\w.-]{1,100})/(?:issues|pulls?)/(\d{1,9})\b")


class _Pull(NamedTuple):
    project: str | None = None
    pr: int | None = None


class _Comment(NamedTuple):
    source: str
    body: str
    updated_at: datetime | None


def recognises(document: Document) -> bool:
    head = document.head
    is_json = head.lstrip().startswith(("[", "{"))
    return is_json and bool(_BODY_KEY.search(head) and _COMMENT_KEY.search(head))


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    threads: dict[_Pull, list[_Comment]] = defaultdict(list)
    loose = BatchBuilder(document.source)
    titles: list[PullRequest] = []
    values = list(parse_values(document.source, document.text()))
    for number, (record, pull) in enumerate(_records(values, _Pull()), start=1):
        if isinstance(record, dict) and isinstance(record.get("comments"), list):
            if pull.pr and (title := text_at(record, "title")):
                titles.append(PullRequest(pull.project or DEFAULT_NAME, pull.pr, title))
        elif not isinstance(record, dict) or "body" not in record:
            loose.reject(None, str(record), f"item {number} is not a comment: it has no body")
        elif comment := _bot_comment(document.source, record, number):
            threads[pull].append(comment)
    if not threads:
        loose.warn("no comment holds a benchmark table or is from Dr. CI")
    first_key = 0
    for pull, comments in threads.items():
        for batch in _read_thread(pull, comments, hints, first_key):
            first_key = max(batch.runs, default=first_key) + 1
            yield batch
    summary = loose.build()
    summary.pull_requests = titles
    yield summary


def _records(node: Any, pull: _Pull) -> Iterator[tuple[Any, _Pull]]:
    """Each comment or pull request, however pages nest them, with the PR that it belongs to."""
    if isinstance(node, list):
        for child in node:
            yield from _records(child, pull)
        return
    urls = (text_at(node, key) or "" for key in ("issue_url", "html_url", "url"))
    if link := next(filter(None, map(_PULL_URL.search, urls)), None):
        pull = _Pull(link[1], int(link[2]))
    elif number := pr_number_at(node, "number"):
        pull = _Pull(pull.project, number)
    yield node, pull
    if isinstance(node, dict) and isinstance(node.get("comments"), list):
        yield from _records(node["comments"], pull)


def _bot_comment(file_source: str, record: dict[str, Any], number: int) -> _Comment | None:
    source = f"{file_source}#comment-{record.get('id') or number}"
    body = checked_body(source, text_at(record, "body") or "")
    if not (has_table(body) or is_drci(body)):
        return None
    times = (time_at(record, key) for key in ("updated_at", "updatedAt", "created_at", "createdAt"))
    return _Comment(source, body, next(filter(None, times), None))


def _read_thread(
    pull: _Pull, comments: list[_Comment], hints: Hints, first_key: int
) -> Iterator[Batch]:
    """Reads one pull request's comments, each table with the commits that Dr. CI names."""
    reports = [
        (comment, drci)
        for comment in comments
        if is_drci(comment.body) and (drci := read_drci(comment.body))
    ]
    for comment in comments:
        drci = _nearest(reports, comment)
        project, pr = pull.project or drci.project, pull.pr or drci.pr or hints.pr
        if pr is None and drci.failures:
            raise InputError(comment.source, NO_PULL_REQUEST)
        builder = BatchBuilder(comment.source, first_key)
        add_tables(
            builder, comment.body, project=project, pr=pr, drci=drci, run_at=comment.updated_at
        )
        batch = builder.build()
        if pr and is_drci(comment.body):
            batch.ci_failures = drci.ci_failures(project or DEFAULT_NAME, pr)
        first_key = max(batch.runs, default=first_key) + 1
        yield batch


def _nearest(reports: list[tuple[_Comment, DrCi]], comment: _Comment) -> DrCi:
    """Dr. CI edits its comment on each push, and joined dumps may hold several versions."""

    def distance(report: tuple[_Comment, DrCi]) -> timedelta:
        one, other = report[0].updated_at, comment.updated_at
        return abs(one - other) if one and other else timedelta.max

    return min(reports, key=distance)[1] if reports else DrCi()
