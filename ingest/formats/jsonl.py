"""JSON Lines, or one JSON array: an object to a row, with the columns that a CSV file may have."""

from collections.abc import Iterator

from ..batch import Batch
from ..source.document import Document
from ..tables.layout import PLACES, holds_results, laid_out
from ..tables.reading import read_table
from ..tables.records import json_table


def recognises(document: Document) -> bool:
    return holds_results(laid_out(json_table(document)))


def has_run_columns(document: Document) -> bool:
    """Whether the rows name their own commit or time, as those of one run's report do not."""
    table = laid_out(json_table(document))
    return holds_results(table) and bool(table.having(*PLACES))


def read(document: Document) -> Iterator[Batch]:
    if not (table := json_table(document, is_whole=True)).header:
        raise document.error("holds no JSON objects; write one for each result")
    return read_table(laid_out(table))
