"""Finds the benchmark tables that bots post, in a comment's Markdown or in a page's text.

Two bots are known. pytest-benchmark-commenter posts one table under a title, and names no commit.
pytorch/rl's own posts a table per runner, ranked by change, under a heading with both commits.
"""

import re
from dataclasses import dataclass, field

from ..batch import Result
from ..values.runners import runner_in
from .drci import search_unquoted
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
