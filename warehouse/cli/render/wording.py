"""Numbers, commits, names and commands as people say them."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import click

Row = Mapping[str, Any]

_PREFIXES = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, "")]
_FRACTIONS_OF_A_SECOND = [(1.0, "s"), (1e-3, "ms"), (1e-6, "us"), (1e-9, "ns"), (1e-12, "ps")]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tally(words: Iterable[str]) -> str:
    return ", ".join(f"{count:,} {word}" for word, count in Counter(words).items())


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


def movement(before: float | None, after: float | None, unit: str) -> str:
    return " to ".join(quantity(value, unit) for value in (before, after) if value is not None)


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


def runner_name(row: Row) -> str:
    """With its environment. It is empty if the runner was never named."""
    name = f"{row['runner']} ({row['environment']})" if row["environment"] else row["runner"]
    return "" if name == "default" else str(name)


def on(*runners: str) -> str:
    """To follow a test's name: ` on CPU and GPU`, or nothing if no runner was ever named."""
    *others, last = runners
    if others:
        return f" on {', '.join(others)} and {last}"
    return "" if last in ("", "default") else f" on {last}"


def place(row: Row) -> str:
    """The project and runner, without those that were never named."""
    if row["project"] == "default":
        return runner_name(row)
    return f"{row['project']}{on(runner_name(row))}"


def sentences(text: str) -> str:
    """A sentence for each fact of a reason. A sha or a test that starts one keeps its case."""
    facts = [re.sub(r"^[a-z](?=[a-z']*[,:]?( |$))", _upper, fact) for fact in text.split("; ")]
    return " ".join(fact if fact.endswith((".", "?", "!")) else f"{fact}." for fact in facts)


def _upper(letter: re.Match[str]) -> str:
    return letter[0].upper()


def command_line(*arguments: object, **options: object) -> str:
    """A command to suggest, on the warehouse that this one was given."""
    given = click.get_current_context().params
    options |= {"db": given["db"], "config": given["config"]}
    flags = [word for name, value in options.items() if value for word in (f"--{name}", value)]
    return shlex.join(map(str, ["benchhouse", *arguments, *flags]))
