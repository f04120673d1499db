"""GitHub comments as JSON: pages of the REST API, JSON Lines, or `gh pr view --json comments`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from ..batch import DEFAULT_NAME, PullRequest, Run
from ..bots.comments import checked_body, comment_findings
from ..bots.drci import DrCi, drci_report, is_drci
from ..bots.tables import has_table
from ..builder import BadRow, Finding
from ..source.document import Document
from ..source.jsontext import parse_values
from ..values.fields import pr_number_at, text_at, time_at, value_at

_BODY_KEY = re.compile(r'"body"\s*:')
_COMMENT_KEY = re.compile(
    r'"(?:issue_url|author_?[aA]ssociation|(?:cre|upd)ated_?[aA]t)"\s*:|"comments"\s*:\s*\['
    r"|#issuecomment-"
)
_PULL_URL = re.compile(r"/([\w.-]{1,100}/[\w.-]{1,100})/(?:issues|pulls?)/(\d{1,9})\b")
_TIME_KEYS = ("updated_at", "updatedAt", "created_at", "createdAt")


# A comment with the run that it would be: its source, its pull request and its time.
_Comment = tuple[Run, str]


def recognises(document: Document) -> bool:
    head = document.head
    is_json = head.lstrip().startswith(("[", "{"))
    return is_json and bool(_BODY_KEY.search(head) and _COMMENT_KEY.search(head))


def read(document: Document) -> Iterator[Finding]:
    threads: dict[tuple[str | None, int | None], list[_Comment]] = defaultdict(list)
    values = list(parse_values(document.source, document.text()))
    for number, (record, run) in enumerate(_records(values, Run(document.source)), start=1):
        if isinstance(value_at(record, "comments"), list):
            if run.pr and (title := text_at(record, "title")):
                yield PullRequest(run.project or DEFAULT_NAME, run.pr, title)
        elif not isinstance(record, dict) or "body" not in record:
            yield BadRow(None, str(record), f"item {number} is not a comment: it has no body")
        else:
            source = f"{document.source}#comment-{record.get('id') or number}"
            body = checked_body(source, text_at(record, "body") or "")
            if has_table(body) or is_drci(body):
                run_at = next(filter(None, (time_at(record, key) for key in _TIME_KEYS)), None)
                comment = run._replace(source=source, run_at=run_at), body
                threads[run.project, run.pr].append(comment)
    if not threads:
        document.warn("no comment holds a benchmark table or is from Dr. CI")
    for comments in threads.values():
        yield from _read_thread(document, comments)


def _records(node: Any, run: Run) -> Iterator[tuple[Any, Run]]:
    """Each comment or pull request, however pages nest them, with the PR that it belongs to."""
    if isinstance(node, list):
        for child in node:
            yield from _records(child, run)
        return
    urls = (text_at(node, key) or "" for key in ("issue_url", "html_url", "url"))
    if link := next(filter(None, map(_PULL_URL.search, urls)), None):
        run = run._replace(project=link[1], pr=int(link[2]))
    elif number := pr_number_at(node, "number"):
        run = run._replace(pr=number)
    yield node, run
    if isinstance(value_at(node, "comments"), list):
        yield from _records(node["comments"], run)


def _read_thread(document: Document, comments: list[_Comment]) -> Iterator[Finding]:
    """Reads one pull request's comments, each table with the commits that Dr. CI names."""
    reports = [(run, drci) for run, body in comments if (drci := drci_report(body))]
    for run, body in comments:
        # Dr. CI edits its comment on each push, and joined dumps may hold several versions.
        _, drci = min(reports, key=lambda each: _distance(each[0], run), default=(run, DrCi()))
        run = run._replace(pr=run.pr or drci.pr or document.hints.pr)
        yield from comment_findings(document, body, run, drci_report(body) or drci)


def _distance(one: Run, other: Run) -> timedelta:
    return abs(one.run_at - other.run_at) if one.run_at and other.run_at else timedelta.max
