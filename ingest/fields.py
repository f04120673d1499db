"""Looks up optional fields in parsed JSON. A field that is absent or misshapen is None."""

from datetime import datetime
from typing import Any

from benchhouse.ingest.times import parse_time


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


def time_at(node: Any, *path: str | int) -> datetime | None:
    value = value_at(node, *path)
    try:
        return parse_time(str(value)) if value else None
    except ValueError:
        return None


def first_line(text: str | None) -> str | None:
    return (text or "").strip().partition("\n")[0].strip() or None
