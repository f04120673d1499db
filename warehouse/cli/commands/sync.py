"""The `sync` command."""

from itertools import groupby
from typing import TYPE_CHECKING

import click

from ...api import Warehouse
from .. import ERROR_STATUS
from ..options import with_warehouse
from ..render.output import counted, error, plain
from ..render.progress import progress_display
from ..render.wording import Row, joined, percent, short_sha
from .ingest import report_remarks
from .notify import print_delivery

if TYPE_CHECKING:
    from ...sync.log import Attempt


@click.command()
@click.argument("repository", required=False, metavar="[OWNER/REPO]")
@click.option(
    "--reread", is_flag=True, help="Fetch nothing, and read the stored comments again instead."
)
@click.option("--no-notify", is_flag=True, help="Leave the [[notify]] targets for a later run.")
@with_warehouse
def sync(warehouse: Warehouse, repository: str | None, reread: bool, no_notify: bool) -> None:
    """Fetch what is new from GitHub, refresh the exports, and notify.

    Without OWNER/REPO, every repository and folder in benchhouse.toml is synced. The token comes
    from GITHUB_TOKEN or GH_TOKEN, and the server from GITHUB_API_URL.

    \b
    benchhouse sync pytorch/rl
    benchhouse sync --config /srv/bench/benchhouse.toml
    """
    with progress_display() as progress:
        report = warehouse.sync(repository, reread=reread, notify=not no_notify, progress=progress)
    for source, attempts in groupby(report.sources, lambda attempt: attempt.source):
        _report_source(warehouse, source, list(attempts), "read" if reread else "added")
    for export in report.exports:
        if not export.errors:
            click.echo(f"Wrote {plain(export.source)}")
    for incident in report.new_incidents.iter_rows(named=True):
        click.echo(plain(_announcement(incident)))
    for delivery in report.notified.deliveries:
        print_delivery(delivery)
    for problem in report.errors:
        error(problem)
    if report.errors:
        raise click.exceptions.Exit(ERROR_STATUS)


def _report_source(warehouse: Warehouse, source: str, attempts: "list[Attempt]", verb: str) -> None:
    report_remarks(
        [warning for attempt in attempts for warning in attempt.warnings],
        [reject for attempt in attempts for reject in attempt.rejects],
        warehouse,
    )
    for note in dict.fromkeys(note for attempt in attempts for note in attempt.notes):
        click.echo(plain(note))
    if runs := sum(attempt.runs for attempt in attempts):
        results = sum(attempt.results for attempt in attempts)
        outcome = f"{verb} {counted(runs, 'run')} and {counted(results, 'result')}"
    elif any(attempt.changed for attempt in attempts):
        outcome = "updated, with no new runs"
    elif any(attempt.errors for attempt in attempts):
        return
    else:
        outcome = "nothing new"
    click.echo(f"{plain(source)}: {outcome}")


def _announcement(incident: Row) -> str:
    worst, *others = incident["test_ids"]
    since = f" since {short_sha(incident['commit_sha'])}" if incident["commit_sha"] else ""
    return (
        f"New persistent regression in {incident['project']}{since} "
        f"(incident {incident['incident_id']}): {worst} {percent(incident['worst_change_pct'])}"
        + (f" and {counted(len(others), 'more test')}" if others else "")
        + f" on {joined(incident['runners'])}"
    )
