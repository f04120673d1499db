"""The `notify` command."""

from typing import TYPE_CHECKING

import click

from ...api import Warehouse
from .. import ERROR_STATUS
from ..options import with_warehouse
from ..render.output import error, plain
from ..render.progress import progress_display

if TYPE_CHECKING:
    from ...notify.job import Delivery


@click.command()
@click.option("--dry-run", is_flag=True, help="Print what would go, and send and record nothing.")
@with_warehouse
def notify(warehouse: Warehouse, dry_run: bool) -> None:
    """Tell each [[notify]] target of the events that it has not heard of.

    A delivery that fails gives exit status 2, and is tried again by the next run.
    """
    with progress_display() as progress:
        report = warehouse.notify(dry_run=dry_run, progress=progress)
    for delivery in report.deliveries:
        if dry_run:
            _print_draft(delivery)
        else:
            print_delivery(delivery)
    for problem in report.errors:
        error(problem)
    if report.errors:
        raise click.exceptions.Exit(ERROR_STATUS)
    if not report.deliveries:
        click.echo("Nothing to send.")


def print_delivery(delivery: "Delivery") -> None:
    verb = "Updated" if delivery.is_edit else "Sent to"
    click.echo(plain(f"{verb} {delivery.target}: {delivery.title}"))


def _print_draft(delivery: "Delivery") -> None:
    verb = "Would update" if delivery.is_edit else "Would send to"
    click.echo(plain(f"{verb} {delivery.target}: {delivery.title}"))
    for line in delivery.text.split("\n"):
        click.echo(f"    {plain(line)}".rstrip())
