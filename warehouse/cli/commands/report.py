"""The `report` command."""

from pathlib import Path

import click

from ...api import Warehouse
from ..options import with_warehouse
from ..render.output import plain


@click.command()
@click.argument("directory", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--project", metavar="NAME", help="Leave every other project out of the site.")
@with_warehouse
def report(warehouse: Warehouse, directory: Path, project: str | None) -> None:
    """Write a static site of incidents, charts, heat maps and pull requests.

    It needs no server and no network: open DIR/index.html, or publish DIR on GitHub Pages.
    An earlier report in DIR is replaced, and other files there are left alone.
    """
    click.echo(f"Wrote {plain(str(warehouse.report(directory, project=project)))}.")
