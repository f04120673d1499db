"""Finds the header and the delimiter of a CSV file from its first lines."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePath

from ..source.document import HEAD_SIZE, Document
from .sample import SAMPLE_ROWS, Sample
from .table import limit_columns

_DELIMITERS = ",;\t|"
_HEADER_LINES = 50


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    header: list[str]  # as written; one for each cell of a row
    header_line: int
    rows: list[list[str]]  # the first ones below the header

    @property
    def sample(self) -> Sample:
        return Sample(self.header, self.rows, self.header_line)

    @property
    def is_table(self) -> bool:
        """Unlike prose, or a title such as `Date,2024-03-01`, a header has rows like it."""
        is_name = (not re.search(r'["{]|^\s*\d[\d\s.,:/+TZ-]*$', name) for name in self.header)
        fitting = sum(len(row) == len(self.header) for row in self.rows)
        return all(is_name) and fitting * 2 >= len(self.rows) > 0


def candidates(document: Document, is_header: Callable[[list[str]], bool]) -> Iterator[Dialect]:
    """Each way to split one of the first lines that gives a header, earliest line first."""
    # Not `document.head`, whose tidied line ends would change the lines' numbers.
    head = document.head_bytes.decode(document.encoding, "replace")
    lines = re.split(r"\r\n|\r|\n", head, maxsplit=_HEADER_LINES + SAMPLE_ROWS)
    if len(document.head_bytes) == HEAD_SIZE or len(lines) > _HEADER_LINES + SAMPLE_ROWS:
        lines = lines[:-1] or lines  # which is not a whole line
    for number, line in enumerate(lines[:_HEADER_LINES], start=1):
        if line.startswith('{"'):  # JSON Lines
            continue
        if PurePath(document.name).suffix.lower() in (".csv", ".tsv"):
            limit_columns(document.source, max(map(line.count, _DELIMITERS)) + 1, number)
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            header = _split(line, delimiter) if delimiter in line else []
            if header and is_header([name.strip() for name in header]):
                rows = (_split(row, delimiter) for row in lines[number : number + SAMPLE_ROWS])
                sample = [row for row in rows if any(row) and not row[0].startswith("#")]
                yield Dialect(delimiter, _fit(header, sample), number, sample)


def _split(line: str, delimiter: str) -> list[str]:
    if '"' not in line:
        return line.split(delimiter)
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def _fit(header: list[str], sample: list[list[str]]) -> list[str]:
    """Allow for a writer that ends either the header or the rows with a delimiter, but not both."""
    rows = sample[:-1] or sample  # the file may end in the middle of a row
    if rows and all(len(row) == len(header) + 1 and not row[-1] for row in rows):
        return [*header, ""]
    if rows and not header[-1] and all(len(row) == len(header) - 1 for row in rows):
        return header[:-1]
    return header
