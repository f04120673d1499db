"""Groups a table's rows into runs, reading each run's cells once."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import cache
from typing import Any

import polars as pl

from ..batch import Run
from ..errors import InputError
from ..values.times import AmbiguousDateError, parse_time, puts_day_first
from .cells import MISSING, UNKNOWN, parse_flag, parse_integer, parse_mapping
from .columns import RUN_COLUMNS
from .lookup import Lookup
from .table import FILE, Table

_SCHEMA = pl.Schema({"run": pl.Int32, "run_problem": pl.String})
_NAMES = ("source", "project", "runner", "environment", "commit_title")  # for which "n/a" is text
_GIT_NAMES = ("commit_sha", "base_sha", "branch")
_TIME_COLUMNS = ("run_at", "committed_at")
_ROUNDED_SHA = re.compile(r"[0-9][.,][0-9]+E\+[0-9]+|[0-9]E\+[0-9]+", re.IGNORECASE)
_DIRTY_SHA = re.compile(r"([0-9a-fA-F]{7,64})(?:[-+_ ]dirty|\+)")  # from git describe, and hg id
_PROTECTED_SHA = re.compile(r"""(?:'|=")([0-9a-fA-F]+)"?""")  # from a spreadsheet's rounding


class RunIndex:
    """Gives every row of a run the same key, in whichever piece it is."""

    def __init__(self, table: Table, defaults: Mapping[str, str]) -> None:
        self._table = table
        self._defaults = defaults
        self._keys: dict[tuple[object, ...], int] = {}
        self._unreported: dict[int, Run] = {}
        self._has_placed_runs = False
        self._day_first = cache(self._look_for_day_first)
        self._lookup = Lookup((*RUN_COLUMNS, *table.facts, FILE), self._outcome, _SCHEMA)

    def assign(self, cells: pl.DataFrame) -> pl.DataFrame:
        """Each row's `run`, or else its `run_problem`."""
        return self._lookup.apply(cells)

    def take_new(self, keys: pl.Series) -> dict[int, Run]:
        """Those of the runs that no earlier batch has listed."""
        new = [key for key in keys.unique().sort() if key in self._unreported]
        return {key: self._unreported.pop(key) for key in new}

    def _outcome(self, row: Mapping[str, object], line: int) -> tuple[int | None, str | None]:
        texts: dict[str, str | None] = dict(self._defaults)
        texts.update(zip(row, map(self._table.text, row.values()), strict=True))
        try:
            return self._key(self._run(texts), (texts.get("run_id"), row.get(FILE))), None
        except AmbiguousDateError as error:
            raise InputError(self._table.source, str(error), line) from error
        except ValueError as error:
            return None, str(error)

    def _key(self, run: Run, run_id: object) -> int:
        lane = (run.project, run.runner, run.environment, run.branch)
        when = run.run_at or run.committed_at
        identity = (*lane, run.pr, run.commit_sha, run.base_sha, when, run.is_dirty, run_id)
        if run.pr or run.commit_sha or when:
            self._has_placed_runs = True
        elif self._has_placed_runs:  # such as a row of totals
            raise ValueError("has no commit, time or pull request, unlike the rows above it")
        if identity not in self._keys:
            self._unreported[len(self._keys)] = run
            self._keys[identity] = len(self._keys)
        return self._keys[identity]

    def _run(self, texts: Mapping[str, str | None]) -> Run:
        """A history has thousands of runs, so only the columns that it has are visited."""
        fields: dict[str, Any] = {"source": self._table.source}
        facts = {}
        for name, text in texts.items():
            if text and name in _NAMES:
                fields[name] = text
            elif not text or text.lower() in MISSING:
                continue
            elif name in _TIME_COLUMNS:
                clock = texts.get("time_of_day") if name == "run_at" else None
                fields[name] = self._time(_with_clock(text, clock))
            elif name in _GIT_NAMES and text.lower() == UNKNOWN and not self._table.is_export:
                continue
            elif parse := _PARSERS.get(name):
                fields[name] = parse(name, text)
            elif name in self._table.facts:
                facts[self._table.facts[name]] = text
        commit = fields.get("commit_sha", "")
        if not commit.isalnum() and (marked := _DIRTY_SHA.fullmatch(commit)):
            fields |= {"commit_sha": marked[1], "is_dirty": True}
        if facts:
            fields["metadata"] = facts | fields.get("metadata", {})
        if (order_basis := texts.get("order_basis")) == "git":
            fields["git_position"] = parse_integer("commit_order", texts.get("commit_order"))
        return Run(**fields, is_off_main=order_basis == "off_main")

    def _time(self, text: str) -> datetime:
        try:
            return parse_time(text)
        except AmbiguousDateError:
            return parse_time(text, self._day_first())

    def _look_for_day_first(self) -> bool | None:
        return puts_day_first(
            text.strip()
            for piece in self._table.pieces()
            for name in _TIME_COLUMNS
            if name in piece.cells
            for text in piece.cells[name].drop_nulls().unique().cast(pl.String)
        )


def _with_clock(date: str, clock: str | None) -> str:
    """Spreadsheets often have the date and the time in a column each."""
    return f"{date} {clock}" if clock and ":" in clock and ":" not in date else date


def _sha(_name: str, text: str) -> str:
    if text.isalnum():
        return text
    if _ROUNDED_SHA.fullmatch(text):
        raise ValueError(f"commit {text!r} was turned into a number; format the column as text")
    protected = _PROTECTED_SHA.fullmatch(text)
    return protected[1] if protected else text


_PARSERS: dict[str, Callable[[str, str], object]] = {
    "pr": parse_integer,
    "metadata": parse_mapping,
    **dict.fromkeys(("commit_sha", "base_sha"), _sha),
    **dict.fromkeys(("branch", "base_branch"), lambda _name, text: text),
    **dict.fromkeys(("same_host", "is_dirty", "is_author_date"), parse_flag),
}
