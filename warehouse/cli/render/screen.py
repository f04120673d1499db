"""Printing for people. Text from inputs is never trusted, and rich is imported only to lay it out.

Colour only ever repeats what the words already say.
"""

from __future__ import annotations

import logging
import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import click

from ...markup import escape_markdown, one_line

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.text import Text

ERROR_STATUS = 2
MOST_LISTED = 15

Span = str | tuple[str, str]  # text, or text and its style
Cell = Span | list[Span]

# CI services obey `::error::` at the start of a line of their log, and `##[error]` or
# `##vso[task...]` anywhere in one. This finds the place for a backslash that disarms each.
_LOG_COMMAND = re.compile(r"(?:^|(?<=\r))[^\S\r\n]*(?=::)|##[a-z]*(?=\[)", re.MULTILINE)


def disarmed(text: str) -> str:
    return _LOG_COMMAND.sub(r"\g<0>\\", text) if "::" in text or "##" in text else text


def plain(text: str) -> str:
    """The text on one line, with nothing that a terminal or a CI log would act on."""
    return disarmed(one_line(text))


def markdown_text(text: str) -> str:
    """The text for a Markdown line or table cell, which may also end up in a CI log."""
    return disarmed(escape_markdown(text))


def printable(text: str) -> str:
    """Plain text, with what the encoding of stdout lacks spelled out."""
    encoding = sys.stdout.encoding or "ascii"
    return plain(text).encode(encoding, "backslashreplace").decode(encoding)


def echo(text: str, colour: str | None = None, err: bool = False) -> None:
    """One line that is never wrapped, for scripts to read and people to paste."""
    has_colour = colour and not os.environ.get("NO_COLOR")
    click.echo(click.style(plain(text), colour, bold=True) if has_colour else plain(text), err=err)


def warn(*texts: str) -> None:
    for text in texts:
        echo(f"warning: {text}", err=True)


def error(text: str) -> None:
    echo(f"error: {text}", err=True)


def exit_on(errors: Sequence[object]) -> None:
    """End a command that carried on past some errors."""
    for problem in errors:
        error(str(problem))
    if errors:
        sys.exit(ERROR_STATUS)


class Notices(logging.Handler):
    """Prints what the library has to say beside a command's own result."""

    def emit(self, record: logging.LogRecord) -> None:
        echo(record.getMessage(), err=True)


def width() -> int:
    """Of the window or, in a pipe, 100 columns."""
    return max(shutil.get_terminal_size((100, 0)).columns, 40)


def say(*paragraphs: Cell, indent: int = 0, style: str = "") -> None:
    grid(([(each, style) if isinstance(each, str) else each] for each in paragraphs), indent)


def heading(title: str) -> None:
    say("", title, style="bold")


def listing(rows: Sequence[Sequence[Cell]], more: str = "", most: int = MOST_LISTED) -> None:
    """The first rows, and a count of the rest. `more` is how to see those."""
    grid(rows[:most])
    and_more(len(rows) - most, more)


def and_more(count: int, how: str = "") -> None:
    if count > 0:
        say(f"and {count:,} more" + (f" ({how})" if how else ""), indent=2, style="dim")


def grid(rows: Iterable[Sequence[Cell]], indent: int = 2, wraps_all: bool = False) -> None:
    """Aligned columns, of which the last wraps. Nothing is cut, so long names stay apart."""
    from rich.padding import Padding
    from rich.table import Table

    table = Table.grid(padding=(0, 2 if wraps_all else 1))
    for row in rows:
        table.add_row(*map(_text, row))
    for column in table.columns:
        column.overflow = "fold"
        column.no_wrap = not wraps_all and column is not table.columns[-1]
    _show(Padding.indent(table, indent))


def _text(cell: Cell) -> Text:
    from rich.text import Text

    spans = cell if isinstance(cell, list) else [cell]
    pairs = ((span, "") if isinstance(span, str) else span for span in spans)
    return Text.assemble(*((printable(text), style) for text, style in pairs))


def _show(layout: RenderableType) -> None:
    from rich.console import Console

    console = Console(width=width(), color_system=None if os.environ.get("NO_COLOR") else "auto")
    with console.capture() as captured:
        console.print(layout)
    for line in captured.get().splitlines():
        print(disarmed(line.rstrip()))  # again, as wrapping makes new starts of lines
