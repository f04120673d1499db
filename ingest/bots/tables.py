"""Finds the benchmark tables that bots post, in a comment's Markdown or in a page's text.

Two bots are known. pytest-benchmark-commenter posts one table under a title, and names no commit.
pytorch/rl's own posts a table per runner, ranked by change, under a heading with both commits.
"""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..batch import Result
from ..values.runners import runner_in
from ..values.units import rate_spread, scaling
from .drci import search_unquoted

_HEADING_LENGTHS = range(len("Name|Ops"), 5000)
_SIGNATURES = [
    re.compile(r"Total Benchmarks: \d"),
    re.compile(r"Expand to view detailed results"),
    re.compile(r"on Repo `?HEAD"),
    re.compile(r"main ops\W{1,50}PR ops"),
]
_ANNOUNCEMENT = re.compile(r"Total Benchmarks: (\d{1,9})|^Compared (\d{1,9}) benchmarks")
_DEFAULT_TITLE = re.compile(r"Result of .{0,100}Benchmark Tests$")
_RANKED_HEADING = re.compile(r"Benchmark Results: PR `?(\w{7,40})`? vs \S+ `?(\w{7,40})")
_RUN_LINK = re.compile(r"Benchmark run: .{0,20}?//[^/]+/([\w.-]+/[\w.-]+)/actions/")
_SHOWING = re.compile(r"Showing (\d{1,9}) of \d+")
_BARE_PIPE = re.compile(r"(?<!\\)\|")
_WIDE_GAP = re.compile(r"\s{2,}")

_NAME_COLUMNS = ("fullname", "name", "benchmark")
_BASELINE = " on repo head"
_RANKED_COLUMNS = {"pr ops": "ops", "main ops": f"ops{_BASELINE}"}
# The metric that each statistic gives, in order of preference.
_METRICS = {
    "ops": "ops", "mean": "ops", "median": "median_ops", "min": "min_time", "max": "max_time",
}  # fmt: skip
_TIMES = ("mean", "max", "stddev")  # that are kept beside any metric
_NOT_AVAILABLE = ("n/a", "nan", "-", "")
_QUANTITY = re.compile(r"([0-9]{1,30}(?:,[0-9]{3}){0,9}(?:\.[0-9]*)?)(?:e([+-]?\d\d?))? *(.*)")
_CODE = re.compile(r"(`+)(.*?)\1")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w{1,30};")


class Columns:
    """What each cell of a row means."""

    def __init__(self, header: Sequence[str], is_median: bool) -> None:
        headings = [" ".join(cell.replace("`", "").strip("* ").lower().split()) for cell in header]
        self.headings = [_RANKED_COLUMNS.get(each, each) for each in headings]
        self.is_ranked = "pr ops" in headings
        self._implied_unit = "ops/sec" if self.is_ranked else ""
        self.has_baseline = any(_BASELINE in each for each in self.headings)
        self.name = next((each for each in _NAME_COLUMNS if each in headings), "")
        # The best statistic that the table prints, and the compared one if that is another.
        compared = [each for each in _METRICS if each + _BASELINE in self.headings]
        baselines = {_METRICS[each]: each + _BASELINE for each in compared}
        self.metrics: dict[str, tuple[str, str]] = {}
        for statistic, metric in _METRICS.items():
            if statistic in self.headings and (not self.metrics or metric in baselines):
                name = "median_ops" if self.is_ranked and is_median else metric
                self.metrics.setdefault(name, (statistic, baselines.get(metric, "")))

    def results(self, line: int, cells: Sequence[str], is_markdown: bool) -> list[Result]:
        """The row's results, or ValueError with the cause."""
        if len(cells) != len(self.headings):
            raise ValueError(f"expected {len(self.headings)} cells but found {len(cells)}")
        row = dict(zip(self.headings, map(str.strip, cells), strict=True))
        name = _rendered(row[self.name]) if is_markdown else row[self.name].strip("`")
        mean, longest, stddev = [self._value(row, e, "s")[0] if e in row else None for e in _TIMES]
        rounds = row.get("rounds", "").replace(",", "")
        samples = int(rounds) if rounds.isdecimal() and len(rounds) < 19 else None
        results = []
        for metric, (column, baseline_column) in self.metrics.items():
            unit = "ops/s" if (is_rate := metric.endswith("ops")) else "s"
            value, printed_unit = self._value(row, column, unit)
            baseline, _ = self._value(row, baseline_column, unit)
            spread = rate_spread(stddev, value) if stddev and is_rate else stddev
            results.append(
                Result(
                    0, line, name, metric, unit, printed_unit, is_rate, value, baseline, mean,
                    longest, spread, samples, "skipped" if value is None else "ok",
                )
            )  # fmt: skip
        return results

    def _value(self, row: dict[str, str], column: str, unit_name: str) -> tuple[float | None, str]:
        """A cell's value in that unit, and its unit as printed."""
        own_unit = "ops/s" if column[:3] == "ops" else "s"
        match = _QUANTITY.fullmatch(cell := row.get(column, ""))
        if not match and cell.lower() in _NOT_AVAILABLE:
            return None, self._implied_unit or own_unit
        digits, power, printed = match.groups() if match else ("", "", "")
        name, multiplier, exponent = scaling(printed := printed or self._implied_unit)
        if not match or name != own_unit:
            kind = "a time, such as 1.5ms" if own_unit == "s" else "a rate, such as 12.5 Ops/s"
            raise ValueError(f"{cell[:40]!r} is not {kind}")
        value = float(f"{digits.replace(',', '')}e{exponent + int(power or 0)}") * multiplier
        if own_unit != unit_name and value == 0:
            raise ValueError("a time of zero gives no rate")
        return value if own_unit == unit_name else 1 / value, printed


