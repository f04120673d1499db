"""Looks up optional fields in parsed JSON. A field that is absent or misshapen is None."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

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


def first_line(text: str | None) -> str | None:
    return (text or "").strip().partition("\n")[0].strip() or None
