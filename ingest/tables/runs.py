"""Groups a table's rows into runs."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import polars as pl

from ..batch import Run
from ..values.times import AmbiguousDateError, parse_time, puts_day_first
from .cells import Lookup, Texts, parse_flag, parse_integer, parse_mapping
from .layout import FACTS, RUN_COLUMNS
from .table import META, MISSING, UNKNOWN, Table

APART = " apart"  # rows that differ in this are of different runs

_NAMES = ("source", "project", "runner", "environment", "commit_title")  # for which "n/a" is text
_GIT_NAMES = ("commit_sha", "base_sha", "branch")
_TIME_COLUMNS = ("run_at", "committed_at")
_NULL_PARTITIONS = ("", "__HIVE_DEFAULT_PARTITION__", "NULL")
_ROUNDED_SHA = re.compile(r"[0-9]([.,][0-9]+)?E\+[0-9]+", re.IGNORECASE)
_DIRTY_SHA = re.compile(r"([0-9a-fA-F]{7,64})(?:[-+_ ]dirty|\+)")  # from git describe, and hg id
_PROTECTED_SHA = re.compile(r"""(?:'|=")([0-9a-fA-F]+)"?""")  # from a spreadsheet's rounding


class Runs:
    """Gives every row of a run the same key, in whichever piece it is."""

    def __init__(self, table: Table) -> None:
        self.new: dict[int, Run] = {}  # for the caller to take
        self._table = table
        self._defaults = partition_values(table.document.path)
        self._facts = {each.name: FACTS.get(each.key, each.key) for each in table.having(META)}
        self._keys: dict[tuple[object, ...], int] = {}
        self._has_placed_runs = False
        schema = {"run": pl.Int32, "run_problem": pl.String}
        self.apply = Lookup(table, (*RUN_COLUMNS, *self._facts, APART), self._outcome, schema).apply

    def _outcome(self, texts: Texts, line: int) -> tuple[int | None, str | None]:
        try:
            run = self._run(self._defaults | texts)
        except AmbiguousDateError as error:
            raise self._table.document.error(str(error), line) from error
        except ValueError as error:
            return None, str(error)
        when = run.run_at or run.committed_at
        if run.pr or run.commit_sha or when:
            self._has_placed_runs = True
        elif self._has_placed_runs:  # such as a row of totals
            return None, "has no commit, time or pull request, unlike the rows above it"
        identity = (
            *(run.project, run.runner, run.environment, run.branch, run.pr, run.commit_sha),
            *(run.base_sha, when, run.is_dirty, texts.get("run_id"), texts.get(APART)),
        )
        if identity not in self._keys:
            self.new[len(self._keys)] = run
        return self._keys.setdefault(identity, len(self._keys)), None

    def _run(self, texts: Texts) -> Run:
        fields: dict[str, Any] = {"source": self._table.document.source}
        facts = {}
        for name, text in texts.items():
            if text and name in _NAMES:
                fields[name] = text
            elif not text or text.lower() in MISSING:
                continue
            elif name in _TIME_COLUMNS:
                # Spreadsheets often have the date and the time in a column each.
                clock = texts.get("time_of_day") or "" if name == "run_at" else ""
                fields[name] = self._time(
                    f"{text} {clock}" if ":" in clock and ":" not in text else text
                )
            elif name in _GIT_NAMES and text.lower() == UNKNOWN and not self._table.is_export:
                continue
            elif parse := _PARSERS.get(name):
                fields[name] = parse(name, text)
            elif name in self._facts:
                facts[self._facts[name]] = text
        if marked := _DIRTY_SHA.fullmatch(fields.get("commit_sha", "")):
            fields |= {"commit_sha": marked[1], "is_dirty": True}
        if facts:
            fields["metadata"] = facts | fields.get("metadata", {})
        if texts.get("order_basis") == "git" and (order := texts.get("commit_order")):
            fields["git_position"] = parse_integer("commit_order", order)
        return Run(**fields, is_off_main=texts.get("order_basis") == "off_main")

    def _time(self, text: str) -> datetime:
        try:
            return parse_time(text)
        except AmbiguousDateError:
            return parse_time(text, self._day_first)

    @cached_property
    def _day_first(self) -> bool | None:
        columns = self._table.all_cells(self._table.having(*_TIME_COLUMNS))
        return puts_day_first(text for _, cells in columns for text in cells.unique())


def partition_values(path: Path | None) -> Texts:
    """The run columns that Hive-style folders, such as project=pytorch%2Frl, give a file."""
    pairs = (folder.partition("=") for folder in (path.absolute().parent.parts if path else ()))
    return {
        name: unquote(value)
        for name, _, value in pairs
        if name in RUN_COLUMNS and value not in _NULL_PARTITIONS
    }


def _sha(_name: str, text: str) -> str:
    if _ROUNDED_SHA.fullmatch(text):
        raise ValueError(f"commit {text!r} was turned into a number; format the column as text")
    return protected[1] if (protected := _PROTECTED_SHA.fullmatch(text)) else text


_PARSERS: dict[str, Callable[[str, str], object]] = {
    "pr": parse_integer,
    "metadata": parse_mapping,
    **dict.fromkeys(("commit_sha", "base_sha"), _sha),
    **dict.fromkeys(("branch", "base_branch"), lambda _name, text: text),
    **dict.fromkeys(("same_host", "is_dirty", "is_author_date"), parse_flag),
}
