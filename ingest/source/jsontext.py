"""Parses JSON within the limits, with errors that name the line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError

MAX_NESTING = 100

_DECODER = json.JSONDecoder(strict=False)  # people paste raw tabs into strings
_BLANKS = re.compile(r"\s*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(?P<lone>\\ud[89a-f]..)", re.IGNORECASE)


def parse_value(source: str, text: str, start: int = 0) -> Any:
    """The one JSON value in `text` from `start` on. A semicolon may follow it, as in a script."""
    text = _without_lone_surrogates(text)
    value, end = _decode(source, text, start)
    if text[end:].strip() not in ("", ";"):
        problem = "more text follows the JSON; save each JSON document in a file of its own"
        raise InputError(source, problem, text.count("\n", 0, end) + 1)
    return value


def parse_values(source: str, text: str) -> Iterator[Any]:
    """Each of the JSON values that follow one another in `text`."""
    text = _without_lone_surrogates(text)
    position = _skip_blanks(text, 0)
    while position < len(text):
        value, position = _decode(source, text, position)
        yield value


def key_lines(text: str, key: str, expected: int) -> list[int | None]:
    """The line of each object key `key`, or Nones unless it occurs `expected` times.

    The parser keeps no positions, but a key that every record has once locates the records.
    """
    lines: list[int | None] = []
    line, position = 1, 0
    for match in re.finditer(rf'"{re.escape(key)}"\s*:', text):
        line += text.count("\n", position, match.start())
        position = match.start()
        lines.append(line)
    return lines if len(lines) == expected else [None] * expected


def _decode(source: str, text: str, start: int) -> tuple[Any, int]:
    too_deep = f"the JSON is nested deeper than the limit of {MAX_NESTING} levels"
    try:
        value, end = _DECODER.raw_decode(text, _skip_blanks(text, start))
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "it ends early, so the file may be truncated" if is_cut else error.msg.lower()
        raise InputError(source, f"not valid JSON: {cause}", error.lineno) from None
    except RecursionError:
        raise InputError(source, too_deep) from None
    except ValueError:
        raise InputError(source, "not valid JSON: a number has thousands of digits") from None
    if _is_too_deep(value):
        raise InputError(source, too_deep)
    return value, _skip_blanks(text, end)


def _is_too_deep(value: Any) -> bool:
    level: list[Any] = [[value]]
    for _ in range(MAX_NESTING + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return False
    return True


def _skip_blanks(text: str, position: int) -> int:
    blanks = _BLANKS.match(text, position)
    return blanks.end() if blanks else position


def _without_lone_surrogates(text: str) -> str:
    """Half an emoji, as JavaScript leaves when it shortens a string, cannot be stored."""
    if not _SURROGATE.search(text):
        return text
    return _ESCAPE.sub(lambda escape: r"\ufffd" if escape["lone"] else escape[0], text)
