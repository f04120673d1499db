"""The history that github-action-benchmark keeps: `window.BENCHMARK_DATA = {...}`.

Its benches get the ids and metrics that their tools' own files give.
"""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, islice
from math import gcd
from typing import Any

from ..batch import DEFAULT_NAME, PullRequest, Run
from ..builder import BadRow, Finding, Measurement, Outcome, fold_repetitions
from ..context.trailers import trailer_pr
from ..source.document import Document
from ..source.jsontext import key_lines, parse_value
from ..values.fields import first_line, number, string, text_at, time_at, value_at
from ..values.runners import runner_in
from . import custom_json, go, google_benchmark, jmh
from .shared.records import Record, measure_each, opens_with

_ASSIGNMENT = re.compile(r"\s*window\.BENCHMARK_DATA\s*=")
_REPOSITORY = re.compile(r"\w+://[^/]+/([^/]+/[^/]+)")
_PULL_REQUEST = re.compile(r"/pulls?/(\d{1,9})/commits/")

_NUMBER = r"\d{1,30}(?:\.\d{1,30})?(?:e[+-]?\d{1,3})?"
_PYTEST_STATISTICS = re.compile(
    rf"(?:stddev: ({_NUMBER}))?\|(?:mean: ({_NUMBER}) ([mun]?)sec\nrounds: (\d{{1,18}}))?"
)
_PER_SECOND = {"": 1, "m": 1e3, "u": 1e6, "n": 1e9}
_SAMPLES = re.compile(r"(\d{1,18}) samples")
_GO_PROCS = re.compile(r"^(\d+) procs", re.MULTILINE)
_JMH_THREADS = re.compile(r"^threads: (\d+)", re.MULTILINE)
_JULIA_COUNTS = re.compile(rf"^(memory|allocs)=({_NUMBER})$", re.MULTILINE)
_GOOGLE_AGGREGATE = re.compile(r"_(?:mean|median|stddev|cv|BigO|RMS)$")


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
        yield from _findings(text_at(entry, "tool"), records)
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


def _findings(tool: str | None, benches: list[Record]) -> Iterable[Outcome]:
    if tool == "go":
        return _fold_counts(list(_go_lines(benches)))
    if tool == "googlecpp":
        names = {text_at(bench, "name") for _, bench in benches}
        return fold_repetitions(measure_each(benches, partial(_google, names)))
    return measure_each(benches, partial(_measure, tool))


def _measure(tool: str | None, bench: Any) -> Iterator[Measurement]:
    extra = text_at(bench, "extra") or ""
    if tool == "pytest" and value_at(bench, "unit") == "iter/sec":
        yield _pytest(bench, extra)
        return
    found = custom_json.measure(bench)
    if samples := _SAMPLES.match(extra):
        found = found.but(samples=int(samples[1]))
    match tool:
        case "cargo" if found.unit_text == "ns/iter":
            yield found.but(metric="median_time")
        case "catch2":  # it prints the deviation in a unit of its own, which the action drops
            yield found.but(spread=None)
        case "customBiggerIsBetter" | "customSmallerIsBetter":
            yield found.but(higher_is_better=tool == "customBiggerIsBetter")
        case "jmh":
            name, _, params = found.test_id.removesuffix(" )").partition(" ( ")
            threads = _JMH_THREADS.search(extra)
            test = jmh.named_test(name, json.loads(params or "{}"), threads and threads[1])
            yield test.but(unit_text=found.unit_text, value=found.value, spread=found.spread)
        case "julia":
            yield found
            for name, count in _JULIA_COUNTS.findall(extra):
                yield Measurement(found.test_id, "B" if name == "memory" else name, float(count))
        case _:
            yield found


def _pytest(bench: Any, extra: str) -> Measurement:
    stated = _PYTEST_STATISTICS.match(f"{bench.get('range', '')}|{extra}")
    stddev, mean, prefix, rounds = stated.groups() if stated else [None] * 4
    return Measurement(
        bench["name"],
        "iter/sec",
        bench["value"],
        spread=float(stddev) if stddev else None,
        samples=int(rounds or 0),
        is_timed=True,
        mean_s=float(mean) / _PER_SECOND[prefix or ""] if mean else None,
    )


def _google(names: set[str | None], bench: Any) -> Iterator[Measurement]:
    """Aggregates are no tests, but a mean stands in for repetitions that were not reported."""
    name = string(bench["name"])
    stem = _GOOGLE_AGGREGATE.sub("", name)
    if stem == name or names.isdisjoint([f"{stem}_stddev", f"{stem}_BigO"]):
        yield google_benchmark.with_arguments(custom_json.measure(bench))
    elif stem not in names and name.endswith("_mean"):
        yield google_benchmark.with_arguments(custom_json.measure(bench).but(test_id=stem))


def _go_lines(benches: list[Record]) -> Iterator[list[Outcome]]:
    """A line of Go's output is one bench, often followed by a copy of each of its metrics."""
    whole = None
    for line, bench in benches:
        name, unit = text_at(bench, "name"), text_at(bench, "unit") or ""
        if not (whole and name == f"{whole} - {unit}"):
            whole = name if len(unit.split()) > 1 else None
            yield list(measure_each([(line, bench)], _measure_go))


def _measure_go(bench: Any) -> Iterator[Measurement]:
    unit = string(bench["unit"])
    name, _, package = string(bench["name"]).removesuffix(f" - {unit}").partition(" (")
    if procs := _GO_PROCS.search(text_at(bench, "extra") or ""):
        name += f"-{procs[1]}"
    for found in go.measure(name, f"{number(bench['value'])!r} {unit}"):
        yield go.in_package(found, package.removesuffix(")"))


def _fold_counts(lines: list[list[Outcome]]) -> Iterator[Outcome]:
    """`-count N` repeats every benchmark N times. Any other repeat is from another package."""
    by_test = groupby(lines, key=lambda line: getattr(value_at(line, 0), "test_id", None))
    sizes = [len(list(group)) for _, group in by_test]
    count = gcd(*sizes) if len(sizes) > 1 else 1
    for start in range(0, len(lines), count):
        outcomes = [found for line in lines[start : start + count] for found in line]
        yield from fold_repetitions(outcomes) if count > 1 else outcomes
