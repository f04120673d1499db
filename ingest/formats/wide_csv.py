"""Wide CSV, as Apache Otava reads it and people keep it: a column for each metric."""

from collections.abc import Iterator

from ..batch import Batch
from ..errors import InputError
from ..hints import Hints
from ..source.document import Document
from ..tables.advice import refuse_table
from ..tables.delimited import delimited_table, find_layout
from ..tables.dialect import Dialect
from ..tables.layout import Layout
from ..tables.reading import Names, read_table
from ..tables.table import Table


def recognises(document: Document) -> bool:
    found = find_layout(document, _is_wide, as_wide=True)
    return found is not None and found[1].holds_results


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    found = find_layout(document, _is_wide, as_wide=True)
    if found is None:
        refuse_table(document)
        problem = "no header row was found; it needs a time or commit column, and one per metric"
        raise InputError(document.source, problem)
    dialect, layout = found

    def open_table(names: Names) -> Table:
        return delimited_table(document, dialect, names, results_per_row=len(names))

    yield from read_table(document, layout, open_table, hints)


def _is_wide(dialect: Dialect, layout: Layout) -> bool:
    """A README's table of timings has no commit either, but is not a file of its own."""
    is_whole_file = dialect.header_line == 1 and dialect.delimiter != "|"
    return dialect.is_table and (layout.is_placed or layout.is_chosen or is_whole_file)
