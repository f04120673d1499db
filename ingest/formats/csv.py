"""Long CSV: one result to a row, under the column names of the `results` view or others."""

from collections.abc import Iterator
from functools import partial

from ..batch import Batch
from ..source.document import Document
from ..tables.advice import table_advice
from ..tables.delimited import csv_tables, is_table
from ..tables.layout import holds_results, laid_out, may_have_roles
from ..tables.reading import read_table
from ..tables.table import Table


def recognises(document: Document) -> bool:
    return bool((table := _long_table(document)) and holds_results(table))


def read(document: Document) -> Iterator[Batch]:
    others = (each for each in tables(document) if is_table(each) and holds_results(each))
    if not (table := _long_table(document) or next(others, None)):
        needs = "no header row was found; it needs test_id and either ops, or value and unit"
        raise document.error(table_advice(document) or needs)
    return read_table(table)


def tables(document: Document, as_wide: bool = False) -> Iterator[Table]:
    """Each way to read the file, from the earliest header on."""
    for table in csv_tables(document, partial(may_have_roles, document.hints.columns)):
        yield laid_out(table, as_wide)


def _long_table(document: Document) -> Table | None:
    long = (table for table in tables(document) if table.is_long)
    return next((table for table in long if table.having("test_id") or is_table(table)), None)
