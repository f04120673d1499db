"""Parses JSON within the limits, with errors that name the line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError

_DECODER = json.JSONDecoder(strict=False)  # people paste raw tabs into strings
# What C, Go and MSVC print for a number that is not finite. Strings match too, to be passed over.
_NOT_FINITE = r"[+-]?(?:q?nan(?:\(\w*\))?|inf(?:inity)?|1\.#[a-z]+0*)(?!\w)"
_STRING_OR_NOT_FINITE = re.compile(
    rf'("(?:[^"\\]|\\.)*+")|{_NOT_FINITE}', re.IGNORECASE | re.DOTALL
)
_NOT_BLANK = re.compile(r"\S")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(?P<lone>\\ud[89a-f]..)", re.IGNORECASE)


def parse_value(source: str, text: str, start: int = 0) -> Any:
    """The one JSON value in `text` from `start` on. A semicolon may follow it, as in a script."""
    value, text, end = _decode(source, without_lone_surrogates(text), start)
    if text[end:].strip() not in ("", ";"):
        problem = "more text follows the JSON; save each JSON document in a file of its own"
        raise InputError(source, problem, text.count("\n", 0, end) + 1)
    return value


def parse_values(source: str, text: str) -> Iterator[Any]:
    """Each of the JSON values that follow one another in `text`."""
    text = without_lone_surrogates(text)
    position = _skip_blanks(text, 0)
    while position < len(text):
        value, text, position = _decode(source, text, position)
        yield value


def array_items(source: str, text: str) -> Iterator[tuple[int, str, Any]]:
    """The line, the text and the value of each item of the one JSON array in `text`."""
    text = without_lone_surrogates(text)
    line, counted, position = 1, 0, _skip_blanks(text, 0)
    mark = "["
    while text.startswith(mark, position):
        start = _skip_blanks(text, position + 1)
        if text.startswith("]", start):
            position = start
            break
        value, text, position = _decode(source, text, start)
        line, counted, mark = line + text.count("\n", counted, start), start, ","
        yield line, text[start:position].rstrip(), value
    if text[position:].strip() != "]":
        parse_value(source, text)  # for its account of what is wrong
        raise InputError(source, "is not one JSON array")


def json_text(value: Any) -> str:
    """A string as it is, and any other value as JSON."""
    if isinstance(value, str):
        return value
    return repr(value) if type(value) in (int, float) else json.dumps(value)  # repr is quicker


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


def _decode(source: str, text: str, start: int, is_mended: bool = False) -> tuple[Any, str, int]:
    """A value, the text as it had to be mended, and where in that the next value starts."""
    try:
        value, end = _DECODER.raw_decode(text, _skip_blanks(text, start))
    except json.JSONDecodeError as error:
        near = text[max(start, error.pos - 1) : error.pos + 20]
        if not is_mended and re.search(_NOT_FINITE, near, re.IGNORECASE):
            rest = _STRING_OR_NOT_FINITE.sub(lambda found: found[1] or "NaN", text[start:])
            return _decode(source, text[:start] + rest, start, is_mended=True)
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "it ends early, so the file may be truncated" if is_cut else error.msg.lower()
        raise InputError(source, f"not valid JSON: {cause}", error.lineno) from None
    except RecursionError:
        raise InputError(source, "the JSON is nested too deeply to be read") from None
    except ValueError:
        raise InputError(source, "not valid JSON: a number has thousands of digits") from None
    return value, text, _skip_blanks(text, end)


def _skip_blanks(text: str, position: int) -> int:
    return found.start() if (found := _NOT_BLANK.search(text, position)) else len(text)


def without_lone_surrogates(text: str) -> str:
    """Half an emoji, as JavaScript leaves when it shortens a string, cannot be stored."""
    if not _SURROGATE.search(text):
        return text
    return _ESCAPE.sub(lambda escape: r"\ufffd" if escape["lone"] else escape[0], text)
