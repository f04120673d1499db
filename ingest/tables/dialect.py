"""Finds the header and the delimiter of a CSV file from its first lines."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..source.document import Document

_DELIMITERS = ",;\t|"
_HEADER_LINES = 50
_SAMPLE_ROWS = 50


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    header: list[str]  # as written; one for each cell of a row
    header_line: int
    sample: list[list[str]]  # the first rows below the header

    def sampled(self, position: int) -> list[str]:
        return [row[position] for row in self.sample if len(row) == len(self.header)]


def candidates(document: Document, is_header: Callable[[list[str]], bool]) -> Iterator[Dialect]:
    """Each way to split one of the first lines that gives a header, earliest line first."""
    # Not `document.head`, whose tidied line ends would change the lines' numbers.
    head = document.head_bytes.decode(document.encoding, "replace")
    lines = re.split(r"\r\n|\r|\n", head, maxsplit=_HEADER_LINES + _SAMPLE_ROWS)
    for number, line in enumerate(lines[:_HEADER_LINES], start=1):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            header = _split(line, delimiter) if delimiter in line else []
            if header and is_header([name.strip() for name in header]):
                rows = (_split(row, delimiter) for row in lines[number : number + _SAMPLE_ROWS])
                sample = [row for row in rows if any(row) and not row[0].startswith("#")]
                yield Dialect(delimiter, _fit(header, sample), number, sample)


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def _fit(header: list[str], sample: list[list[str]]) -> list[str]:
    """Allow for a writer that ends either the header or the rows with a delimiter, but not both."""
    rows = sample[:-1] or sample  # the head may end in the middle of a row
    if rows and all(len(row) == len(header) + 1 and not row[-1] for row in rows):
        return [*header, ""]
    if rows and not header[-1] and all(len(row) == len(header) - 1 for row in rows):
        return header[:-1]
    return header
