"""The small CSV reports of tools that also write JSON."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from ...errors import InputError
from ...source.document import Document
from .records import Record

_LINES_ABOVE = 20  # of titles or a log
_LONGEST_HEADER = 10_000


class Header(NamedTuple):
    lines_above: int
    delimiter: str
    names: list[str]


def find_header(document: Document, *names: str) -> Header | None:
    """The first row with columns of these names, in any case and with any unit in brackets."""
    spellings = {name.lower(): name for name in names}
    for at, line in enumerate(document.head.split("\n", _LINES_ABOVE)[:_LINES_ABOVE]):
        if len(line) > _LONGEST_HEADER or not all(name in line.lower() for name in spellings):
            continue
        delimiter = max(",;\t", key=line.count)
        split = csv.reader([line.strip()], delimiter=delimiter, skipinitialspace=True)
        cells = [cell.strip() for cell in next(split)]
        if spellings.keys() <= {re.sub(r" \[.*\]$", "", cell).lower() for cell in cells}:
            return Header(at, delimiter, [spellings.get(cell.lower(), cell) for cell in cells])
    return None


def sheet_records(document: Document, header: Header) -> Iterator[Record]:
    """The rows under the header, each as a dict. One that is cut short lacks its last keys."""
    first, *lines = document.text().split("\n")[header.lines_above :]
    rows = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
    above = header.lines_above + 1
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            if any(cells) and lines[rows.line_num - 1] not in (first, "```"):
                yield above + rows.line_num, dict(zip(header.names, cells, strict=False))
    except csv.Error as error:
        line = above + rows.line_num
        raise InputError(document.source, f"not valid CSV: {error}", line) from None
