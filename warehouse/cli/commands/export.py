"""The `export` command."""

from typing import Literal

import click

from ...api import Warehouse
from ..options import with_warehouse
from ..render.output import counted, plain
from ..render.progress import progress_display


@click.command()
@click.argument("view_or_sql", required=False)
@click.argument("out", required=False, type=click.Path())
@click.option(
    "--all",
    "directory",
    type=click.Path(),
    metavar="DIR",
    help="Write every view into this folder instead, with a backup that ingest restores.",
)
@click.option(
    "--format",
    "file_format",
    type=click.Choice(["parquet", "csv"], case_sensitive=False),
    help="The format of the files that --all writes (default: parquet).",
)
@click.option(
    "--partition",
    is_flag=True,
    help="With --all, write VIEW/project=P/runner=R/ folders for Spark, Trino or BigQuery.",
)
@with_warehouse
def export(
    warehouse: Warehouse,
    view_or_sql: str | None,
    out: str | None,
    directory: str | None,
    file_format: Literal["csv", "parquet"] | None,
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
    if directory is not None:
        if view_or_sql is not None:
            raise click.UsageError("Give either VIEW_OR_SQL and OUT, or --all DIR.")
        with progress_display() as progress:
            rows = warehouse.export_all(
                directory, file_format or "parquet", partition=partition, progress=progress
            )
        written = f"{counted(len(rows), 'view')} ({counted(sum(rows.values()), 'row')})"
        click.echo(f"Wrote {written} to {plain(directory)}.", err=True)
        return
    if view_or_sql is None or out is None:
        raise click.UsageError("Give VIEW_OR_SQL and OUT, or --all DIR.")
    if partition:
        raise click.UsageError("--partition goes with --all DIR.")
    if file_format and not out.lower().endswith(f".{file_format}"):
        raise click.UsageError(f"With --format {file_format}, OUT must end in .{file_format}.")
    with progress_display() as progress:
        count = warehouse.export(view_or_sql, out, progress=progress)
    click.echo(f"Wrote {counted(count, 'row')} to {plain(out)}.", err=True)
