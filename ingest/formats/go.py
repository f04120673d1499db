"""The output of `go test -bench`, with or without `-json`, alone or inside a CI log.

A test's id is `package::name`. The name keeps its GOMAXPROCS suffix, as in benchstat: only that
tells the runs of `-cpu 1,4` apart.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby

from ..batch import Run, Status
from ..builder import BadRow, Finding, Measurement, Outcome, fold_repetitions
from ..errors import InputError
from ..near_misses import near_miss
from ..source.document import Document, Lines
from ..source.jsontext import parse_value
from ..values.fields import text_at
from ..values.numbers import parse_number
from ..values.units import normalise
from .shared.metadata import metadata, stated_run
from .shared.records import with_parts

_NAME = r"Benchmark(?![a-z])\S*+"
_SIGNATURE = re.compile(
    rf"^[ \t]*+(?:{_NAME}[ \t]++\d++[ \t]++\d\S*+[ \t]++\S|--- FAIL: {_NAME}|goos: \w+$)"
    rf'|"Output":"goos: |^(?>.*?{_NAME}) *+\t *+\d++\t',
    re.MULTILINE,
)
_BENCHMARK = re.compile(rf"({_NAME})\s*+(.*)")
_VALUES = re.compile(r"\d++\s++(\S++\s++\S.*)")  # after the number of iterations
# Other output can run into a name or into its values, but Go's own tabs still mark them out.
_LATE_NAME = re.compile(rf"(?>.*?({_NAME})) *+\t(.*)")
_LATE_VALUES = re.compile(r"\d\t *+([\d.]++ ns/op.*)")
_RESULT_LIKE = re.compile(r"\s\d++\s++[\d.]++ ns/op")
_OUTCOME = re.compile(rf"--- (FAIL|SKIP): ({_NAME})")
_HEADER = re.compile(r"pkg:\s++(\S++)")
_TRAILER = re.compile(r"(?:ok|FAIL)\s++(\S++)\s++(?:[\d.]++s|\(cached\)).*")
_UNBUILT = re.compile(r"FAIL\s++(\S++) \[(?:build|setup) failed\]")
_DIRECTION = re.compile(r"Unit\s++(\S++)\s.*?\bbetter=(higher|lower)\b.*")
_STANDARD_UNITS = ("ns/op", "MB/s", "B/op", "allocs/op")
_MOST_METRICS = 100
_PROCS = re.compile(r"-\d+$")
_NAMED_PART = re.compile(r"([^=]*)=(.*)")
_CONFIGURATION = re.compile(r"([a-z][^\sA-Z:]*+):\s++(.*)")
_RENAMED_CONFIGURATION = {"goos": "os", "goarch": "arch"}


def recognises(document: Document) -> bool:
    """benchstat repeats Go's header lines above its summary, which has no results to read."""
    is_summary = "goos: " in document.head and "ns/op" not in document.head
    if is_summary and near_miss(document.head):
        return False
    return bool(_SIGNATURE.search(document.searched_text))


def read(document: Document) -> Iterator[Finding]:
    lines = _unwrapped(document.log_lines())
    yield _run(document, lines)
    yield from fold_repetitions(_outcomes(lines))
    for number, text in lines:
        if unbuilt := _UNBUILT.fullmatch(text):
            yield Measurement(f"{unbuilt[1]}::(build)", "ns/op", status="failed", line=number)


def in_package(test: Measurement, package: str | None) -> Measurement:
    """With its full id, and its parameters: `BenchmarkSum/size=8/fast-4` has 8 and fast."""
    test = with_parts(test, _PROCS.sub("", test.test_id).split("/")[1:], _NAMED_PART)
    return test.but(test_id=f"{package}::{test.test_id}") if package else test


def measure(name: str, values: str) -> list[Measurement]:
    """Each `value unit` pair of `values`, such as `53.5 ns/op  16 B/op`; or ValueError."""
    fields = values.split()
    if len(fields) % 2:
        raise ValueError("expected pairs of value and unit; the line may be cut short")
    if len(fields) > 2 * _MOST_METRICS:
        raise ValueError(f"more than the limit of {_MOST_METRICS} metrics on one line")
    return [
        Measurement(name, unit, _value(value), _metric(unit, is_first=at == 0))
        for at, (value, unit) in enumerate(zip(fields[::2], fields[1::2], strict=True))
    ]


def _metric(unit: str, is_first: bool) -> str | None:
    """A custom metric has only its unit for a name, and must not pass for a standard one."""
    if unit in _STANDARD_UNITS or (is_first and normalise(unit).name == "s" and "/op" in unit):
        return None
    is_taken = any(unit == normalise(standard).metric for standard in _STANDARD_UNITS)
    return f"custom:{unit}" if is_taken else unit


def _value(text: str) -> float:
    return float(text) if text in ("NaN", "+Inf", "-Inf") else parse_number(text)


