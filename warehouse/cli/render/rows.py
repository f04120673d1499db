"""Printing rows as they come: as a table, CSV, JSON or Markdown."""

import csv
import io
import json
import math
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, time
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from .screen import disarmed, grid, markdown_text, plain, printable, width

if TYPE_CHECKING:
    import polars as pl

Row = Sequence[object]

# Tables and Markdown are laid out to suit this many rows, so that the rest can stream.
SAMPLE_ROWS = 1000
# Rows that do not fit a terminal even with their long cells wrapped to this width become records.
NARROWEST_WRAP = 20
# In a pipe a longer cell overflows, rather than have every other row padded to match it.
WIDEST_PADDING = 120


def print_frame(frame: "pl.DataFrame", output_format: str) -> None:
    print_rows(frame.columns, frame.iter_rows(), output_format)


def print_rows(columns: Sequence[str], rows: Iterable[Row], output_format: str) -> None:
    """Print the rows as they come, in one of FORMATS."""
    if output_format != "table" and isinstance(sys.stdout, io.TextIOWrapper):
        # These formats end up in files, which should not depend on the locale.
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    _PRINTERS[output_format](columns, iter(rows))


def _print_table(columns: Sequence[str], rows: Iterator[Row]) -> None:
    """rich lays out only what must wrap: it takes seconds for a thousand wide rows."""
    from rich.cells import cell_len

    numeric, rows = _numeric_columns(columns, rows)
    texts = ([printable(_readable(value)) for value in row] for row in chain([columns], rows))
    header, *sample = islice(texts, SAMPLE_ROWS)
    widths = [max(map(cell_len, column)) for column in zip(header, *sample, strict=True)]
    room = width() + 2 - 2 * len(widths) if sys.stdout.isatty() else math.inf
    if sum(widths) <= room:
        widths = [min(size, WIDEST_PADDING) for size in widths]
        for row in chain([header, ["-" * size for size in widths]], sample, texts):
            gaps = (" " * (size - cell_len(text)) for text, size in zip(row, widths, strict=True))
            cells = zip(row, gaps, numeric, strict=True)
            line = "  ".join(
                gap + text if is_right else text + gap for text, gap, is_right in cells
            )
            print(disarmed(line.rstrip()))
    elif sum(min(size, NARROWEST_WRAP) for size in widths) <= room:
        for page in chain([sample], iter(lambda: list(islice(texts, SAMPLE_ROWS)), [])):
            grid([[(name, "bold") for name in header], *page], indent=0, wraps_all=True)
    else:
        name_width = max(map(len, header))
        for number, row in enumerate(chain(sample, texts), 1):
            print(f"-- row {number} ".ljust(width(), "-"))
            for name, text in zip(header, row, strict=True):
                print(f"{name:{name_width}}  {text}".rstrip())
    if not sample:
        print("(no rows)")


def _print_markdown(columns: Sequence[str], rows: Iterator[Row]) -> None:
    numeric, rows = _numeric_columns(columns, rows)
    rule = ["---:" if is_number else "---" for is_number in numeric]
    for row in chain([columns, rule], rows):
        print(f"| {' | '.join(markdown_text(_readable(value)) for value in row)} |")


def _print_csv(columns: Sequence[str], rows: Iterator[Row]) -> None:
    from benchhouse.ingest.values.spreadsheet import escape

    # Most text repeats from row to row, and most cells are numbers that need no work.
    converters: dict[type, Callable[[Any], str]] = {str: lru_cache(maxsize=65536)(escape)}
    converters |= dict.fromkeys([bool, list, dict], _to_json)
    writer = csv.writer(_CsvLines())
    writer.writerow(map(escape, columns))
    writer.writerows(
        [converters[type(cell)](cell) if type(cell) in converters else cell for cell in row]
        for row in rows
    )


class _CsvLines:
    """Ends rows with LF. Told to do that itself, `csv` would leave a cell with a CR unquoted."""

    def __init__(self) -> None:
        self._is_terminal = sys.stdout.isatty()
        self._may_be_a_log = "GITHUB_ACTIONS" in os.environ
        with suppress(OSError):
            self._may_be_a_log &= not stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)

    def write(self, row: str) -> None:
        line = row.removesuffix("\r\n")
        if line.lstrip().startswith("::"):  # quotes disarm it, and leave the value as it is
            first, comma, rest = line.partition(",")
            line = f'"{first}"{comma}{rest}'
        if self._is_terminal:
            line = plain(line)
        elif self._may_be_a_log:
            line = disarmed(line)
        sys.stdout.write(f"{line}\n")


def _print_json(columns: Sequence[str], rows: Iterator[Row]) -> None:
    opening = "["
    for row in rows:
        line = _to_json(dict(zip(columns, row, strict=True)))
        if "##" in line:  # an escape disarms a CI log's command, and leaves the value as it is
            line = re.sub(r"(##[a-z]*)\[", r"\1\\u005b", line)
        sys.stdout.write(f"{opening}\n  {line}")
        opening = ","
    print("[]" if opening == "[" else "\n]")


_PRINTERS = {
    "table": _print_table,
    "csv": _print_csv,
    "json": _print_json,
    "markdown": _print_markdown,
}
FORMATS = tuple(_PRINTERS)


def _numeric_columns(columns: Row, rows: Iterator[Row]) -> tuple[list[bool], Iterator[Row]]:
    """Which columns hold numbers, going by the first rows, and all the rows again."""
    sample = list(islice(rows, SAMPLE_ROWS))
    kinds = ({*map(type, column)} for column in zip(columns, *sample, strict=True))
    return [bool(kind & {int, float, Decimal}) for kind in kinds], chain(sample, rows)


def _readable(value: object) -> str:
    """A value as people read it. CSV and JSON keep every digit instead."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"
        case list():
            return f"[{', '.join(map(_readable, value))}]"
        case dict():
            return _to_json(value)
    return str(value)


def _json_scalar(value: object) -> object:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    return value.isoformat() if isinstance(value, date | time) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=_json_scalar)


def _to_json(value: object) -> str:
    text = _ENCODER.encode(value)
    if "NaN" in text or "Infinity" in text:  # which JSON lacks
        return _ENCODER.encode(json.loads(text, parse_constant=lambda _: None))
    return text
