"""Finds the benchmark tables that bots post, in a comment's Markdown or in a page's text.

Two bots are known. pytest-benchmark-commenter posts one table under a title, and names no commit.
pytorch/rl's own posts a table per runner, ranked by change, under a heading with both commits.
"""

import re
from dataclasses import dataclass, field

from ..values.runners import runner_in
from .quotes import search_unquoted
from .rows import Columns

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


@dataclass
class Preamble:
    """What the text before a table says about it."""

    line: int | None = None
    runner: str | None = None
    announced: int | None = None
    is_introduced: bool = False
    has_default_title: bool = False
    project: str | None = None
    commit_sha: str | None = None
    base_sha: str | None = None
    is_median: bool = False
    same_host: bool | None = None

    def next_section(self) -> "Preamble":
        """What still holds for the next table of a ranked comment."""
        return Preamble(
            project=self.project,
            commit_sha=self.commit_sha,
            base_sha=self.base_sha,
            is_median=self.is_median,
        )


@dataclass
class Table:
    """A table with no `columns` was announced but is not there."""

    preamble: Preamble
    columns: Columns | None = None
    separator: str = ""
    rows: list[tuple[int, str]] = field(default_factory=list)
    shown: int | None = None  # where the bot says that it left rows out

    def cells(self, row: str, expected: int) -> list[str]:
        cells = _split(row, self.separator)
        surplus = len(cells) - expected
        if surplus > 0 and cells[surplus].rstrip("` ").endswith("]"):
            # The bots do not escape a separator inside a test's parameters.
            return [self.separator.join(cells[: surplus + 1]), *cells[surplus + 1 :]]
        return cells

    @property
    def is_short(self) -> bool:
        return len(self.rows) < (self.shown or self.preamble.announced or 0)


def has_table(text: str) -> bool:
    """Whether the text holds a bot's table, and not merely a reply that quotes one."""
    return any(search_unquoted(signature, text) for signature in _SIGNATURES)


def find_tables(text: str, first_line: int = 1) -> list[Table]:
    scanner = _Scanner()
    for number, line in enumerate(text.split("\n"), start=first_line):
        if (line := line.strip()) and line[0] != ">":
            scanner.feed(number, line)
    scanner.close_preamble()
    return scanner.tables


class _Scanner:
    def __init__(self) -> None:
        self.tables: list[Table] = []
        self._table: Table | None = None
        self._preamble = Preamble()
        self._previous = ""

    def feed(self, number: int, line: str) -> None:
        table = self._table
        if table and "test_" in line and table.separator in line:  # most lines, so settled first
            table.rows.append((number, line))
        elif len(line) not in _HEADING_LENGTHS or not self._take_heading(number, line):
            self._take_other(number, line)
        self._previous = line

    def close_preamble(self) -> None:
        if self._preamble.announced:
            self.tables.append(Table(self._preamble))
            self._preamble = self._preamble.next_section()

    def _take_heading(self, number: int, line: str) -> bool:
        if match := _ANNOUNCEMENT.search(line):
            if self._preamble.announced or not self._preamble.has_default_title:
                self._introduce(number, self._previous)
            self._preamble.announced = int(match[1] or match[2])
        elif "Expand to view detailed results" in line:
            if not self._preamble.is_introduced:
                self._introduce(number, self._previous)
        elif match := _DEFAULT_TITLE.search(line):
            self._introduce(number, match[0])
            self._preamble.has_default_title = True
        elif match := _RANKED_HEADING.search(line):
            self.close_preamble()
            self._preamble = Preamble(commit_sha=match[1].lower(), base_sha=match[2].lower())
        else:
            return self._take_header(number, line)
        self._table = None
        return True

    def _introduce(self, number: int, title: str) -> None:
        self.close_preamble()
        # The commenter puts a status, in LaTeX, before the title.
        title = title.rpartition("}$")[2].strip("#* \t")
        self._preamble.line, self._preamble.runner = number, runner_in(title)
        self._preamble.is_introduced = True

    def _take_header(self, number: int, line: str) -> bool:
        separator = next((each for each in ("|", "\t", "  ") if each in line), None)
        if separator is None:
            return False
        preamble = self._preamble
        cells = _split(line, separator)
        if "on repo" in cells[-1].lower():
            cells.append("Change")  # which some pages wrap onto the next line
        columns = Columns.of_header(cells, preamble.is_median, is_markdown=separator == "|")
        if columns is None or not (preamble.is_introduced or columns.has_baseline):
            return False
        self._preamble = preamble.next_section()
        preamble.line = preamble.line or number
        if not columns.is_ranked:
            preamble.project = preamble.commit_sha = preamble.base_sha = None
            preamble.same_host = True if columns.has_baseline else None
        self._table = Table(preamble, columns, separator)
        self.tables.append(self._table)
        return True

    def _take_other(self, number: int, line: str) -> None:
        table = self._table
        if table and (table.separator in line or (table.is_short and line.startswith("test"))):
            self._add_row(table, number, line)
            return
        if table and _ends(table, line):
            self._table = None
        if match := _RUN_LINK.match(line):
            self._preamble.project = match[1]
        elif "inverse median" in line:
            self._preamble.is_median = True
        elif "separate pinned runner" in line or "same-runner confirmations" in line:
            self._preamble.same_host = False

    def _add_row(self, table: Table, number: int, line: str) -> None:
        if "Showing " in line and (match := _SHOWING.search(line)):
            table.shown = int(match[1])
        elif line.strip("|-: \t") not in ("", "Change"):
            table.rows.append((number, line))


def _ends(table: Table, line: str) -> bool:
    """A stray line does not end a table that may have more rows, but the next comment does."""
    if table.preamble.announced is None:
        return line.startswith(("[", "![", "</details>"))
    return not table.is_short or line.startswith("</details>")


def _split(line: str, separator: str) -> list[str]:
    if separator == "  ":
        return _WIDE_GAP.split(line)
    line = line.removeprefix("|").removesuffix("|")
    return _BARE_PIPE.split(line) if separator == "|" and "\\|" in line else line.split(separator)
