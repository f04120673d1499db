"""The commands that answer a question. A table is for people, and any other format gives rows."""

import re
from datetime import UTC, date, datetime, timedelta
from typing import Any

import click

from ...api import VERDICTS, Warehouse
from ..options import (
    NUMBER,
    choice,
    command,
    day,
    format_option,
    option,
    project_option,
    runner_option,
)
from ..render.comparison import print_comparison
from ..render.digest import print_digest
from ..render.explanation import print_explanation
from ..render.incidents import caveats, print_overview
from ..render.rows import FORMATS, print_frame
from ..render.screen import warn
from ..render.trends import print_histories, print_noise

PULL_REQUEST = re.compile(r"(?:#|pr[:/#-]?|pull/)(\d{1,9})", re.IGNORECASE)

branch_option = option("--branch NAME", "This branch instead of main.")


@command
@project_option
@runner_option
@branch_option
@choice("--verdict VERDICT", "Only this verdict", VERDICTS, "verdicts", multiple=True)
@option("--since YYYY-MM-DD", "Only commits of this day or later.", type=day)
@option("--until YYYY-MM-DD", "Only commits of this day or earlier.", type=day)
@option("--incident ID", "Only this incident, with all its tests.", type=int)
@option("--all", "Also what is acknowledged, muted, recovered or stale.", "include_closed")
@format_option
def regressions(warehouse: Warehouse, output_format: str, **filters: Any) -> None:
    """Show what got slower on main, and whether to believe it.

    The table groups what needs action by incident. The other formats give a row per test.
    """
    if output_format == "table":
        print_overview(warehouse._overview(**filters))
        return
    rows = warehouse.regressions(**filters)
    print_frame(rows, output_format)
    if rows.is_empty():
        warn(*caveats(warehouse._overview(**filters)))


@command
@click.argument("incident")
@format_option
def explain(warehouse: Warehouse, incident: str, output_format: str) -> None:
    """Say why an incident may have happened, and what to do next.

    INCIDENT is its number in `benchhouse regressions`, or a commit at which tests got faster.
    Formats other than table give a row per piece of evidence.
    """
    found = warehouse.explain(incident)
    if output_format == "table":
        print_explanation(found)
        return
    if "withdrawn_at" in found.incident:
        warn(f"incident {incident} was withdrawn: {found.incident['reason']}")
    print_frame(found.evidence, output_format)


@command
@click.argument("before", metavar="[A", required=False)
@click.argument("after", metavar="B]", required=False)
@option("--pr NUMBER", "A pull request and its base, in place of A and B.", type=NUMBER)
@choice("--by UNIT", "One row for each", ["test", "family", "suite"], default="test")
@project_option
@runner_option
@option("--at REF", "The commit at which to compare two runners, if not their last.")
@format_option
def compare(
    warehouse: Warehouse,
    before: str | None,
    after: str | None,
    pr: int | None,
    by: str,
    output_format: str,
    **options: Any,
) -> None:
    """Show what changed from A to B, with 95% intervals.

    A and B are tags, branches, shas or dates, or else two runners. `base '#123'` is the same as
    --pr 123.
    """
    named_pr = PULL_REQUEST.fullmatch(after or before or "")
    if named_pr and pr is None and (after is None or before in ("base", "main", "master")):
        before, after, pr = None, None, int(named_pr[1])
    found = warehouse.compare(before, after, pr=pr, **options)
    if output_format == "table":
        print_comparison(found, before or "the base", after or f"PR {pr}", by)
        return
    warn(*found.notes)
    rows = {"test": found.results.drop("short_id"), "family": found.families, "suite": found.suites}
    print_frame(rows[by], output_format)


@command
@option("--since YYYY-MM-DD", "From this day on, if not a week ago.", type=day)
@project_option
@choice("--format FORMAT", "The note, or a row per item", FORMATS, "output", default="markdown")
def digest(warehouse: Warehouse, since: date | None, project: str | None, output: str) -> None:
    """Write the weekly note: what is new, fixed, open and faster."""
    found = warehouse.digest(
        since or datetime.now(UTC).date() - timedelta(weeks=1), project=project
    )
    if output == "markdown":
        print_digest(found)
    else:
        print_frame(found.items, output)


@command
@click.argument("test")
@project_option
@runner_option
@option("--metric NAME", "Only this metric.")
@branch_option
@format_option
def trend(warehouse: Warehouse, output_format: str, **options: Any) -> None:
    """Draw a test's history, with its level and change points.

    TEST is a name, part of one, or a glob with * and ?. Brackets are literal. When many series
    match, each gets one line.
    """
    if output_format == "table":
        print_histories(warehouse._histories(**options))
    else:
        print_frame(warehouse.trend(**options), output_format)


@command
@project_option
@runner_option
@option("--limit N", "How many to list, if not 20 in a table and all otherwise.", type=NUMBER)
@format_option
def noise(warehouse: Warehouse, limit: int | None, output_format: str, **options: Any) -> None:
    """Rank the tests by the smallest slowdown that one run can prove."""
    series = warehouse.noise(**options)
    if output_format == "table":
        print_noise(series, limit or 20)
    else:
        print_frame(series.drop("short_id")[:limit], output_format)
