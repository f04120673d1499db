"""Wide CSV, as Apache Otava reads it and people keep it: a column for each metric."""

from collections.abc import Iterator

from ..batch import Batch
from ..source.document import Document
from ..tables.advice import table_advice
from ..tables.delimited import is_table
from ..tables.layout import PLACES, holds_results
from ..tables.reading import read_table
from ..tables.table import Table
from .csv import tables


def recognises(document: Document) -> bool:
    return bool((table := _wide_table(document)) and holds_results(table))


def read(document: Document) -> Iterator[Batch]:
    if not (table := _wide_table(document)):
        needs = "no header row was found; it needs a time or commit column, and one per metric"
        raise document.error(table_advice(document) or needs)
    return read_table(table)


def _wide_table(document: Document) -> Table | None:
    for table in filter(is_table, tables(document, as_wide=True)):
        # A README's table of timings has no commit either, but is not a file of its own.
        is_whole_file = table.header_line == 1 and table.delimiter != "|"
        if table.having(*PLACES) or table.is_chosen or is_whole_file:
            return table
    return None
