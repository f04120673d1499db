"""Writing prose and aligned lines that suit the window, its encoding and NO_COLOR."""

import os
import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

import click

from .output import plain

WIDTH_OF_A_PIPE = 100
WIDEST = 140
NARROWEST = 40
# With less room than this beside its figures, a name starts on the next line instead.
NARROWEST_NAME = 50
SMALL_INDENT = 10


class Styled(NamedTuple):
    text: str
    colour: str | None = None
    bold: bool = False
    dim: bool = False


Span = str | Styled


class Screen:
    """Standard output. Colour only ever repeats what the words already say."""

    def __init__(self) -> None:
        columns = shutil.get_terminal_size((WIDTH_OF_A_PIPE, 0)).columns
        self.width = min(max(columns, NARROWEST), WIDEST)
        self._encoding = sys.stdout.encoding or "ascii"
        self.has_unicode = self._encoding.lower().startswith("utf")
        self._has_colour = (
            sys.stdout.isatty()
            and not os.environ.get("NO_COLOR")
            and os.environ.get("TERM") != "dumb"
        )

    def line(self, *spans: Span) -> None:
        click.echo("".join(map(self._render, spans)).rstrip())

    def paragraph(self, text: Span, indent: int = 0) -> None:
        self.entry([" " * indent], text)

    def entry(self, figures: Sequence[Span], text: Span) -> None:
        """The figures, then text that wraps beside them. Nothing is cut, so names stay apart."""
        span = _styled(text)
        head = "".join(self._printable(_styled(figure).text) for figure in figures)
        words, indent = self._printable(span.text), len(head)
        is_cramped = self.width - indent < min(NARROWEST_NAME, len(words))
        if is_cramped and indent > SMALL_INDENT and head.strip():
            if indent > self.width:
                self.paragraph(head)
            else:
                self.line(*figures)
            figures, indent = [" " * SMALL_INDENT], SMALL_INDENT
        for piece in textwrap.wrap(words, max(self.width - indent, 1)) or [""]:
            self.line(*figures, span._replace(text=piece))
            figures = [" " * indent]

    def _printable(self, text: str) -> str:
        return plain(text).encode(self._encoding, "backslashreplace").decode(self._encoding)

    def _render(self, span: Span) -> str:
        text, colour, bold, dim = _styled(span)
        text = self._printable(text)
        if self._has_colour and text.strip() and (colour or bold or dim):
            return click.style(text, fg=colour, bold=bold or None, dim=dim or None)
        return text


def _styled(span: Span) -> Styled:
    return span if isinstance(span, Styled) else Styled(span)
