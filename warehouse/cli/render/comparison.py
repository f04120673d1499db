"""A comparison in the terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from .output import counted
from .screen import Screen, Span, Styled
from .wording import Row, lane, percent, quantity, short_sha

if TYPE_CHECKING:
    from ...query.compare import Comparison

MOST_LISTED = 15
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
    screen = Screen()
    before, after = short_sha(before), short_sha(after)
    results = found.results
    verdicts = Counter(results["verdict"])
    counts = [f"{verdicts[name]:,} {name}" for name in [*HEADINGS, "unchanged"] if verdicts[name]]
    title = f"{results['project'][0]}, {before} to {after}: {', '.join(counts)}."
    screen.paragraph(Styled(title, bold=True))
    _print_suites(screen, found)
    notes = list(found.notes)
    if assumed := int(results["is_noise_assumed"].sum()):
        notes.append(f"the history is short, so the noise of {counted(assumed, 'test')} is assumed")
    for note in notes:
        screen.paragraph(Styled(f"Note: {note}.", "yellow"), indent=2)

    if by == "family":
        rows: Sequence[Row] = found.families.filter(found.families["tests"] > 0).to_dicts()
        _print_rows(screen, found, "Families", rows, most=len(rows))
    elif by == "test":
        moved = results.filter(results["change_pct"].ne_missing(0))
        for verdict, heading in HEADINGS.items():
            rows = moved.filter(verdict=verdict).to_dicts()
            _print_rows(screen, found, heading.format(before=before, after=after), rows)


def _print_suites(screen: Screen, found: Comparison) -> None:
    ends = {
        lane(row): (row["sha_before"], row["sha_after"])
        for row in found.results.unique(["runner", "environment"]).iter_rows(named=True)
    }
    for row in found.suites.filter(found.suites["tests"] > 0).iter_rows(named=True):
        shas = ends[lane(row)]
        span = f", {' to '.join(dict.fromkeys(map(short_sha, shas)))}" if all(shas) else ""
        screen.paragraph(
            f"{lane(row)}{span}: {row['metric']} {_direction(row)} {_interval(row)},"
            f" the geometric mean of {counted(row['tests'], 'test')}.",
            indent=2,
        )


def _print_rows(
    screen: Screen, found: Comparison, heading: str, rows: Sequence[Row], most: int = MOST_LISTED
) -> None:
    if not rows:
        return
    screen.line()
    screen.paragraph(Styled(f"{heading} ({len(rows):,})", bold=True))
    has_metrics = found.suites["metric"].n_unique() > 1
    has_runners = found.suites.n_unique(["runner", "environment"]) > 1
    width = max(len(_interval(row)) for row in rows[:most])
    for row in rows[:most]:
        figures: list[Span] = ["  "]
        if row["change_pct"] is not None:
            figures += [
                Styled(f"{percent(row['change_pct']):>7}", COLOURS.get(row["verdict"]), bold=True),
                Styled(f" {_interval(row):<{width}}  ", dim=True),
            ]
        name = row.get("short_id", row["family"])
        name += f" ({row['metric']})" * has_metrics + f" on {lane(row)}" * has_runners
        screen.entry(figures, ": ".join(filter(None, [name, _detail(row)])))
    if (rest := len(rows) - most) > 0:
        screen.paragraph(f"and {rest:,} more; --format csv gives them all", indent=2)


def _direction(row: Row) -> str:
    """A bare sign beside a metric such as time would read as the metric's own change."""
    return f"{abs(row['change_pct']):.1f}% {'worse' if row['change_pct'] < 0 else 'better'}"


def _interval(row: Row) -> str:
    if row["low_pct"] is None:
        return ""
    return f"({percent(row['low_pct'])} to {percent(row['high_pct'])})".replace("-0.0%", "0.0%")


def _detail(row: Row) -> str:
    if "tests" in row:
        return f"{counted(row['tests'], 'test')}, {row['verdict']}"
    values = [quantity(row[side], row["unit"]) for side in ("value_before", "value_after")]
    return " to ".join(filter(None, values)) + (", muted" if row["is_muted"] else "")
