"""The `compare` command: what changed between two commits, two runners, or in a pull request."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

import click

from ...api import Warehouse
from ..options import format_option, with_warehouse
from ..render.output import counted, print_frame, warn
from ..render.screen import Screen, Styled
from ..render.wording import Row, lane, percent, quantity, short_sha

if TYPE_CHECKING:
    import polars as pl

    from ...query.compare import Comparison

MOST_LISTED = 15
SECTIONS = {
    "worse": "Worse",
    "unconfirmed": "Unconfirmed, as one side's level has not lasted",
    "better": "Better",
    "added": "Added",
    "removed": "Removed",
}
COLOURS = {"worse": "red", "better": "green"}
_PULL_REQUEST = re.compile(r"(?:#|pr[:/#-]?|pull/)(\d{1,9})", re.IGNORECASE)


@click.command()
@click.argument("before", metavar="[A", required=False)
@click.argument("after", metavar="B]", required=False)
@click.option(
    "--pr",
    type=click.IntRange(1, 2**31 - 1),
    metavar="NUMBER",
    help="Compare this pull request with its base, in place of A and B.",
)
@click.option(
    "--by",
    type=click.Choice(["test", "family", "suite"]),
    default="test",
    help="One row for each test, or a geometric mean for each family or suite (default: test).",
)
@click.option("--project", metavar="NAME", help="The project, where several have A and B.")
@click.option("--runner", metavar="NAME", help="Only this runner.")
@click.option("--at", metavar="REF", help="The commit at which two runners are compared.")
@format_option
@with_warehouse
def compare(
    warehouse: Warehouse,
    before: str | None,
    after: str | None,
    pr: int | None,
    by: str,
    project: str | None,
    runner: str | None,
    at: str | None,
    output_format: str,
) -> None:
    """Show what changed from A to B, with 95% intervals.

    A and B are tags, branches, shas or dates, or else two runners. `base '#123'` is the same as
    --pr 123.
    """
    named_pr = _PULL_REQUEST.fullmatch(after or before or "")
    if named_pr and pr is None and (after is None or before in ("base", "main", "master")):
        before, after, pr = None, None, int(named_pr[1])
    found = warehouse.compare(before, after, pr=pr, project=project, runner=runner, at=at)
    if output_format == "table":
        title = f"PR {pr} against its base" if pr else f"{short_sha(before)} to {short_sha(after)}"
        is_of_runners = set(found.results["runner"]) == {(after or "").removeprefix("runner:")}
        headings = {"added": f"Only on {after}", "removed": f"Only on {before}"}
        _print_comparison(found, title, by, headings if is_of_runners else {})
        return
    for note in found.notes:
        warn(note)
    rows = {"test": found.results.drop("short_id"), "family": found.families, "suite": found.suites}
    print_frame(rows[by], output_format)


def _print_comparison(found: Comparison, title: str, by: str, headings: dict[str, str]) -> None:
    screen = Screen()
    results = found.results
    verdicts = Counter(results["verdict"])
    counts = ", ".join(
        f"{verdicts[name]:,} {name}"
        for name in [*SECTIONS, "unsure", "unchanged"]
        if verdicts[name]
    )
    screen.paragraph(Styled(f"{results['project'][0]}, {title}: {counts}.", bold=True))
    has_metrics = results["metric"].n_unique() > 1
    _print_suites(screen, found)
    for note in found.notes:
        screen.paragraph(Styled(f"Note: {note}.", "yellow"), indent=2)
    if assumed := results["is_noise_assumed"].sum():
        note = (
            f"Note: the history is short, so {counted(int(assumed), 'interval')} assume the noise."
        )
        screen.paragraph(Styled(note, "yellow"), indent=2)
    if by == "family":
        families = found.families.filter(found.families["tests"] > 0)
        _print_rows(screen, "Families", families, has_metrics, most=families.height)
    elif by == "test":
        for verdict, heading in (SECTIONS | headings).items():
            _print_rows(screen, heading, results.filter(verdict=verdict), has_metrics, MOST_LISTED)


def _print_suites(screen: Screen, found: Comparison) -> None:
    ends = {
        (row["runner"], row["environment"]): (row["sha_before"], row["sha_after"])
        for row in found.results.unique(["runner", "environment"]).iter_rows(named=True)
    }
    for row in found.suites.iter_rows(named=True):
        shas = ends[row["runner"], row["environment"]]
        span = " to ".join(dict.fromkeys(map(short_sha, shas)))
        place = f"{lane(row)}, {span}" if all(shas) else lane(row)
        if row["tests"]:
            mean = (
                f"{row['metric']} {percent(row['change_pct'])} {_interval(row)},"
                f" the geometric mean of {counted(row['tests'], 'test')}"
            )
            screen.paragraph(f"{place}: {mean}.", indent=2)


def _print_rows(
    screen: Screen, heading: str, rows: pl.DataFrame, has_metrics: bool, most: int
) -> None:
    if rows.is_empty():
        return
    screen.line()
    screen.paragraph(Styled(f"{heading} ({rows.height:,})", bold=True))
    shown = rows.head(most).to_dicts()
    width = max(len(_interval(row)) for row in shown)
    for row in shown:
        figures: list[str | Styled] = ["  "]
        if row["change_pct"] is not None:
            change = f"{percent(row['change_pct']):>7}"
            figures += [Styled(change, COLOURS.get(row["verdict"]), bold=True)]
            figures += [Styled(f" {_interval(row):<{width}}  ", dim=True)]
        name = row.get("short_id", row["family"]) + f" ({row['metric']})" * has_metrics
        screen.entry(figures, f"{name} on {lane(row)}{_detail(row)}")
    if (rest := rows.height - most) > 0:
        screen.paragraph(f"and {rest:,} more; --format csv gives them all", indent=2)


def _interval(row: Row) -> str:
    if row["low_pct"] is None:
        return ""
    return f"({percent(row['low_pct'])} to {percent(row['high_pct'])})"


def _detail(row: Row) -> str:
    if "tests" in row:
        return f": {counted(row['tests'], 'test')}, {row['verdict']}"
    values = [quantity(row[side], row["unit"]) for side in ("value_before", "value_after")]
    movement = " to ".join(filter(None, values))
    return f": {movement}" * bool(movement) + ", muted" * row["is_muted"]
