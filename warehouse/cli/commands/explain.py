"""The `explain` command."""

import click

from ...api import Warehouse
from ..options import format_option, with_warehouse
from ..render.output import print_frame, warn


@click.command()
@click.argument("incident")
@format_option
@with_warehouse
def explain(warehouse: Warehouse, incident: str, output_format: str) -> None:
    """Say why an incident may have happened, and what to do next.

    INCIDENT is its number in `benchhouse regressions`, or a commit at which tests got faster.
    Formats other than table give a row per piece of evidence.
    """
    from ..render.explanation import print_explanation

    found = warehouse.explain(incident)
    if output_format == "table":
        print_explanation(found)
    else:
        if "withdrawn_at" in found.incident:
            warn(f"incident {incident} was withdrawn: {found.incident['reason']}")
        print_frame(found.evidence, output_format)
