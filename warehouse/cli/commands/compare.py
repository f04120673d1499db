"""The `compare` command: what changed between two commits, two runners, or in a pull request."""

import re

import click

from ...api import Warehouse
from ..options import format_option, with_warehouse
from ..render.comparison import print_comparison
from ..render.output import print_frame, warn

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
        print_comparison(found, before or "the base", after or f"PR {pr}", by)
        return
    for note in found.notes:
        warn(note)
    rows = {"test": found.results.drop("short_id"), "family": found.families, "suite": found.suites}
    print_frame(rows[by], output_format)
