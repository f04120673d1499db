"""Takes apart cells that hold a number with its unit, such as `12.5 ms`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import polars as pl

from ..values.units import is_unit
from .figures import first_filled
from .table import TEXT, Piece, Table

_QUANTITY = r"^\s*(?P<number>[+-]?[0-9][0-9.,\s]*(?:[eE][+-]?[0-9]+)?)\s*(?P<unit>[\pL%].*?)\s*$"


def has_units(texts: Iterable[str]) -> bool:
    """Whether at least half of the first filled cells are numbers with a known unit."""
    sample = pl.Series(first_filled(texts), dtype=pl.String)
    units = sample.str.extract(_QUANTITY, 2).drop_nulls()
    return sum(map(is_unit, units)) * 2 >= len(sample) > 0


def with_units_apart(table: Table, unit_columns: Mapping[str, str]) -> Table:
    """The table with only numbers in each of these columns, and their units in a new one."""
    if not unit_columns:
        return table
    return replace(table, pieces=lambda: (_split(piece, unit_columns) for piece in table.pieces()))


def _split(piece: Piece, unit_columns: Mapping[str, str]) -> Piece:
    cells = piece.cells.with_columns(piece.row_text.alias(TEXT))
    for name, unit_name in unit_columns.items():
        numbers, units = cells[name].str.extract_groups(_QUANTITY).struct.unnest()
        known = [unit for unit in units.drop_nulls().unique() if is_unit(unit)]
        if_known = pl.when(units.is_in(known))
        cells = cells.with_columns(
            if_known.then(numbers.str.strip_chars()).otherwise(cells[name]).alias(name),
            if_known.then(units).alias(unit_name),
        )
    return Piece(cells, pl.col(TEXT), piece.rejects)
