"""The `ingest` command."""

from typing import TYPE_CHECKING

import click

from benchhouse.api import Warehouse
from benchhouse.cli import ERROR_STATUS
from benchhouse.cli.options import with_hints, with_warehouse
from benchhouse.cli.output import counted, error, plain, warn
from benchhouse.cli.progress import progress_display
from benchhouse.ingest.hints import Hints

if TYPE_CHECKING:
    from benchhouse.ingestion import Ingested

MOST_LISTED = 10


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@with_hints
@click.option("--strict", is_flag=True, help="Store nothing if any row or file cannot be read.")
@with_warehouse
def ingest(warehouse: Warehouse, paths: tuple[str, ...], hints: Hints, strict: bool) -> None:
    """Load benchmark results from files, folders or - (stdin).

    Formats are detected from content, and loading a run again adds nothing. The options supply
    what a file lacks.

    \b
    benchhouse ingest gh-pages/dev/bench/data.js
    benchhouse ingest go.txt --project acme/lib --runner linux --commit 1a2b3c4 --git .
    """
    with progress_display() as progress:
        ingested = warehouse.ingest(*paths, hints=hints, strict=strict, progress=progress)
    _report_problems(ingested)
    click.echo(_what_was_added(ingested, plain(str(warehouse.db))))
    if ingested.errors:
        raise click.exceptions.Exit(ERROR_STATUS)


def _report_problems(ingested: "Ingested") -> None:
    from benchhouse.ingestion import describe_reject

    for warning in ingested.warnings[:MOST_LISTED]:
        warn(warning)
    if len(ingested.warnings) > MOST_LISTED:
        warn(f"and {counted(len(ingested.warnings) - MOST_LISTED, 'more warning')}")
    for reject in ingested.rejects[:MOST_LISTED]:
        warn(describe_reject(reject))
    if ingested.rejects:
        warn(
            f"{counted(len(ingested.rejects), 'row')} not stored; "
            'see them all with: benchhouse query "from rejects"'
        )
    for problem in ingested.errors:
        error(str(problem))


def _what_was_added(ingested: "Ingested", db: str) -> str:
    known = f"{counted(ingested.known_runs, 'run')} already stored"
    if ingested.runs:
        added = f"Added {counted(ingested.runs, 'run')} and {counted(ingested.results, 'result')}"
        return f"{added} to {db}{f' ({known})' if ingested.known_runs else ''}."
    if ingested.changed:
        return f"Updated {db}, with no new runs ({known})."
    return f"Nothing new for {db} ({known})." if ingested.known_runs else "Nothing was stored."
