"""Long CSV: one result to a row, under the column names of the `results` view."""

from collections.abc import Iterator

from ..batch import Batch
from ..errors import InputError
from ..hints import Hints
from ..source.document import Document
from ..tables import columns
from ..tables.delimited import delimited_table
from ..tables.dialect import Dialect, candidates
from ..tables.long import read_long
from ..tables.quantities import has_units, with_units_apart


def recognises(document: Document) -> bool:
    dialect = _dialect(document)
    return dialect is not None and not columns.is_other_view(dialect.header)


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    dialect = _dialect(document)
    if dialect is None:
        raise InputError(document.source, f"no header row was found; it {columns.NEEDED}")
    header = dialect.header
    names = columns.long_names(document.source, header, dialect.header_line)
    table = delimited_table(document, dialect, names)
    table.warnings.extend(columns.ignored_note(document.source, header, names))
    lacks_unit = "value" in names and "unit" not in names
    if lacks_unit and has_units(dialect.sampled(names.index("value"))):
        table = with_units_apart(table, {"value": "unit"})
    yield from read_long(table, hints, columns.partition_values(document.path))


def _dialect(document: Document) -> Dialect | None:
    return next(candidates(document, columns.is_long), None)
