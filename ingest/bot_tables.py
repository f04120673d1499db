"""Finds the benchmark tables that bots post, in a comment's Markdown or in a page's text.

Two bots are known. pytest-benchmark-commenter posts one table under a title, and names no commit.
pytorch/rl's own posts a table per runner, ranked by change, under a heading with both commits.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from benchhouse.ingest.bot_rows import Columns
from benchhouse.ingest.runners import runner_in

_LONGEST_HEADING = 5000
_SIGNATURE = re.compile(
    r"^(?![ \t]*>).{0,300}?(?:Total Benchmarks: \d|Expand to view detailed results"
    r"|on Repo `?HEAD|main ops\W{1,50}PR ops)",
    re.MULTILINE,
)
_SIGNATURE_WORDS = ("Total Benchmarks", "Expand to view", "on Repo", "main ops")
_ANNOUNCEMENT = re.compile(r"Total Benchmarks: (\d{1,9})|^Compared (\d{1,9}) benchmarks")
_RANKED_HEADING = re.compile(r"Benchmark Results: PR `?(\w{7,40})`? vs \S+ `?(\w{7,40})")
_RUN_LINK = re.compile(r"Benchmark run: .{0,20}?//[^/]+/([\w.-]+/[\w.-]+)/actions/")
_SHOWING = re.compile(r"Showing (\d{1,9}) of \d+")
_HEADER_WORD = re.compile(r"name|benchmark", re.IGNORECASE)
_WIDE_GAP = re.compile(r"\s{2,}")


@dataclass
class Preamble:
    """What the text before a table says about it."""

    line: int | None = None
    runner: str | None = None
    announced: int | None = None
    is_introduced: bool = False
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

    def cells(self, row: str) -> list[str]:
        cells = _split(row, self.separator)
        surplus = len(cells) - self.columns.count if self.columns else 0
        if surplus > 0 and cells[surplus].rstrip("` ").endswith("]"):
            # The bots do not escape a separator inside a test's parameters.
            return [self.separator.join(cells[: surplus + 1]), *cells[surplus + 1 :]]
        return cells

    @property
    def is_short(self) -> bool:
        return len(self.rows) < (self.shown or self.preamble.announced or 0)


def has_table(text: str) -> bool:
    """Whether the text holds a bot's table, and not merely a reply that quotes one."""
    return any(word in text for word in _SIGNATURE_WORDS) and bool(_SIGNATURE.search(text))


def find_tables(text: str, first_line: int = 1) -> Iterator[Table]:
    scanner = _Scanner()
    for number, line in enumerate(text.split("\n"), start=first_line):
        if (line := line.strip()) and line[0] != ">":
            scanner.feed(number, line)
    scanner.close_preamble()
    return iter(scanner.tables)


class _Scanner:
    def __init__(self) -> None:
        self.tables: list[Table] = []
        self._table: Table | None = None
        self._preamble = Preamble()
        self._previous = ""

    def feed(self, number: int, line: str) -> None:
        table = self._table
        could_be_header = _HEADER_WORD.search(line, 0, _LONGEST_HEADING)
        if table and not could_be_header and table.separator in line:
            self._add_row(table, number, line)
        elif len(line) > _LONGEST_HEADING or not self._take_heading(number, line):
            self._take_other(number, line)
        self._previous = line

    def close_preamble(self) -> None:
        if self._preamble.announced:
            self.tables.append(Table(self._preamble))
            self._preamble = self._preamble.next_section()

    def _take_heading(self, number: int, line: str) -> bool:
        if match := _ANNOUNCEMENT.search(line):
            self._introduce(number, self._previous)
            self._preamble.announced = int(match[1] or match[2])
        elif "Expand to view detailed results" in line:
            if not self._preamble.is_introduced:
                self._introduce(number, self._previous)
        elif "Result of " in line and "Benchmark Tests" in line:
            self._introduce(number, line)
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
        columns = Columns.of_header(cells, preamble.is_median)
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
        # A stray line does not end a table that still owes rows.
        if table and (not table.is_short or "</details>" in line):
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


def _split(line: str, separator: str) -> list[str]:
    if separator == "  ":
        return _WIDE_GAP.split(line)
    return line.removeprefix("|").removesuffix("|").split(separator)
