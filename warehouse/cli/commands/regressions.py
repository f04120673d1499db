"""The `regressions` command."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

import click

from ...api import VERDICTS, Warehouse
from ..options import format_option, with_warehouse
from ..render.output import print_frame, warn

if TYPE_CHECKING:
    from ...query.questions import Filters

DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.option("--project", metavar="NAME", help="Only this project.")
@click.option("--runner", metavar="NAME", help="Only this runner.")
@click.option("--branch", metavar="NAME", help="This branch instead of main.")
@click.option(
    "--verdict",
    "verdicts",
    type=click.Choice(VERDICTS, case_sensitive=False),
    multiple=True,
    metavar="VERDICT",
    help=f"Only this verdict: {', '.join(VERDICTS)}. Repeatable.",
)
@click.option("--since", type=DAY, metavar="YYYY-MM-DD", help="Only from this day on.")
@click.option("--until", type=DAY, metavar="YYYY-MM-DD", help="Only up to and including this day.")
@click.option("--incident", type=int, metavar="ID", help="Only this incident, with all its tests.")
@click.option(
    "--all",
    "include_closed",
    is_flag=True,
    help="Also what is acknowledged, muted, recovered or stale.",
)
@format_option
@with_warehouse
def regressions(
    warehouse: Warehouse,
    project: str | None,
    runner: str | None,
    branch: str | None,
    verdicts: tuple[str, ...],
    since: datetime | None,
    until: datetime | None,
    incident: int | None,
    include_closed: bool,
    output_format: str,
) -> None:
    """Show what got slower on main, and whether to believe it.

    The table groups what needs action by incident. The other formats give a row per test.
    """
    from ..render import coverage, overview

    filters: Filters = {
        "project": project,
        "runner": runner,
        "branch": branch,
        "verdicts": verdicts,
        "since": since.date() if since else None,
        "until": until.date() if until else None,
        "incident": incident,
        "include_closed": include_closed,
    }
    if output_format == "table":
        overview.print_overview(warehouse._overview(filters), filters)
        return
    rows = warehouse.regressions(**filters)
    print_frame(rows, output_format)
    if rows.is_empty():
        for caveat in coverage.caveats(warehouse._overview(filters), filters):
            warn(caveat)
