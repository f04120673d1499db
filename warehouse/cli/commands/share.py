"""The commands that hand the data to other people and programs."""

import sys
from pathlib import Path
from typing import BinaryIO, Literal

import click

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.source.decoding import detect_encoding

from ...api import Warehouse
from ..options import choice, command, format_option, option
from ..render.loading import print_deliveries
from ..render.progress import progress_display
from ..render.rows import print_frame, print_rows
from ..render.screen import echo, exit_on
from ..render.wording import counted


@command
@click.argument("sql", required=False)
@option("--file FILE", "Read the SQL from a file.", type=click.File("rb"))
@format_option
def query(warehouse: Warehouse, sql: str | None, file: BinaryIO | None, output_format: str) -> None:
    """Run read-only SQL, given inline, with --file or on stdin.

    The dialect is DuckDB's, and `benchhouse schema` lists the views. The SQL can make temporary
    tables and macros, but cannot change the warehouse or touch another file. The last statement's
    rows are printed. A repeated column name gets a number, as in `pr_1`.

    \b
    benchhouse query "select test_id, change_pct from regressions where verdict = 'persistent'"
    """
    if (sql is not None and file) or (sql is None and not file and sys.stdin.isatty()):
        raise click.UsageError("give the SQL in one way: inline, with --file or on stdin")
    if sql is None or sql == "-":
        content = (file or sys.stdin.buffer).read()
        try:
            sql = content.decode(detect_encoding(content))
        except UnicodeDecodeError:
            raise InputError(file.name if file else "-", "is not text; save it as UTF-8") from None
    with warehouse.stream(sql) as (columns, rows):
        print_rows(columns, rows, output_format)


@command
@click.argument("view", required=False)
@format_option
def schema(warehouse: Warehouse, view: str | None, output_format: str) -> None:
    """List the views, or the columns of VIEW, with what each means."""
    print_frame(warehouse.schema(view), output_format)


@command
@click.argument("directory", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@option("--project NAME", "Leave every other project out of the site.")
def report(warehouse: Warehouse, directory: Path, project: str | None) -> None:
    """Write a static site of incidents, charts and pull requests.

    It needs no server and no network: open DIR/index.html, or publish DIR on GitHub Pages.
    An earlier report in DIR is replaced, and other files there are left alone.
    """
    echo(f"Wrote {warehouse.report(directory, project=project)}.")


@command
@click.argument("view_or_sql", required=False)
@click.argument("out", required=False, type=click.Path())
@option("--all DIR", "Write every view, and a backup that ingest restores.", "directory")
@choice("--format FORMAT", "What --all writes, the first by default", ["parquet", "csv"], "kind")
@option("--partition", "With --all, write VIEW/project=P/runner=R/ folders.")
def export(
    warehouse: Warehouse,
    view_or_sql: str | None,
    out: str | None,
    directory: str | None,
    kind: Literal["csv", "parquet"] | None,
    partition: bool,
) -> None:
    """Write a view, a query or every view to CSV or Parquet.

    OUT ends in .csv or .parquet, and is replaced only once the new file is complete.
    OUT and DIR may be s3://, gs:// or az:// addresses.

    \b
    benchhouse export results results.parquet
    benchhouse export "from regressions where verdict = 'persistent'" slower.csv
    benchhouse export --all lake --partition
    """
    if out and kind and not out.lower().endswith(f".{kind}"):
        raise click.UsageError(f"with --format {kind}, OUT must end in .{kind}")
    with progress_display() as progress:
        if directory and not view_or_sql:
            rows = warehouse.export_all(
                directory, kind or "parquet", partition=partition, progress=progress
            )
            written = f"{counted(len(rows), 'view')} ({counted(sum(rows.values()), 'row')})"
        elif view_or_sql and out and not (directory or partition):
            written = counted(warehouse.export(view_or_sql, out, progress=progress), "row")
        else:
            raise click.UsageError("give either VIEW_OR_SQL OUT, or --all DIR [--partition]")
    echo(f"Wrote {written} to {out or directory}.", err=True)


@command
@option("--dry-run", "Print what would go, and send and record nothing.")
def notify(warehouse: Warehouse, dry_run: bool) -> None:
    """Tell each [[notify]] target of the events that it has not heard of.

    A delivery that fails gives exit status 2, and is tried again by the next run.
    """
    with progress_display() as progress:
        sent = warehouse.notify(dry_run=dry_run, progress=progress)
    print_deliveries(sent.deliveries, dry_run)
    exit_on(sent.errors)
    if not sent.deliveries:
        echo("Nothing to send.")
