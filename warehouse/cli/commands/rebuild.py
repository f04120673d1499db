"""The `rebuild` command."""

import click

from ...api import Warehouse
from ..options import with_warehouse
from ..render.output import plain
from ..render.progress import progress_display


@click.command()
@with_warehouse
def rebuild(warehouse: Warehouse) -> None:
    """Apply the configured settings and analyse everything again.

    Stored results, incident ids and triage are kept. Any command that changes the warehouse
    does this too when it must, so this is for when there is nothing to ingest.
    """
    with progress_display() as progress:
        warehouse.rebuild(progress=progress)
    click.echo(f"Rebuilt {plain(str(warehouse.db))}.")