def _rendered(cell: str) -> str:
    """A name as GitHub shows it, so that a comment and its saved page name the same tests.

    Underscores and asterisks stay, as no bot means emphasis by those in a test's name.
    """
    if cell.startswith("**") and cell.endswith("**"):
        cell = cell[2:-2]
    if cell.startswith("`") and (code := _CODE.fullmatch(cell)):
        return code[2].strip().replace("\\|", "|")  # the one escape that a table undoes in code
    return _ESCAPE.sub(lambda found: found[1] or html.unescape(found[0]), cell.strip("`"))


@dataclass
class Table:
    """A table, and what the text before it says. One with no `columns` was only announced."""

    # These hold for the next table of a ranked comment too.
    project: str | None = None
    commit_sha: str | None = None
    base_sha: str | None = None
    is_median: bool = False

    line: int | None = None
    title: str | None = None
    announced: int = 0
    shown: int = 0  # where the bot says that it left rows out
    same_host: bool | None = None
    columns: Columns | None = None
    separator: str = ""
    rows: list[tuple[int, str]] = field(default_factory=list)

    @property
    def runner(self) -> str | None:
        return runner_in(self.title or "")

    @property
    def is_short(self) -> bool:
        return len(self.rows) < (self.shown or self.announced)

    def results(self, line: int, row: str) -> list[Result]:
        assert self.columns
        cells = _split(row, self.separator)
        surplus = len(cells) - len(self.columns.headings)
        if surplus > 0 and cells[surplus].rstrip("` ").endswith("]"):
            # The bots do not escape a separator inside a test's parameters.
            cells[: surplus + 1] = [self.separator.join(cells[: surplus + 1])]
        return self.columns.results(line, cells, is_markdown=self.separator == "|")


def has_table(text: str) -> bool:
    """Whether the text holds a bot's table, and not merely a reply that quotes one."""
    return any(search_unquoted(signature, text) for signature in _SIGNATURES)


def find_tables(text: str, first_line: int = 1) -> list[Table]:
    scanner = _Scanner()
    for number, line in enumerate(text.split("\n"), start=first_line):
        if (line := line.strip()) and line[0] != ">":
            scanner.feed(number, line)
    scanner.close_announced()
    return scanner.tables


class _Scanner:
    def __init__(self) -> None:
        self.tables: list[Table] = []
        self._open: Table | None = None  # which takes the rows
        self._next = Table()  # which the text between tables describes
        self._previous = ""

    def feed(self, number: int, line: str) -> None:
        table = self._open
        if table and "test_" in line and table.separator in line:  # most lines, so settled first
            table.rows.append((number, line))
        elif len(line) not in _HEADING_LENGTHS or not self._take_heading(number, line):
            self._take_other(number, line)
        self._previous = line

    def close_announced(self) -> None:
        if self._next.announced:
            self._close()

    def _close(self) -> None:
        self.tables.append(table := self._next)
        self._next = Table(table.project, table.commit_sha, table.base_sha, table.is_median)

    def _take_heading(self, number: int, line: str) -> bool:
        if match := _ANNOUNCEMENT.search(line):
            if self._next.announced or not _DEFAULT_TITLE.search(self._next.title or ""):
                self._introduce(number, self._previous)
            self._next.announced = int(match[1] or match[2])
        elif "Expand to view detailed results" in line:
            if self._next.title is None:
                self._introduce(number, self._previous)
        elif match := _DEFAULT_TITLE.search(line):
            self._introduce(number, match[0])
        elif match := _RANKED_HEADING.search(line):
            self.close_announced()
            self._next = Table(commit_sha=match[1].lower(), base_sha=match[2].lower())
        else:
            return self._take_header(number, line)
        self._open = None
        return True

    def _introduce(self, number: int, title: str) -> None:
        self.close_announced()
        # The commenter puts a status, in LaTeX, before the title.
        self._next.line, self._next.title = number, title.rpartition("}$")[2].strip("#* \t")

    def _take_header(self, number: int, line: str) -> bool:
        if not (separator := next((each for each in ("|", "\t", "  ") if each in line), "")):
            return False
        table, cells = self._next, _split(line, separator)
        if "on repo" in cells[-1].lower():
            cells.append("Change")  # which some pages wrap onto the next line
        columns = Columns(cells, table.is_median)
        is_expected = table.title is not None or columns.has_baseline
        if not (columns.name and columns.metrics and is_expected):
            return False
        self._close()
        table.line, table.columns, table.separator = table.line or number, columns, separator
        if not columns.is_ranked:
            table.project = table.commit_sha = table.base_sha = None
            table.same_host = True if columns.has_baseline else None
        self._open = table
        return True

    def _take_other(self, number: int, line: str) -> None:
        table = self._open
        if table and (table.separator in line or (table.is_short and line.startswith("test"))):
            if match := _SHOWING.search(line):
                table.shown = int(match[1])
            elif line.strip("|-: \t") not in ("", "Change"):
                table.rows.append((number, line))
            return
        if table and _ends(table, line):
            self._open = None
        if match := _RUN_LINK.match(line):
            self._next.project = match[1]
        elif "inverse median" in line:
            self._next.is_median = True
        elif "separate pinned runner" in line or "same-runner confirmations" in line:
            self._next.same_host = False


def _ends(table: Table, line: str) -> bool:
    """A stray line does not end a table that may have more rows, but the next comment does."""
    is_whole = not table.is_short if table.announced else line.startswith(("[", "!["))
    return is_whole or line.startswith("</details>")


def _split(line: str, separator: str) -> list[str]:
    if separator == "  ":
        return _WIDE_GAP.split(line)
    line = line.removeprefix("|").removesuffix("|")
    return _BARE_PIPE.split(line) if separator == "|" and "\\|" in line else line.split(separator)
