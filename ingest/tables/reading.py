"""Reads a table whose layout is known, whatever kind of file holds it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import polars as pl

from ..batch import Batch
from ..errors import InputError
from ..hints import Hints
from ..source.document import Document
from ..values.direction import flagged_direction
from ..values.headings import read_heading
from ..values.units import normalise
from .advice import column_flag, place_flags, unclear_columns
from .columns import is_export, is_other_view, partition_values
from .layout import Layout
from .long import read_long
from .parameters import is_setting_name, undeclared_parameters
from .quantities import is_quantity, with_units_apart
from .roles import IGNORE, META, PARAM, VALUE
from .sample import first_filled
from .table import HEADING, Table, column_key, compact_key
from .wide import UNIT_SUFFIX, as_long, numeric_columns

Names = Sequence[str | None]  # what each column is to be called, or None if it is not read


def read_table(
    document: Document, layout: Layout, open_table: Callable[[Names], Table], hints: Hints
) -> Iterator[Batch]:
    names: Names = _names(layout, hints)
    _check(document.source, layout, names, hints)
    table = replace(
        open_table(names),
        params={str(names[at]): column_key(layout.heading(at)) for at in layout.positions(PARAM)},
        facts={str(names[at]): layout.fact_key(at) for at in layout.positions(META)},
    )
    if layout.is_long:
        table = _completed(table, layout)
    else:
        table, names = _unpivoted(table, layout, names, hints)
    is_own = is_export(layout.sample.header)
    table.warnings.extend([] if is_own else _ignored(document.source, layout, names))
    batches = read_long(table, hints, partition_values(document.path), document.file_starts)
    headings = [] if is_own else list(map(layout.heading, range(len(names))))
    yield replace(next(batches), headings=headings)
    yield from batches


def _names(layout: Layout, hints: Hints) -> list[str | None]:
    names: list[str | None] = []
    for at, role in enumerate(layout.roles):
        heading = layout.heading(at)
        is_metric = role == VALUE and not layout.is_long
        if role == IGNORE or (is_metric and _is_setting(heading, hints)):
            names.append(None)
        else:
            is_one_of_many = is_metric or role in (PARAM, META)
            names.append(f"column {at + 1} ({heading})" if is_one_of_many else role)
    return names


def _is_setting(heading: str, hints: Hints) -> bool:
    """A column such as `threads` measures nothing, unless the user says that it does."""
    if not is_setting_name(heading) or read_heading(heading).unit:
        return False
    is_chosen = any(compact_key(header) == compact_key(heading) for _, header in hints.columns)
    return not is_chosen and flagged_direction(heading, heading, hints) is None


def _check(source: str, layout: Layout, names: Names, hints: Hints) -> None:
    line = layout.sample.header_line
    if is_other_view(layout.sample.header):
        raise InputError(source, "is an export of another view; only `results` can be ingested")
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise InputError(source, f"has {count} columns called {name}; keep one of them", line)
    headers = map(column_key, layout.sample.header)
    units = [at for at, key in enumerate(headers) if key.rpartition("_")[2] in ("unit", "units")]
    if not layout.is_long and (unread := [at for at in units if layout.roles[at] != IGNORE]):
        flag = (
            "" if "unit" in layout.roles else f" {column_flag('unit', layout.heading(unread[0]))}"
        )
        raise InputError(
            source, f"has a column of units, but {unclear_columns(layout)}{flag}", line
        )
    undirected = [
        at
        for at in layout.positions(VALUE)
        if not (layout.is_long or layout.is_chosen)
        and flagged_direction(layout.heading(at), "", hints) is None
    ]
    if unclear := undeclared_parameters(layout.sample, layout.roles, undirected):
        headings = [layout.heading(at) for at in unclear]
        flags = " ".join(column_flag(PARAM, heading) for heading in headings)
        problem = f"rows of one test and run differ in {', '.join(headings)}; pass {flags}"
        raise InputError(source, f"{problem}, or the role test, run_id or ignore", line)
    is_placed = layout.is_placed or hints.commit or hints.pr or hints.time or "pr" in layout.roles
    if not is_placed and (flags := place_flags(layout)):
        raise InputError(source, f"names no commit or time; if a column does, pass {flags}", line)


def _completed(table: Table, layout: Layout) -> Table:
    """The long table with what only its header says: a unit, or the name of its one test."""
    if VALUE not in layout.roles:
        return table
    at = layout.roles.index(VALUE)
    heading = read_heading(layout.heading(at))
    added = {}
    if "test_id" not in layout.roles:
        added["test_id"] = pl.lit(heading.name)
    elif column_key(layout.heading(layout.roles.index("test_id"))) in ("metric", "metric_name"):
        added[HEADING] = pl.col("test_id")
    if "unit" in layout.roles:
        _check_units(table.source, layout, layout.heading(at))
    elif layout.sample.holds(at, is_quantity):
        table = with_units_apart(table, {"value": "unit"})
    elif heading.unit and not heading.rate_unit:
        added["unit"] = pl.lit(heading.unit)
    if not added:
        return table
    columns = [column.alias(name) for name, column in added.items()]
    pieces = table.pieces
    return replace(
        table,
        pieces=lambda: (replace(each, cells=each.cells.with_columns(columns)) for each in pieces()),
    )


def _check_units(source: str, layout: Layout, header: str) -> None:
    """Some scripts convert to the unit in the header, and note what the tool printed beside it."""
    unit, at = read_heading(header).unit, layout.roles.index("unit")
    stated = [normalise(text) for text in first_filled(set(layout.sample.cells(at)))]
    if unit and any(each != normalise(unit) for each in stated):
        raise InputError(
            source,
            f"{header} is in {unit}, but the column {layout.heading(at)} names other units; "
            f"pass {column_flag(IGNORE, layout.heading(at))}, or take the unit out of the header",
            layout.sample.header_line,
        )


def _unpivoted(table: Table, layout: Layout, names: Names, hints: Hints) -> tuple[Table, Names]:
    """The wide table as a long one, and the columns that went into it."""
    figures = {str(names[at]): at for at in layout.positions(VALUE) if names[at]}
    with_units = [name for name, at in figures.items() if layout.sample.holds(at, is_quantity)]
    table = with_units_apart(table, {name: name + UNIT_SUFFIX for name in with_units})
    numeric = numeric_columns(table, list(figures))
    if not numeric:
        problem = f"has no column of figures, or {unclear_columns(layout)}"
        raise InputError(table.source, problem, layout.sample.header_line)
    headings = {name: layout.heading(at) for name, at in figures.items() if name in numeric}
    shared = [name for name in names if name and name not in figures]
    used = [name if name in shared or name in numeric else None for name in names]
    return as_long(table, headings, shared, hints), used


def _ignored(source: str, layout: Layout, names: Names) -> list[str]:
    """A warning about columns that are not read, since one of them may be misspelt."""
    unread = (at for at, name in enumerate(names) if not name and layout.roles[at] != IGNORE)
    if not (headings := list(filter(None, map(layout.heading, unread)))):
        return []
    flags = place_flags(layout)
    remedy = f"; if that loses the commit or the time, pass {flags}" if flags else ""
    return [f"{source}: ignored columns: {', '.join(headings)}{remedy}"]
