"""The text of `cargo bench`, from Rust's own harness or criterion, alone or inside a CI log."""

import re
from collections.abc import Iterator

from ..batch import Run
from ..builder import BadRow, Finding, Measurement
from ..source.document import Document, Lines
from ..values.numbers import parse_number
from ..values.units import convert, normalise

_SIGNATURE = re.compile(
    r"bench: ++[\d,.]++ \S++ \(\+/-|time:[ \t]++\[[\d.]++ ?[^\s%\]]++ \d|: Warming up for \d"
)

_RUNNING = re.compile(r"Running .*?deps[/\\]([\w-]{1,200})-[0-9a-f]{16}\b.*")
_HARNESS_START = re.compile(r"running \d+ tests?")
_BENCH = re.compile(
    r"bench:\s*+(?P<value>\S++)\s++(?P<unit>\S++)\s++\(\+/-\s*+(?P<range>[^\s)]++)\)"
    r"(?:\s*+=\s*+(?P<rate>\S++)\s++(?P<rate_unit>\S++))?"
)

_ESTIMATE = re.compile(r"(time|thrpt):\s*+\[")
_QUANTITY = r"\s*+([\d.]++)\s*+([^\s\]]++)"
_INTERVAL = re.compile(rf"{_QUANTITY * 3}\s*+\]")
_STAGE = re.compile(r": (?:Warming up for|Collecting (\d{1,9}) samples|Analyzing)")


def recognises(document: Document) -> bool:
    return bool(_SIGNATURE.search(document.searched_text))


def read(document: Document) -> Iterator[Finding]:
    yield Run(document.source)
    for crate, section in _executables(document.log_lines()):
        yield from _harness_findings(crate, section)
        yield from _criterion_findings(section)


def _executables(lines: Lines) -> Iterator[tuple[str | None, Lines]]:
    """The lines of each executable that cargo ran, with its crate where cargo's line is there."""
    crate = announced = None
    is_in_harness = False
    section: Lines = []
    for number, text in lines:
        if running := _RUNNING.fullmatch(text):
            announced = running[1]
            if is_in_harness:  # cargo writes to stderr, which can overtake stdout in a CI log
                continue
        elif text.startswith("test result: ") or _HARNESS_START.fullmatch(text):
            is_in_harness = text.startswith("running")
        else:
            section.append((number, text))
            continue
        yield crate, section
        crate, section = announced, []
    yield crate, section


def _tests(lines: Lines) -> list[tuple[int, str, str, str]]:
    """Each test's line number, line, name and outcome. Other output can come before the outcome."""
    tests: list[tuple[int, str, str, str]] = []
    for number, text in lines:
        name, dots, outcome = f"{text} ".partition(" ... ")
        if dots and name.startswith("test "):
            tests.append((number, text, name.removeprefix("test ").strip(), outcome.strip()))
        elif text.startswith("bench:") and tests and not tests[-1][3].startswith("bench:"):
            tests[-1] = (number, text, tests[-1][2], text)
        elif dots and outcome.startswith("bench:"):  # after the prefix of some wrapper
            tests.append((number, text, name.partition("test ")[2].strip(), outcome.strip()))
    return tests


def _harness_findings(crate: str | None, lines: Lines) -> Iterator[Finding]:
    """Lines such as `test name ... bench: 1,234 ns/iter (+/- 56)`, whose value is a median."""
    tests = _tests(lines)
    outcomes = {outcome.partition(":")[0] for *_, outcome in tests}
    for number, text, name, outcome in tests:
        test_id = f"{crate}::{name}" if crate else name
        test = Measurement(test_id, "ns/iter", None, "median_time", line=number)
        if outcome.startswith("bench:"):
            try:
                yield from _measure_bench(test, outcome)
            except ValueError as error:
                yield BadRow(number, text, str(error))
        # Unit tests are listed too: `cargo test` passes some, and `cargo bench` ignores them all.
        elif outcome == "FAILED" and "ok" not in outcomes:
            yield test.but(status="failed")
        elif outcome.startswith("ignored") and "bench" in outcomes:
            yield test.but(status="skipped")


def _measure_bench(test: Measurement, outcome: str) -> Iterator[Measurement]:
    bench = _BENCH.fullmatch(outcome)
    if not bench:
        raise ValueError("expected `bench: VALUE UNIT (+/- RANGE)`; the line may be cut short")
    yield test.but(
        unit_text=bench["unit"],
        value=parse_number(bench["value"], "."),
        metric=test.metric if normalise(bench["unit"]).name == "s" else None,
        spread=parse_number(bench["range"], "."),
    )
    if bench["rate"]:
        rate = parse_number(bench["rate"], ".")
        yield test.but(unit_text=bench["rate_unit"], value=rate, metric=None)


def _criterion_findings(lines: Lines) -> Iterator[Finding]:
    """Lines such as `name  time: [low estimate high]`. A long name has the line above to itself."""
    name = above = running = ""
    samples: dict[str, int] = {}
    for number, text in lines:
        if text.startswith("Benchmarking ") and not _ESTIMATE.search(text):
            if stage := _STAGE.search(text):
                running = text[: stage.start()].removeprefix("Benchmarking ")
                if stage[1]:
                    samples[running] = int(stage[1])
        elif running and " panicked at " in text:
            yield Measurement(running, "ns", None, status="failed", line=number)
            running = ""
        elif not (estimate := _ESTIMATE.search(text)):
            above = text or above
        elif "%" not in (interval := text[estimate.end() :]):  # else a change since the last run
            if estimate[1] == "time":
                name, above, running = text[: estimate.start()].strip() or above, "", ""
            try:
                yield _measure_interval(name, interval).but(samples=samples.get(name), line=number)
            except ValueError as error:
                yield BadRow(number, text, str(error))


def _measure_interval(name: str, text: str) -> Measurement:
    interval = _INTERVAL.match(text)
    if not interval:
        raise ValueError("expected `[LOW ESTIMATE HIGH]` with units; the line may be cut short")
    unit_text = interval[4]
    low, estimate, high = (
        convert(parse_number(interval[at]), interval[at + 1], unit_text) for at in (1, 3, 5)
    )
    params = name.split("/")[1:]
    return Measurement(name, unit_text, estimate, spread=(high - low) / 2, params=params)
