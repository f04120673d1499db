"""What `compare` prints."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .screen import MOST_LISTED, Cell, heading, listing, say
from .wording import Row, counted, movement, on, percent, runner_name, sentences, short_sha

if TYPE_CHECKING:
    from ...query.compare import Comparison

HEADINGS = {
    "worse": "Worse",
    "unconfirmed": "Unconfirmed, as one side's level has not lasted",
    "better": "Better",
    "unsure": "Unsure, as noise could explain it",
    "added": "Only in {after}",
    "removed": "Only in {before}",
}
COLOURS = {"worse": "red", "better": "green"}


def print_comparison(found: Comparison, before: str, after: str, by: str) -> None:
    before, after, results = short_sha(before), short_sha(after), found.results
    verdicts = Counter(results["verdict"])
    counts = [f"{verdicts[name]:,} {name}" for name in [*HEADINGS, "unchanged"] if verdicts[name]]
    title = f"{results['project'][0]}, {before} to {after}: {', '.join(counts)}."
    say(title.removeprefix("default, "), style="bold")
    for suite in found.suites.filter(found.suites["tests"] > 0).to_dicts():
        first = results.filter(runner=suite["runner"], environment=suite["environment"])
        say(_suite(suite, first.row(0, named=True)), indent=2)
    notes = list(found.notes)
    if assumed := int(results["is_noise_assumed"].sum()):
        notes.append(f"the history is short, so the noise of {counted(assumed, 'test')} is assumed")
    say(*(sentences(f"Note: {note}") for note in notes), indent=2, style="yellow")

    if by == "family":
        families = found.families.filter(found.families["tests"] > 0).to_dicts()
        _print_rows(found, "Families", families, most=len(families))
    elif by == "test":
        moved = results.filter(results["change_pct"].ne_missing(0))
        for verdict, title in HEADINGS.items():
            rows = moved.filter(verdict=verdict).to_dicts()
            _print_rows(found, title.format(before=before, after=after), rows)


def _suite(suite: Row, ends: Row) -> str:
    shas = ends["sha_before"], ends["sha_after"]
    span = f", {' to '.join(dict.fromkeys(map(short_sha, shas)))}" if all(shas) else ""
    # A bare sign beside a metric such as time would read as the metric's own change.
    size = round(suite["change_pct"], 1)
    change = f"{abs(size)}% {'worse' if size < 0 else 'better'}" if size else "the same"
    mean = f"the geometric mean of {counted(suite['tests'], 'test')}"
    return f"{suite['metric']}{on(runner_name(suite))}{span}: {change} {_interval(suite)}, {mean}."


def _print_rows(
    found: Comparison, title: str, rows: Sequence[Row], most: int = MOST_LISTED
) -> None:
    has_metrics = found.suites["metric"].n_unique() > 1
    has_runners = found.suites.n_unique(["runner", "environment"]) > 1

    def cells(row: Row) -> list[Cell]:
        name = row.get("short_id", row["family"]) + (f" ({row['metric']})" if has_metrics else "")
        name += on(runner_name(row)) if has_runners else ""
        change = (percent(row["change_pct"]).rjust(6), f"bold {COLOURS.get(row['verdict'], '')}")
        return [change, (_interval(row), "dim"), f"{name}: {_detail(row)}".removesuffix(": ")]

    if rows:
        heading(f"{title} ({len(rows):,})")
        listing([cells(row) for row in rows], "--format csv", most)


def _interval(row: Row) -> str:
    if row["low_pct"] is None:
        return ""
    return f"({percent(row['low_pct'])} to {percent(row['high_pct'])})".replace("-0.0%", "0.0%")


def _detail(row: Row) -> str:
    if "tests" in row:
        return f"{counted(row['tests'], 'test')}, {row['verdict']}"
    values = movement(row["value_before"], row["value_after"], row["unit"])
    return f"{values}, muted" if row["is_muted"] else values
