"""Fields of parsed JSON. An optional one that is absent or misshapen is None."""

import json
from collections.abc import Callable
from datetime import datetime
from math import isfinite
from typing import Any

from .numbers import parse_number
from .times import parse_time


def value_at(node: Any, *path: str | int) -> Any:
    try:
        for step in path:
            node = node[step]
    except (LookupError, TypeError):
        return None
    return node


def text_at(node: Any, *path: str | int) -> str | None:
    value = value_at(node, *path)
    return value if isinstance(value, str) and value else None


def mapping_at(node: Any, *path: str | int) -> dict[str, Any]:
    value = value_at(node, *path)
    return value if isinstance(value, dict) else {}


def time_at(
    node: Any, *path: str | int, warn: Callable[[str], None] | None = None
) -> datetime | None:
    value = value_at(node, *path)
    try:
        return parse_time(str(value)) if value else None
    except ValueError as error:
        if warn:
            warn(f"a time is left out: {error}")
        return None


def pr_number_at(node: Any, *path: str | int) -> int | None:
    value = value_at(node, *path)
    return value if type(value) is int and 0 < value < 2**31 else None


def number(value: Any) -> float:
    """A JSON number, or one that a script wrote as a string; or ValueError."""
    if type(value) in (float, int) or value == "NaN":
        return float(value)
    if isinstance(value, str):
        return parse_number(value)
    raise ValueError(f"{json.dumps(value)[:40]} is not a number")


def optional_number(value: Any, scale: Callable[[float], float] = float) -> float | None:
    """A spread of NaN, as one sample gives, is no reason to lose the value beside it."""
    try:
        scaled = scale(value if type(value) is float else number(value))
        return scaled if isfinite(scaled) else None
    except (ValueError, OverflowError):
        return None


def optional_count(value: Any) -> int | None:
    return int(value) if type(value) in (int, float) and 1 <= value < 2**62 else None


def string(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{json.dumps(value)[:40]} is not text")
    return value


def first_line(text: str | None) -> str | None:
    return (text or "").strip().partition("\n")[0].strip() or None
