"""Walks the records of a tool's JSON file, so that a bad one costs only itself."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ...errors import RECORD_ERRORS, InputError
from ...source.document import Document
from ...source.jsontext import key_lines
from ...values.ids import with_params
from ...values.numbers import parse_number
from .measurements import BadRow, Finding, Measurement

Record = tuple[int | None, Any]  # its line, where that can be told, and its JSON

_STRING = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?')
_BRACKETED_TEXT = re.compile(r'\s*\[[^\]{"\n]+\]')  # as a log starts: [12:00:00] or [INFO]
_LARGEST_COUNT = 2**62


def opens_with(document: Document, bracket: str, *keys: str) -> bool:
    """Whether the head is JSON that opens with `bracket` and has all of these keys."""
    head = document.head
    if not head.lstrip().startswith(bracket) or _BRACKETED_TEXT.match(head):
        return False
    return all(f'"{key}"' in head and re.search(rf'"{key}"\s*:', head) for key in keys)


def listed_records(document: Document, records: Any, name_key: str) -> list[Record]:
    """The items of a JSON array, each of which has its name under `name_key`."""
    if not isinstance(records, list):
        raise InputError(
            document.source, "lacks the list of benchmarks that its format should have"
        )
    is_named = [isinstance(record, dict) and name_key in record for record in records]
    lines = iter(key_lines(document.text(), name_key, sum(is_named)))
    return [
        (next(lines) if named else None, record)
        for named, record in zip(is_named, records, strict=True)
    ]


def keyed_records(document: Document, records: Any) -> list[Record]:
    """The (name, value) pairs of a JSON object."""
    if not isinstance(records, dict):
        raise InputError(document.source, "lacks the named benchmarks that its format should have")
    text = document.text()
    if "\n" not in text.rstrip():
        return [(1, pair) for pair in records.items()]
    lines: dict[str, int] = {}
    line, position = 1, 0
    for literal in _STRING.finditer(text):
        if literal[2]:
            line += text.count("\n", position, literal.start())
            position = literal.start()
            lines.setdefault(json.loads(literal[1], strict=False), line)
    return [(lines.get(name), (name, value)) for name, value in records.items()]


def measure_each(
    records: Iterable[Record], measure: Callable[[Any], Iterable[Measurement]]
) -> Iterator[Finding]:
    """What `measure` finds in each record, or why the record is bad."""
    for line, record in records:
        try:
            yield from [each._replace(line=line) for each in measure(record)]
        except RECORD_ERRORS as error:
            yield BadRow(line, json.dumps(record, ensure_ascii=False), _cause(error))


def number(value: Any) -> float:
    """A JSON number, or one that a script wrote as a string."""
    if type(value) is float:
        return value
    if isinstance(value, str):
        return float("nan") if value == "NaN" else parse_number(value)
    if type(value) is not int:
        raise ValueError(f"{json.dumps(value)[:40]} is not a number")
    return float(value)


def optional_number(value: Any) -> float | None:
    """A figure beside the value, which is not worth losing the value for."""
    try:
        return None if value is None else number(value)
    except (ValueError, OverflowError):
        return None


def optional_count(value: Any) -> int | None:
    return int(value) if type(value) in (int, float) and 1 <= value < _LARGEST_COUNT else None


def string(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{json.dumps(value)[:40]} is not text")
    return value


def python_text(representation: str) -> str:
    """A repr() without a string's quotes, or an object's address, which differs from run to run."""
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", representation)
    quoted = re.fullmatch(r"""u?(['"])(.+)\1""", text)
    return quoted[2] if quoted else text


def param_texts(params: dict[str, Any] | None) -> dict[str, str]:
    """Named parameters as text, in the order of their names."""
    return {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in sorted((params or {}).items())
    }


def parametrized(name: str, params: dict[str, Any] | None) -> Measurement:
    """A test, as yet without figures, whose tool lists its named parameters apart from its name."""
    named = param_texts(params)
    values = list(named.values())
    return Measurement(with_params(name, values), "", None, params=values, named_params=named)


def parts_as_params(parts: list[str], named: re.Pattern[str]) -> dict[str, Any]:
    """A measurement's fields for the parts of its name. `named` splits one into name and value."""
    matches = [named.fullmatch(part) for part in parts]
    return {
        "params": [match[2] if match else part for part, match in zip(parts, matches, strict=True)],
        "named_params": {match[1]: match[2] for match in matches if match},
    }


def _cause(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"{error} is missing"
    if isinstance(error, ValueError):
        return str(error)
    return "the record does not have the structure of its format"
