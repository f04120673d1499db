"""The history that github-action-benchmark keeps: `window.BENCHMARK_DATA = {...}`."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..batch import DEFAULT_NAME, PullRequest, Run
from ..builder import BadRow, Finding
from ..context.trailers import trailer_pr
from ..source.document import Document
from ..source.jsontext import key_lines, parse_value
from ..values.fields import first_line, text_at, time_at, value_at
from ..values.runners import runner_in
from .shared.action_benches import measure_benches
from .shared.records import opens_with

_ASSIGNMENT = re.compile(r"\s*window\.BENCHMARK_DATA\s*=")
_REPOSITORY = re.compile(r"\w+://[^/]+/([^/]+/[^/]+)")
_PULL_REQUEST = re.compile(r"/pulls?/(\d{1,9})/commits/")


def recognises(document: Document) -> bool:
    # With `external-data-json-path`, the action writes the same object as plain JSON.
    return opens_with(document, "{", "entries", "benches") or bool(_ASSIGNMENT.match(document.head))


def read(document: Document) -> Iterator[Finding]:
    text = document.text()
    assignment = _ASSIGNMENT.match(text)
    data = parse_value(document.source, text, assignment.end() if assignment else 0)
    suites = value_at(data, "entries")
    if not isinstance(suites, dict) or not all(isinstance(each, list) for each in suites.values()):
        raise document.error('has no "entries" object with a list of runs per suite')
    # A suite keeps its whole title where two would get the same runner.
    is_distinct = len(set(map(runner_in, suites))) == len(suites)
    entries = [(suite, entry) for suite in suites for entry in suites[suite]]
    if not (count := sum(len(_benches(entry)) for _, entry in entries)):
        document.warn("the history holds no results yet")
    lines = iter(key_lines(text, "value", count))
    pulls: dict[int, PullRequest] = {}
    for suite, entry in entries:
        benches = _benches(entry)
        records = list(zip(islice(lines, len(benches)), benches, strict=True))
        run = _run(document, entry, text_at(data, "repoUrl"))
        if not isinstance(value_at(entry, "benches"), list) or not run.commit_sha:
            problem = "the run has no commit id or no list of benches"
            yield BadRow(value_at(records, 0, 0), str(entry), problem)
            continue
        yield run._replace(runner=runner_in(suite) if is_distinct else suite)
        yield from measure_benches(text_at(entry, "tool"), records)
        if run.pr:
            title = first_line(text_at(entry, "commit", "message"))
            pulls[run.pr] = PullRequest(run.project or DEFAULT_NAME, run.pr, title)
    yield from pulls.values()


def _benches(entry: Any) -> list[Any]:
    benches = value_at(entry, "benches")
    return benches if isinstance(benches, list) else []


def _run(document: Document, entry: Any, repository_url: str | None) -> Run:
    commit = value_at(entry, "commit")
    commit_url = text_at(commit, "url") or ""
    repository = _REPOSITORY.match(repository_url or commit_url)
    run = Run(
        document.source,
        project=repository[1].removesuffix(".git") if repository else None,
        commit_sha=text_at(commit, "id"),
        run_at=time_at(entry, "date", warn=document.warn),
    )
    # For a pull request, the action records the PR's title and a time that is not the commit's.
    if pull := _PULL_REQUEST.search(commit_url):
        return run._replace(pr=int(pull[1]))
    return run._replace(
        committed_at=time_at(commit, "timestamp", warn=document.warn),
        # Only a push's payload has the tree. For any other event, such as a schedule, the action
        # asks the API about the commit, and records its author's date.
        is_author_date=value_at(commit, "tree_id") is None,
        commit_title=first_line(text_at(commit, "message")),
        trailer_pr=trailer_pr(text_at(commit, "message"), run.project),
    )
