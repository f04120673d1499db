"""Refuses a table that could be misread, and says which --column flags would settle it."""

import shlex
from collections import Counter
from pathlib import PurePath

from ..source.document import Document
from ..values.direction import flagged_direction
from ..values.headings import read_heading
from ..values.units import normalise
from ..values.vocabulary import implied_direction
from .delimited import csv_tables, is_table
from .layout import PLACES, holds_labels, is_other_view, laid_out, varying_share
from .records import json_table
from .table import IGNORE, META, MISSING, PARAM, SHARED_ROLES, VALUE, Column, Table

_MOST_HEADERS_SHOWN = 30
_REMARK = "(.*_)?(notes?|comment|description|message|url|log|host|hostname|id|number|index)|"


def table_advice(document: Document) -> str | None:
    """The flags to pass, if this is a table that no reader took."""
    table = json_table(document)
    if not table.rows and PurePath(document.name).suffix.lower() in ("", ".csv", ".tsv"):
        table = next(filter(is_table, csv_tables(document, any)), table)
    has_numbers = any(map(Column.holds_numbers, table.columns))
    return unclear_columns(laid_out(table)) if has_numbers and not is_other_view(table) else None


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
    for role, count in Counter(column.role for column in table.columns).items():
        if count > 1 and role not in (None, *SHARED_ROLES):
            return f"has {count} columns called {role}; keep one of them"
    if problem := _unit_problem(table):
        return problem
    if unclear := [column for column in table.columns if _is_undeclared_parameter(table, column)]:
        flags = " ".join(_flags({PARAM: column}) for column in unclear)
        problem = f"rows of one test and run differ in {', '.join(e.heading for e in unclear)}"
        return f"{problem}; pass {flags}, or the role test, run_id or ignore"
    hints = table.document.hints
    is_placed = table.having(*PLACES, "pr") or hints.commit or hints.pr or hints.time
    if not is_placed and (flags := place_flags(table)):
        return f"names no commit or time; if a column does, pass {flags}"
    return None


def _unit_problem(table: Table) -> str | None:
    """A column of units is never passed over, and has to agree with a unit in the header."""
    named = [e for e in table.columns if e.is_named("(.*_)?units?") and e.role != IGNORE]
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


def _is_undeclared_parameter(table: Table, column: Column) -> bool:
    """Whether it differs between rows which would otherwise be one test, measured twice."""
    heading = column.heading
    if column.role == VALUE and not (table.is_long or table.is_chosen):
        is_unread = flagged_direction(heading, "", table.document.hints) is None
    else:
        is_unread = column.role in (None, META) and not table.is_export
    if not is_unread or column.is_named(_REMARK) or not holds_labels(column):
        return False
    is_metric = read_heading(heading).unit or implied_direction(heading) is not None
    if is_metric if column.holds_numbers() else column.holds_times() or column.holds_shas():
        return False
    # A script that appends each row as it is measured gives each its own time.
    times = ("run_at", "time_of_day", "committed_at") if table.having("commit_sha") else ()
    recurs = len(set(column.cells)) < len(column.cells)
    return varying_share(table, column) > 0 or (
        recurs and varying_share(table, column, times) >= 0.75
    )


def _guessed_places(table: Table) -> dict[str, Column]:
    guesses = {}
    for column in reversed(table.having(None, VALUE)):
        is_hash = column.holds_shas() and not column.holds(str.isdecimal)
        if is_hash and not table.having("commit_sha"):
            guesses["commit"] = column
        elif not table.having("run_at") and column.holds_times():
            guesses["time"] = column
    return guesses


def _flags(columns: dict[str, Column]) -> str:
    return " ".join(f"--column {role}={shlex.quote(e.heading)}" for role, e in columns.items())
