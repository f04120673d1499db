"""The `ingest` command."""

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from benchhouse.ingest.hints import Hints

from ...api import Warehouse
from .. import ERROR_STATUS
from ..options import git_option, with_hints, with_warehouse
from ..render.output import counted, error, plain, warn
from ..render.progress import progress_display
from ..render.suggestions import command_line
from ..render.wording import percent, short_sha

if TYPE_CHECKING:
    from benchhouse.ingest.batch import Reject

    from ...load.batches import Loaded

MOST_LISTED = 10
FEWEST_COMMITS_TO_TRUST = 5


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@git_option
@with_hints
@click.option("--strict", is_flag=True, help="Store nothing if any row or file cannot be read.")
@with_warehouse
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
    report_remarks(loaded.warnings, loaded.rejects, warehouse)
    for problem in loaded.errors:
        error(str(problem))
    click.echo(plain(_what_was_added(loaded, warehouse)))
    for note in loaded.notes:
        click.echo(plain(note))
    if loaded.runs or loaded.known_runs:
        print_findings(warehouse, hints)
    if loaded.errors:
        raise click.exceptions.Exit(ERROR_STATUS)


def print_findings(warehouse: Warehouse, hints: Hints) -> None:
    for line in _what_was_found(warehouse, " on main" if hints.branch else ""):
        click.echo(plain(line))
    branch = f" --branch {shlex.quote(hints.branch)}" if hints.branch else ""
    next_step = f"check --pr {hints.pr}" if hints.pr else f"regressions{branch}"
    click.echo(plain(f"Next: {command_line(next_step)}"))


def report_remarks(
    warnings: Sequence[str], rejects: Sequence["Reject"], warehouse: Warehouse
) -> None:
    """Print the first few warnings and rejects, and how to see the other rejects."""
    for warning in warnings[:MOST_LISTED]:
        warn(warning)
    if len(warnings) > MOST_LISTED:
        warn(f"and {counted(len(warnings) - MOST_LISTED, 'more warning')}")
    for reject in rejects[:MOST_LISTED]:
        warn(reject.described())
    if rejects:
        listing = command_line('query "from rejects"')
        pointer = f"; for the list, run: {listing}" if warehouse.db.exists() else ""
        warn(f"{counted(len(rejects), 'row')} not stored{pointer}")


def _what_was_added(loaded: "Loaded", warehouse: Warehouse) -> str:
    stored = loaded.known_runs - loaded.forgotten_runs
    skipped = [f"{counted(stored, 'run')} already stored"] if stored else []
    if loaded.forgotten_runs:
        forgotten = counted(loaded.forgotten_runs, "run")
        skipped.append(f"{forgotten} skipped as forgotten, which `forget --undo` reverses")
    known = f" ({'; '.join(skipped)})" if skipped else ""
    if loaded.runs:
        added = f"{counted(loaded.runs, 'run')} and {counted(loaded.results, 'result')}"
        return f"Added {added} to {warehouse.db}{known}."
    if loaded.changed:
        return f"Updated {warehouse.db}, with no new runs{known}."
    return f"Nothing new for {warehouse.db}{known}." if known else "Nothing was stored."


def _what_was_found(warehouse: Warehouse, where: str) -> list[str]:
    found = warehouse._findings()
    if found["incidents"]:
        incidents = counted(found["incidents"], "open incident")
        others = f" and {counted(found['tests'] - 1, 'other test')}" if found["tests"] > 1 else ""
        project = f" in {found['project']}" * (found["projects"] > 1)
        return [
            f"Found {incidents} ({found['verdicts']}){where}, such as:",
            f"  {percent(found['worst_change_pct'])}, first seen at "
            f"{short_sha(found['commit_sha'])}{project}: {found['test_id']}{others}",
        ]
    commits = counted(found["longest_history"], "commit")
    if found["longest_history"] < FEWEST_COMMITS_TO_TRUST:
        return [f"The history of main is too short to rule out regressions ({commits} at most)."]
    if stale := found["stale_incidents"]:
        return [f"No open incidents, but for {stale:,} in tests that are no longer measured."]
    return [f"No open incidents in up to {commits} of main."]
