"""Printing rows to stdout, and warnings to stderr. Text from inputs is never trusted."""

import csv
import io
import json
import logging
import math
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from functools import lru_cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TextIO

import click

from ...markup import escape_markdown, one_line

if TYPE_CHECKING:
    import polars as pl

Row = Sequence[object]

FORMATS = ("table", "csv", "json", "markdown")

# Tables and Markdown are laid out to suit this many rows, so that the rest can stream.
SAMPLE_ROWS = 1000

# CI services obey `::error::` at the start of a line of their log, and `##[error]` or
# `##vso[task...]` anywhere in one. This finds the place for a backslash that disarms each.
_LOG_COMMAND = re.compile(r"(?:^|(?<=\r))[^\S\r\n]*(?=::)|##[a-z]*(?=\[)", re.MULTILINE)
_BRACKETED_LOG_COMMAND = re.compile(r"(##[a-z]*)\[")


def plain(text: str) -> str:
    """The text on one line, with nothing that a terminal or a CI log would act on."""
    return _disarmed(one_line(text))


def _disarmed(text: str) -> str:
    return _LOG_COMMAND.sub(r"\g<0>\\", text) if "::" in text or "##" in text else text


def markdown_text(text: str) -> str:
    """The text for a Markdown line or table cell: no markup, HTML or @mention takes effect."""
    return _disarmed(escape_markdown(text))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def warn(text: str) -> None:
    click.echo(f"warning: {plain(text)}", err=True)


def error(text: str) -> None:
    click.echo(f"error: {plain(text)}", err=True)


class Notices(logging.Handler):
    """Prints what the library has to say beside a command's own result."""

    def emit(self, record: logging.LogRecord) -> None:
        click.echo(plain(record.getMessage()), err=True)


def print_frame(frame: "pl.DataFrame", output_format: str) -> None:
    print_rows(frame.columns, frame.iter_rows(), output_format)


def print_rows(columns: Sequence[str], rows: Iterable[Row], output_format: str) -> None:
    """Print the rows as they come, in one of FORMATS."""
    if output_format != "table" and isinstance(sys.stdout, io.TextIOWrapper):
        # These formats end up in files, which should not depend on the locale.
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    printers = {
        "table": _print_table,
        "csv": _print_csv,
        "json": _print_json,
        "markdown": _print_markdown,
    }
    printers[output_format](columns, iter(rows))


def _print_table(columns: Sequence[str], rows: Iterator[Row]) -> None:
    from .table import table_lines

    sample = list(islice(rows, SAMPLE_ROWS))
    lines = table_lines(
        [plain(column) for column in columns],
        sample=[[plain(_readable(value)) for value in row] for row in sample],
        rest=([plain(_readable(value)) for value in row] for row in rows),
        numeric=_numeric_columns(columns, sample),
    )
    encoding = sys.stdout.encoding or "utf-8"
    for line in lines:
        print(_disarmed(line).encode(encoding, "replace").decode(encoding))
    if not sample:
        print("(no rows)")


def _print_markdown(columns: Sequence[str], rows: Iterator[Row]) -> None:
    def print_line(cells: Iterable[str]) -> None:
        print(f"| {' | '.join(cells)} |")

    sample = list(islice(rows, SAMPLE_ROWS))
    print_line(map(markdown_text, columns))
    print_line("---:" if numeric else "---" for numeric in _numeric_columns(columns, sample))
    for row in chain(sample, rows):
        print_line(markdown_text(_readable(value)) for value in row)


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
        self._may_be_a_log = "GITHUB_ACTIONS" in os.environ and not _is_file(sys.stdout)

    def write(self, row: str) -> None:
        line = row.removesuffix("\r\n")
        if line.lstrip().startswith("::"):  # quotes disarm it, and leave the value as it is
            first, comma, rest = line.partition(",")
            line = f'"{first}"{comma}{rest}'
        if self._is_terminal:
            line = plain(line)
        elif self._may_be_a_log:
            line = _disarmed(line)
        sys.stdout.write(f"{line}\n")


def _is_file(stream: TextIO) -> bool:
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except OSError:
        return False


def _print_json(columns: Sequence[str], rows: Iterator[Row]) -> None:
    opening = "["
    for row in rows:
        line = _to_json(dict(zip(columns, row, strict=True)))
        if "##" in line:
            line = _BRACKETED_LOG_COMMAND.sub(r"\1\\u005b", line)
        sys.stdout.write(f"{opening}\n  {line}")
        opening = ","
    print("[]" if opening == "[" else "\n]")


def _numeric_columns(columns: Sequence[str], rows: Sequence[Row]) -> list[bool]:
    return [
        any(type(row[index]) in (int, float, Decimal) for row in rows)
        for index in range(len(columns))
    ]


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


_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_json_scalar)


def _to_json(value: object) -> str:
    try:
        return _ENCODER.encode(value)
    except ValueError:
        return _ENCODER.encode(_finite(value))


def _finite(value: object) -> object:
    """The value with null for each NaN and infinity, which JSON lacks."""
    match value:
        case float() if not math.isfinite(value):
            return None
        case list():
            return [_finite(item) for item in value]
        case dict():
            return {key: _finite(item) for key, item in value.items()}
    return value
