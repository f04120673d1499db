"""Long CSV: one result to a row, under the column names of the `results` view or others."""

from collections.abc import Iterator
from functools import partial

from ..batch import Batch
from ..errors import InputError
from ..hints import Hints
from ..source.document import Document
from ..tables.advice import refuse_table
from ..tables.delimited import delimited_table, find_layout
from ..tables.dialect import Dialect
from ..tables.layout import Layout
from ..tables.reading import read_table


def recognises(document: Document) -> bool:
    found = find_layout(document, _is_long)
    return found is not None and found[1].holds_results


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    found = find_layout(document, _is_long) or find_layout(document, _holds_results)
    if found is None:
        refuse_table(document)
        problem = "no header row was found; it needs test_id and either ops, or value and unit"
        raise InputError(document.source, problem)
    dialect, layout = found
    yield from read_table(document, layout, partial(delimited_table, document, dialect), hints)


def _is_long(dialect: Dialect, layout: Layout) -> bool:
    return layout.is_long and ("test_id" in layout.roles or dialect.is_table)


def _holds_results(dialect: Dialect, layout: Layout) -> bool:
    return dialect.is_table and layout.holds_results
