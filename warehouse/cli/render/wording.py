"""Figures, commits and lists as people say them."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

Row = Mapping[str, Any]

VERDICT_COLOURS = {"persistent": "red", "suite_wide": "magenta", "unconfirmed": "yellow"}

_PREFIXES = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, "")]
_FRACTIONS_OF_A_SECOND = [(1.0, "s"), (1e-3, "ms"), (1e-6, "us"), (1e-9, "ns"), (1e-12, "ps")]


def percent(change_pct: float | None) -> str:
    if change_pct is None:
        return ""
    return f"{change_pct:+.1f}%" if abs(change_pct) < 99.95 else f"{change_pct:+,.0f}%"


def quantity(value: float | None, unit: str, digits: int = 3) -> str:
    """Such as `1.25 ms` or `30.4k ops/s`."""
    if value is None:
        return ""
    value = float(f"{value:.{digits}g}")
    scales = _FRACTIONS_OF_A_SECOND if unit == "s" else _PREFIXES
    size, name = next(
        (scale for scale in scales if abs(value) >= scale[0]), (1.0, "s" if unit == "s" else "")
    )
    number = f"{value / size:.{max(digits, 6)}g}"
    if unit == "s":
        return f"{number} {name}"
    return f"{number} {name}{unit}" if unit in ("B", "B/s") else f"{number}{name} {unit}".rstrip()


def short_sha(sha: str | None) -> str:
    if sha is None:
        return "an unnamed commit"
    return sha[:7] if re.fullmatch("[0-9a-f]{8,}", sha) else sha


def cause(incident: Row) -> str:
    if incident["cause"] == "unknown":
        return "unknown"
    return f"{incident['cause']} ({'proven' if incident['is_cause_proven'] else 'not proven'})"


def commit_range(row: Row) -> str:
    shas = row["previous_sha"], row["commit_sha"]
    return "..".join(map(short_sha, shas)) if all(shas) else short_sha(shas[1])


def dated_commit(sha: str | None, time: datetime | None) -> str:
    if time is None:
        return short_sha(sha)
    return f"{short_sha(sha)} ({time:%Y-%m-%d})" if sha else f"{time:%Y-%m-%d}"


def lane(row: Row) -> str:
    return f"{row['runner']} ({row['environment']})" if row["environment"] else str(row["runner"])


def place(row: Row) -> str:
    """The project and runner, without those that were never named."""
    names = [name for name in (row["project"], lane(row)) if name != "default"]
    return " on ".join(names) or "The project"


def dated_at(row: Row) -> datetime | None:
    time: datetime | None = row["committed_at"] or row["measured_at"]
    return time


def joined(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def sentence(text: str) -> str:
    """A name that starts it, such as a sha or a project, keeps its case."""
    if re.match(r"[a-z']+[,;:]?( |$)", text):
        text = text[0].upper() + text[1:]
    return text + ("" if text.endswith((".", "?", "!")) else ".")
