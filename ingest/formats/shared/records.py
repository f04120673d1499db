"""Walks the records of a tool's file, so that a bad one costs only itself."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ...builder import BadRow, Measurement, Outcome, with_params
from ...errors import RECORD_ERRORS
from ...source.document import Document
from ...source.jsontext import json_text, key_lines
from ...tables.delimited import csv_tables
from ...tables.table import LINE, PROBLEM, TEXT, Table, tidy
from ...values.fields import number, string

Record = tuple[int | None, Any]  # its line, where that can be told, and its JSON

_MISSHAPEN = "the record does not have the structure of its format"
_BRACKETED_TEXT = re.compile(r'\s*\[[^\]{"\n]+\]')  # as a log starts: [12:00:00] or [INFO]


def opens_with(document: Document, brackets: str, *keys: str) -> bool:
    """Whether the head is JSON that opens with such a bracket, and has a key like each pattern."""
    head = document.head
    if not head.lstrip().startswith(tuple(brackets)) or _BRACKETED_TEXT.match(head):
        return False
    return all(re.search(rf'"(?:{key})"\s*:', head) for key in keys)


def listed_records(document: Document, records: Any, name_key: str) -> list[Record]:
    """The items of a JSON array, each of which has its name under `name_key`."""
    if not isinstance(records, list):
        raise document.error("lacks the list of benchmarks that its format should have")
    is_named = [isinstance(record, dict) and name_key in record for record in records]
    lines = iter(key_lines(document.json_text, name_key, sum(is_named)))
    return [
        (next(lines) if named else None, record)
        for named, record in zip(is_named, records, strict=True)
    ]


def keyed_records(document: Document, records: Any) -> Iterator[Record]:
    """The (name, value) pairs of a JSON object."""
    if not isinstance(records, dict):
        raise document.error("lacks the named benchmarks that its format should have")
    text, line, position = document.json_text, 1, 0
    for name, value in records.items():
        if (found := text.find(f'"{name}"', position)) >= 0:
            line, position = line + text.count("\n", position, found), found
        yield line if found >= 0 else None, (name, value)


def measure_each(
    records: Iterable[Record], measure: Callable[[Any], Iterable[Measurement]]
) -> Iterator[Outcome]:
    """What `measure` finds in each record, with its types checked, or why the record is bad."""
    for line, record in records:
        try:
            yield from [
                each.but(
                    test_id=string(each.test_id),
                    unit_text=string(each.unit_text),
                    value=number(each.value) if each.status == "ok" else None,
                    line=line,
                )
                for each in measure(record)
            ]
        except RECORD_ERRORS as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else _MISSHAPEN
            cause = str(error) if isinstance(error, ValueError) else cause
            yield BadRow(line, json.dumps(record, ensure_ascii=False), cause)


def find_sheet(document: Document, *names: str) -> Table | None:
    """A tool's CSV with columns of these names, in any case and with any unit in brackets."""
    spellings = {name.lower(): name for name in names}

    def is_header(cells: list[str]) -> bool:
        return spellings.keys() <= {cell.partition(" [")[0].lower() for cell in cells}

    sheets = (each for each in csv_tables(document, is_header) if each.delimiter != "|")
    if sheet := next(sheets, None):
        sheet.header = [spellings.get(name.lower(), name) for name in map(tidy, sheet.header)]
    return sheet


def measure_rows(
    sheet: Table, measure: Callable[[Any], Iterable[Measurement]]
) -> Iterator[Outcome]:
    """As `measure_each`, with each row of a sheet for a record."""
    for piece in sheet.pieces(sheet.columns):
        for row in sheet.with_text(piece).iter_rows(named=True):
            cells = {each.heading: tidy(row[each.name] or "") for each in sheet.columns}
            if row.get(PROBLEM):
                yield BadRow(row[LINE], row[TEXT], row[PROBLEM])
            else:
                yield from measure_each([(row[LINE], cells)], measure)


def python_text(representation: str) -> str:
    """A repr() without a string's quotes, or an object's address, which differs from run to run."""
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", representation)
    quoted = re.fullmatch(r"""u?(['"])(.+)\1""", text)
    return quoted[2] if quoted else text


def parametrized(name: str, params: dict[str, Any] | None) -> Measurement:
    """A test, as yet without a value, whose tool lists its named parameters apart from its name."""
    named = {key: json_text(value) for key, value in sorted((params or {}).items())}
    values = list(named.values())
    return Measurement(with_params(string(name), values), params=values, named_params=named)


def with_parts(test: Measurement, parts: Sequence[str], named: re.Pattern[str]) -> Measurement:
    """With the parts of its name for parameters. `named` splits one into name and value."""
    matches = [named.fullmatch(part) for part in parts]
    return test.but(
        params=[match[2] if match else part for part, match in zip(parts, matches, strict=True)],
        named_params={match[1]: match[2] for match in matches if match},
    )
