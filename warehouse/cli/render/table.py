"""Laying out text cells as a table, a line at a time.

rich's tables hold every row in memory and squeeze thirty columns into a letter each. Here long text
wraps to fit a terminal, rows that still do not fit become records, and a pipe gets one line a row.
"""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from rich.cells import cell_len

Cells = Sequence[str]

GAP = "  "
NARROWEST_WRAP = 28
# In a pipe a longer cell overflows, rather than have every other row padded to match it.
WIDEST_PADDING = 120


def table_lines(
    header: Cells, sample: Sequence[Cells], rest: Iterable[Cells], numeric: Sequence[bool]
) -> Iterator[str]:
    """The lines of a table whose columns are sized to `sample`, its first rows."""
    widths = [max(map(cell_len, column)) for column in zip(header, *sample, strict=True)]
    rows = chain(sample, rest)
    if not sys.stdout.isatty():
        widths = [min(width, WIDEST_PADDING) for width in widths]
        yield from _grid(header, rows, widths, numeric)
        return
    window = shutil.get_terminal_size().columns
    if fitted := _fit(widths, window):
        wrapped = (line for row in rows for line in _wrap(row, fitted, numeric))
        yield from _grid(header, wrapped, fitted, numeric)
    else:
        yield from _records(header, rows, window)


def _fit(widths: Sequence[int], window: int) -> list[int] | None:
    """The widths with the widest cut down until they fit the window, if they can."""
    room = window - len(GAP) * (len(widths) - 1)
    for limit in range(max(window, NARROWEST_WRAP), NARROWEST_WRAP - 1, -1):
        fitted = [min(width, limit) for width in widths]
        if sum(fitted) <= room:
            return fitted
    return None


def _wrap(row: Cells, widths: Sequence[int], numeric: Sequence[bool]) -> Iterable[Cells]:
    cells = [
        [cell] if is_number or len(cell) <= width else textwrap.wrap(cell, width)
        for cell, width, is_number in zip(row, widths, numeric, strict=True)
    ]
    return zip_longest(*cells, fillvalue="")


def _grid(
    header: Cells, rows: Iterable[Cells], widths: Sequence[int], numeric: Sequence[bool]
) -> Iterator[str]:
    for row in chain([header, ["-" * width for width in widths]], rows):
        yield GAP.join(map(_pad, row, widths, numeric)).rstrip()


def _pad(cell: str, width: int, to_the_right: bool) -> str:
    padding = " " * (width - cell_len(cell))
    return padding + cell if to_the_right else cell + padding


def _records(header: Cells, rows: Iterable[Cells], window: int) -> Iterator[str]:
    name_width = max(map(cell_len, header))
    widths = [name_width, max(window - name_width - len(GAP), NARROWEST_WRAP)]
    for number, row in enumerate(rows, start=1):
        yield f"-- row {number} ".ljust(window, "-")
        for field in zip(header, row, strict=True):
            for name, text in _wrap(field, widths, numeric=[False, False]):
                yield f"{_pad(name, name_width, to_the_right=False)}{GAP}{text}".rstrip()
