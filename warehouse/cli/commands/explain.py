"""The `explain` command."""

import click

from ...api import Warehouse
from ..options import format_option, with_warehouse
from ..render.output import print_frame


@click.command()
@click.argument("incident", type=int)
@format_option
@with_warehouse
def explain(warehouse: Warehouse, incident: int, output_format: str) -> None:
    """Say why an incident may have happened, and what to do next.

    INCIDENT is its number in `benchhouse regressions`. Formats other than table give a row per
    piece of evidence.
    """
    from ..render.explanation import print_explanation

    found = warehouse.explain(incident)
    if output_format == "table":
        print_explanation(found)
    else:
        print_frame(found.evidence, output_format)
