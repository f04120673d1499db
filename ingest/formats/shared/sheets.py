"""The small CSV reports of tools that also write JSON."""

import csv
import re
from collections.abc import Iterator

from ...errors import InputError
from ...source.document import Document
from .records import Record


def header_pattern(first: str, *later: str) -> re.Pattern[str]:
    """Finds a header row that has columns like these, in this order, and captures its delimiter."""
    cells = "".join(rf'(?:.*?\1)??"?(?:{column})' for column in later)
    return re.compile(rf'^"?(?:{first})"?([,;\t]){cells}.*', re.MULTILINE)


def sheet_records(document: Document, header: re.Pattern[str]) -> Iterator[Record]:
    """The rows under the header, each as a dict. One that is cut short lacks its last keys."""
    text = document.text()
    if not (found := header.search(text)):
        raise InputError(document.source, "is not JSON, and has no header row of its tool's CSV")
    above = text.count("\n", 0, found.start())
    rows = csv.reader(text[found.start() :].splitlines(keepends=True), delimiter=found[1])
    try:
        names = [name.strip() for name in next(rows)]
        for row in rows:
            if any(cells := [cell.strip() for cell in row]) and cells != names:
                yield above + rows.line_num, dict(zip(names, cells, strict=False))
    except csv.Error as error:
        raise InputError(
            document.source, f"not valid CSV: {error}", above + rows.line_num
        ) from None
