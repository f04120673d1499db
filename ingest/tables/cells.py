"""Reads the single cells that describe a run or a test. A bad one raises ValueError."""

import json
import re
from contextlib import suppress

from ..batch import Status
from ..source.jsontext import without_lone_surrogates
from ..values.numbers import GROUPING_SPACE

_FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "dirty"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "clean"), False),
}
_STATUSES: dict[str, Status] = {
    **dict.fromkeys(("ok", "pass", "passed", "success", "succeeded", "completed", "done"), "ok"),
    **dict.fromkeys(("failed", "fail", "failure", "error", "crash", "timeout", "oom"), "failed"),
    **dict.fromkeys(("skipped", "skip"), "skipped"),
}
_LARGEST_INTEGER = 2**31 - 1

# What people and tools write for "nothing", in lower case.
MISSING = ("", "-", "\u2013", "\u2014", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "\\n")
UNKNOWN = "unknown"  # what scripts write for a commit or a branch when git fails
# A data frame writes 12.0 when the column has gaps, and a spreadsheet may write 1,234.
_GROUPED = f"[1-9][0-9]{{0,2}}(?:(?:[.,]|{GROUPING_SPACE})[0-9]{{3}}){{1,5}}"
WHOLE_NUMBER = f"^#?([0-9]{{1,18}}|{_GROUPED})(?:[.,]00?)?$"


def parse_integer(name: str, text: str | None) -> int | None:
    if text is None:
        return None
    match = re.match(WHOLE_NUMBER, text)
    if match and (number := int(re.sub("[^0-9]", "", match[1]))) <= _LARGEST_INTEGER:
        return number
    raise ValueError(f"{name} {text[:40]!r} is not a whole number up to {_LARGEST_INTEGER}")


def parse_flag(name: str, text: str | None) -> bool | None:
    if text is None:
        return None
    if text.lower() not in _FLAGS:
        raise ValueError(f"{name} {text[:40]!r} is neither true nor false")
    return _FLAGS[text.lower()]


def parse_status(text: str | None) -> Status:
    if text is None:
        return "ok"
    if text.lower() not in _STATUSES:
        raise ValueError(f"status {text[:40]!r} is not ok, failed or skipped")
    return _STATUSES[text.lower()]


def parse_param_values(text: str | None) -> str | None:
    """A JSON array of plain values, as an array of strings."""
    if text is None:
        return None
    with suppress(ValueError, RecursionError):
        values = json.loads(without_lone_surrogates(text), parse_int=str, parse_float=str)
        if isinstance(values, list) and not any(isinstance(v, list | dict) for v in values):
            return json.dumps([v if isinstance(v, str) else json.dumps(v) for v in values])
    raise ValueError(f"param_values {text[:40]!r} is not a JSON array of strings")


def parse_mapping(name: str, text: str | None) -> dict[str, str]:
    """A JSON object, with each value as text. A key with no value is left out."""
    if text is None:
        return {}
    with suppress(ValueError, RecursionError):
        if isinstance(pairs := json.loads(without_lone_surrogates(text)), dict):
            return {
                key: value if isinstance(value, str) else json.dumps(value)
                for key, value in pairs.items()
                if value is not None
            }
    raise ValueError(f'{name} {text[:40]!r} is not a JSON object, such as {{"size": "8"}}')
