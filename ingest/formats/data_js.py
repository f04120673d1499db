"""The history that github-action-benchmark keeps: `window.BENCHMARK_DATA = {...}`."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from ..batch import DEFAULT_NAME, Batch, PullRequest
from ..builder import BatchBuilder
from ..context.trailers import trailer_pr
from ..errors import InputError
from ..hints import Hints
from ..source.document import Document
from ..source.jsontext import key_lines, parse_value
from ..values.fields import first_line, text_at, time_at, value_at
from ..values.runners import runner_in
from .shared.action_benches import add_benches

_ASSIGNMENT = re.compile(r"\s*window\.BENCHMARK_DATA\s*=")
_REPOSITORY = re.compile(r"\w+://[^/]+/([^/]+/[^/]+)")
_PULL_REQUEST = re.compile(r"/pulls?/(\d{1,9})/commits/")


def recognises(document: Document) -> bool:
    head = document.head
    # With `external-data-json-path`, the action writes the same object as plain JSON.
    is_plain = head.lstrip().startswith("{") and '"entries"' in head and '"benches"' in head
    return is_plain or bool(_ASSIGNMENT.match(head))


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    text = document.text()
    assignment = _ASSIGNMENT.match(text)
    data = parse_value(document.source, text, assignment.end() if assignment else 0)
    suites = value_at(data, "entries")
    if not isinstance(suites, dict) or not all(isinstance(each, list) for each in suites.values()):
        raise InputError(document.source, 'has no "entries" object with a list of runs per suite')
    runners = _runners(list(suites))
    entries = [(runners[suite], entry) for suite in suites for entry in suites[suite]]
    lines = iter(key_lines(text, "value", sum(len(_benches(entry)) for _, entry in entries)))
    builder = BatchBuilder(document.source)
    pulls: dict[int, PullRequest] = {}
    for runner, entry in entries:
        benches = _benches(entry)
        bench_lines = list(islice(lines, len(benches)))
        fields = _run_fields(entry, text_at(data, "repoUrl"), builder.warn)
        if not isinstance(value_at(entry, "benches"), list) or not fields["commit_sha"]:
            line = bench_lines[0] if benches else None
            builder.reject(line, str(entry), "the run has no commit id or no list of benches")
            continue
        run = builder.add_run(runner=runner, **fields)
        records = list(zip(bench_lines, benches, strict=True))
        add_benches(builder, run, text_at(entry, "tool"), records, hints)
        if pr := fields.get("pr"):
            pulls[pr] = PullRequest(fields["project"] or DEFAULT_NAME, pr, _message_title(entry))
    if not any(_benches(entry) for _, entry in entries):
        builder.warn("the history holds no results yet")
    batch = builder.build()
    batch.pull_requests = list(pulls.values())
    yield batch


def _runners(suites: list[str]) -> dict[str, str | None]:
    """Each suite's runner, or its whole title where two suites would get the same one."""
    runners = {suite: runner_in(suite) for suite in suites}
    is_distinct = len(set(runners.values())) == len(suites)
    return runners if is_distinct else {suite: suite for suite in suites}


def _benches(entry: Any) -> list[Any]:
    benches = value_at(entry, "benches")
    return benches if isinstance(benches, list) else []


def _run_fields(
    entry: Any, repository_url: str | None, warn: Callable[[str], None]
) -> dict[str, Any]:
    commit_url = text_at(entry, "commit", "url") or ""
    repository = _REPOSITORY.match(repository_url or commit_url)
    project = repository[1].removesuffix(".git") if repository else None
    fields = {
        "project": project,
        "commit_sha": text_at(entry, "commit", "id"),
        "run_at": time_at(entry, "date", warn=warn),
    }
    # For a pull request, the action records the PR's title and a time that is not the commit's.
    if pull := _PULL_REQUEST.search(commit_url):
        return {**fields, "pr": int(pull[1])}
    return {
        **fields,
        "committed_at": time_at(entry, "commit", "timestamp", warn=warn),
        # Only a push's payload has the tree. For any other event, such as a schedule, the action
        # asks the API about the commit, and records its author's date.
        "is_author_date": value_at(entry, "commit", "tree_id") is None,
        "commit_title": _message_title(entry),
        "trailer_pr": trailer_pr(text_at(entry, "commit", "message"), project),
    }


def _message_title(entry: Any) -> str | None:
    return first_line(text_at(entry, "commit", "message"))
