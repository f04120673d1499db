"""The `schema` command."""

import click

from ...api import Warehouse
from ..options import format_option, with_warehouse
from ..render.output import print_frame


@click.command()
@click.argument("view", required=False)
@format_option
@with_warehouse
def schema(warehouse: Warehouse, view: str | None, output_format: str) -> None:
    """List the views, or the columns of VIEW, with what each means."""
    print_frame(warehouse.schema(view), output_format)
