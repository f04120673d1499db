"""The `digest` command."""

from datetime import UTC, datetime, timedelta

import click

from ...api import Warehouse
from ..options import with_warehouse
from ..render.output import FORMATS, print_frame
from .regressions import DAY


@click.command()
@click.option(
    "--since", type=DAY, metavar="YYYY-MM-DD", help="From this day on (default: a week ago)."
)
@click.option("--project", metavar="NAME", help="Only this project.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    default="markdown",
    help="The note itself (default: markdown), or a row per item.",
)
@with_warehouse
def digest(
    warehouse: Warehouse, since: datetime | None, project: str | None, output_format: str
) -> None:
    """Write the weekly note: what is new, fixed, still open and faster."""
    from ..render.digest import print_digest

    first_day = (since or datetime.now(UTC) - timedelta(weeks=1)).date()
    found = warehouse.digest(first_day, project=project)
    if output_format == "markdown":
        print_digest(found)
    else:
        print_frame(found.items, output_format)
