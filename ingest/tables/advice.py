"""Refuses a table that could be misread, and says which --column flags would settle it."""

import re
import shlex
from collections import Counter
from itertools import islice
from pathlib import PurePath

from ..source.document import Document
from ..values.direction import flagged_direction
from ..values.headings import read_heading
from ..values.units import normalise
from ..values.vocabulary import implied_direction
from .delimited import csv_tables, is_table
from .layout import PLACES, holds_labels, is_other_view, laid_out, varying_share
from .records import json_table
from .table import IGNORE, META, MISSING, PARAM, VALUE, Column, Table

_MOST_HEADERS_SHOWN = 30
_REMARK = re.compile(
    "(.*_)?(notes?|comment|description|message|url|log|host|hostname|id|number|index)|"
)


def table_advice(document: Document) -> str | None:
    """The flags to pass, if this is a table that no reader took."""
    tables = [json_table(document)]
    if not tables[0].rows and PurePath(document.name).suffix.lower() in ("", ".csv", ".tsv"):
        tables = list(islice(filter(is_table, csv_tables(document, any)), 1))
    for table in tables:
        if not is_other_view(table) and any(map(Column.holds_numbers, table.columns)):
            return unclear_columns(laid_out(table))
    return None


def unclear_columns(table: Table) -> str:
    """The first column of text is likely the test, and the first with fractions the value."""
    guesses = _guessed_places(table)
    others = [each for each in table.having(None, VALUE) if each not in guesses.values()]
    numbers = [each for each in others if each.holds_numbers()]
    texts = [each for each in others if each not in numbers and each.filled()]
    if texts and not table.having("test_id"):
        guesses["test"] = texts[0]
    if numbers:
        guesses["value"] = next((e for e in numbers if not e.holds(str.isdecimal)), numbers[-1])
    headings = ", ".join(filter(None, (e.heading for e in table.columns[:_MOST_HEADERS_SHOWN])))
    flags = _flags(guesses) or "--column test=HEADER --column value=HEADER"
    return f"cannot tell which of its columns ({headings}) is which; say so, as in: {flags}"


def place_flags(table: Table) -> str:
    """The flags for unread columns that look like the commit or the time, which the table lacks."""
    return _flags(_guessed_places(table))


def problem_of(table: Table) -> str | None:
    """What keeps the table from being read, with the remedy."""
    if is_other_view(table):
        return "is an export of another view; only `results` can be ingested"
    roles = Counter(column.role for column in table.columns)
    for role, count in roles.items():
        if count > 1 and role not in (None, VALUE, PARAM, META, IGNORE):
            return f"has {count} columns called {role}; keep one of them"
    if unclear := _undeclared_parameters(table):
        flags = " ".join(_flags({PARAM: column}) for column in unclear)
        problem = f"rows of one test and run differ in {', '.join(e.heading for e in unclear)}"
        return (
            _unit_problem(table) or f"{problem}; pass {flags}, or the role test, run_id or ignore"
        )
    hints = table.document.hints
    is_placed = table.having(*PLACES, "pr") or hints.commit or hints.pr or hints.time
    if not is_placed and (flags := place_flags(table)):
        return f"names no commit or time; if a column does, pass {flags}"
    return _unit_problem(table)


def _unit_problem(table: Table) -> str | None:
    """A column of units is never passed over, and has to agree with a unit in the header."""
    named = [e for e in table.columns if re.search("(^|_)units?$", e.key) and e.role != IGNORE]
    units = table.having("unit")
    if not table.is_long and (units or named):
        flag = "" if units else f" {_flags({'unit': named[0]})}"
        return f"has a column of units, but {unclear_columns(table)}{flag}"
    for value, column in zip(table.having(VALUE), units, strict=False):
        unit = read_heading(value.heading).unit
        stated = {text for text in column.cells if text.lower() not in MISSING}
        if unit and any(normalise(text) != normalise(unit) for text in stated):
            return (
                f"{value.heading} is in {unit}, but the column {column.heading} names other units; "
                f"pass {_flags({IGNORE: column})}, or take the unit out of the header"
            )
    return None


def _undeclared_parameters(table: Table) -> list[Column]:
    """The columns that differ between rows which would otherwise be one test, measured twice."""
    # A script that appends each row as it is measured gives each its own time.
    times = ("run_at", "time_of_day", "committed_at") if table.having("commit_sha") else ()

    def may_be_parameter(column: Column) -> bool:
        is_flagged = flagged_direction(column.heading, "", table.document.hints) is not None
        if column.role == VALUE and (table.is_long or table.is_chosen or is_flagged):
            return False
        if _REMARK.fullmatch(column.key) or not holds_labels(column):
            return False
        if column.holds_numbers():
            return (
                not read_heading(column.heading).unit and implied_direction(column.heading) is None
            )
        return not (column.holds_times() or column.holds_shas())

    return [
        column
        for column in filter(
            may_be_parameter, [] if table.is_export else table.having(None, META, VALUE)
        )
        if varying_share(table, column)
        or (varying_share(table, column, times) >= 3 / 4 and len({*column.cells}) < len(table.rows))
    ]


def _guessed_places(table: Table) -> dict[str, Column]:
    guesses = {}
    for column in reversed(table.having(None, VALUE)):
        if (
            column.holds_shas()
            and not column.holds(str.isdecimal)
            and not table.having("commit_sha")
        ):
            guesses["commit"] = column
        elif not table.having("run_at") and column.holds_times():
            guesses["time"] = column
    return guesses


def _flags(columns: dict[str, Column]) -> str:
    return " ".join(f"--column {role}={shlex.quote(e.heading)}" for role, e in columns.items())
