"""The `query` command."""

import sys
from typing import BinaryIO

import click

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.source.decoding import detect_encoding

from ...api import Warehouse
from ..options import format_option, with_warehouse
from ..render.output import print_rows


@click.command()
@click.argument("sql", required=False)
@click.option("--file", type=click.File("rb"), metavar="FILE", help="Read the SQL from a file.")
@format_option
@with_warehouse
def query(warehouse: Warehouse, sql: str | None, file: BinaryIO | None, output_format: str) -> None:
    """Run read-only SQL, given inline, with --file or on stdin.

    The dialect is DuckDB's, and `benchhouse schema` lists the views. The SQL can make temporary
    tables and macros, but cannot change the warehouse or touch another file.

    \b
    benchhouse query "select test_id, change_pct from regressions where verdict = 'persistent'"
    """
    if sql is not None and file:
        raise click.UsageError("Give the SQL inline or with --file, not both.")
    if sql is None and not file and sys.stdin.isatty():
        raise click.UsageError("Give the SQL inline, with --file or on stdin.")
    if sql is None or sql == "-":
        sql = _read_sql(file or sys.stdin.buffer)
    with warehouse.stream(sql) as (columns, rows):
        print_rows(columns, rows, output_format)


def _read_sql(file: BinaryIO) -> str:
    content = file.read()
    try:
        return content.decode(detect_encoding(content))
    except UnicodeDecodeError:
        raise InputError(file.name, "this is not text; save the SQL as UTF-8") from None
