"""The commands that fill the warehouse."""

from itertools import groupby
from pathlib import Path
from typing import Any

import click

from benchhouse.ingest.hints import Hints

from ...api import Warehouse
from ..options import command, option, with_hints
from ..render import loading
from ..render.progress import progress_display
from ..render.screen import echo, exit_on

CLONE = click.Path(exists=True, file_okay=False, path_type=Path)


@command
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@option("--git DIR", "A clone of the project, for commit order, tags and paths.", type=CLONE)
@with_hints
@option("--strict", "Store nothing if any row or file cannot be read.")
def ingest(warehouse: Warehouse, paths: tuple[str, ...], hints: Hints, strict: bool) -> None:
    """Load benchmark results from files, folders or - (stdin).

    Formats are detected from content, and loading a run again adds nothing. The options supply
    what a file lacks. A bad row goes to the `rejects` view, and the rest of its file is kept. An
    unreadable file gives exit status 2, while the other files are stored.

    \b
    benchhouse ingest gh-pages/dev/bench/data.js
    benchhouse ingest go.txt --project acme/lib --runner linux --commit 1a2b3c4 --git .
    """
    with progress_display() as progress:
        loaded = warehouse.ingest(*paths, hints=hints, strict=strict, progress=progress)
    loading.print_loaded(warehouse, loaded)
    if loaded.runs or loaded.known_runs:
        loading.print_findings(loaded._standing, hints)
    exit_on(loaded.errors)


@command
@click.argument("repository", required=False, metavar="[OWNER/REPO]")
@option("--reread", "Fetch nothing, and read the stored comments again instead.")
@option("--no-notify", "Leave the [[notify]] targets for a later run.")
def sync(warehouse: Warehouse, no_notify: bool, **options: Any) -> None:
    """Fetch what is new from GitHub, refresh the exports, and notify.

    Without OWNER/REPO, every repository and folder in benchhouse.toml is synced. The token comes
    from GITHUB_TOKEN or GH_TOKEN, and the server from GITHUB_API_URL.

    \b
    benchhouse sync pytorch/rl
    benchhouse sync --config /srv/bench/benchhouse.toml
    """
    with progress_display() as progress:
        report = warehouse.sync(notify=not no_notify, progress=progress, **options)
    for _, attempts in groupby(report.sources, lambda attempt: attempt.source):
        loading.print_source(warehouse, list(attempts), "read" if options["reread"] else "added")
    for export in report.exports:
        if not export.errors:
            echo(f"Wrote {export.source}")
    for incident in report.new_incidents.to_dicts():
        loading.print_new_incident(incident)
    loading.print_deliveries(report.notified.deliveries)
    exit_on(report.errors)


@command
def rebuild(warehouse: Warehouse) -> None:
    """Apply the configured settings and analyse everything again.

    Stored results, incident ids and triage are kept. Any command that changes the warehouse
    does this too when it must, so this is for when there is nothing to ingest.
    """
    with progress_display() as progress:
        warehouse.rebuild(progress=progress)
    echo(f"Rebuilt {warehouse.db}.")