def _run(document: Document, lines: Lines) -> Run:
    """The run, from `key: value` lines. In a log, only those next to Go's own count."""
    stated: dict[str, str] = {}
    pairs = ((number, _CONFIGURATION.fullmatch(text)) for number, text in lines if text)
    for _, group in groupby(pairs, key=lambda pair: pair[1] is None):
        block = {match[1]: (number, match[2]) for number, match in group if match}
        if block.keys() & {"goos", "pkg", "cpu"}:
            for key, (number, value) in block.items():
                if stated.setdefault(key, value) != value and key == "commit":
                    problem = "a second commit starts here; save each in a file of its own"
                    raise document.error(problem, number)
    stated.pop("pkg", None)
    machine = {_RENAMED_CONFIGURATION.get(key, key): value for key, value in stated.items()}
    return stated_run(document, stated)._replace(metadata=metadata(machine))


def _unwrapped(lines: Lines) -> Lines:
    """`-json` wraps the same text in events, which mix packages and can split a line."""
    plain: Lines = []
    packages: dict[str, Lines] = defaultdict(list)
    unfinished: dict[str, list[str]] = defaultdict(list)
    for number, text in lines:
        if not (event := _event(text)):
            plain.append((number, text))
            continue
        package, output = event
        unfinished[package].append(output)
        if output.endswith("\n"):
            packages[package].append((number, "".join(unfinished.pop(package)).strip()))
    return [*plain, *chain.from_iterable(packages.values())]


def _event(text: str) -> tuple[str, str] | None:
    """The package and text of an output event."""
    if text.startswith("{"):
        with suppress(InputError):
            event = parse_value("", text)
            if output := text_at(event, "Output"):
                return text_at(event, "Package") or "", output
    return None


def _packages(lines: Lines) -> Iterator[tuple[str | None, Lines]]:
    """Each package's lines. It is named above them or, by old versions of Go, only below."""
    package: str | None = None
    section: Lines = []
    for number, text in lines:
        if header := _HEADER.fullmatch(text):
            if package:  # else what failed before Go printed the header belongs under it
                yield package, section
                section = []
            package = header[1]
        elif trailer := _TRAILER.fullmatch(text):
            yield package or trailer[1], section
            package, section = None, []
        else:
            section.append((number, text))
    yield package, section


def _findings(lines: Lines) -> list[Outcome]:
    """What a benchmark prints comes between its name and its values, and may look like either."""
    findings: list[Outcome] = []
    running = None
    settled = 0  # findings past this many give way if the running benchmark's values follow
    for number, text in lines:
        benchmark = _BENCHMARK.fullmatch(text) or _LATE_NAME.match(text)
        rest = benchmark[2] if benchmark else text
        values = _VALUES.fullmatch(rest) or _LATE_VALUES.search(rest)
        if benchmark and not (running and rest and not values and "\t" not in text):
            running, settled = benchmark[1], len(findings)
        is_final = bool(values) and "/op" in rest
        if outcome := _OUTCOME.search(rest):
            status: Status = "failed" if outcome[1] == "FAIL" else "skipped"
            found = [Measurement(outcome[2], "ns/op", status=status, line=number)]
            findings[settled:], is_final = found, True
        elif running and rest.startswith("panic: "):
            found = [Measurement(running, "ns/op", status="failed", line=number)]
            findings[settled:], is_final = found, True
        elif running and values and (benchmark or is_final):
            try:
                measured = measure(running, values[1])
                findings[settled:] = [each.but(line=number) for each in measured]
            except ValueError as error:
                findings[settled:], is_final = [BadRow(number, text, str(error))], False
        elif benchmark and (rest[:1].isdigit() or "ns/op" in rest):
            findings.append(BadRow(number, text, "expected iterations, then values with units"))
        elif _RESULT_LIKE.search(text):
            findings.append(BadRow(number, text, "expected the benchmark's name to start the line"))
            running, is_final = None, True
        if is_final:
            running, settled = None, len(findings)
    return findings


def _outcomes(lines: Lines) -> Iterator[Outcome]:
    # The format has lines such as `Unit hits/op better=higher`.
    stated = {m[1]: m[2] == "higher" for _, text in lines if (m := _DIRECTION.fullmatch(text))}
    for package, section in _packages(lines):
        findings = _findings(section)
        tests = [found for found in findings if isinstance(found, Measurement)]
        # Go leaves the suffix off a benchmark that fails at once, and fails its parents with it.
        parents = {test.test_id.rpartition("/")[0] for test in tests}
        suffixes = {"".join(_PROCS.findall(each.test_id)) for each in tests if each.status == "ok"}
        suffix = suffixes.pop() if len(suffixes) == 1 else ""
        for found in findings:
            if isinstance(found, BadRow):
                yield found
            elif found.status == "ok" or found.test_id not in parents:
                name = found.test_id.removesuffix(suffix) + suffix
                found = found.but(test_id=name, higher_is_better=stated.get(found.unit_text))
                yield in_package(found, package)
