"""Takes apart cells that hold a number with its unit, such as `12.5 ms`."""

import re
from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from ..values.units import is_unit
from .table import TEXT, Piece, Table

# Valid in Python and in Rust.
_QUANTITY = r"^\s*([+-]?[0-9][0-9.,\s]*(?:[eE][+-]?[0-9]+)?)\s*((?:[^\W\d_]|%).*?)\s*$"
_LONGEST_QUANTITY = 100


def is_quantity(text: str) -> bool:
    """Whether this is a number with a known unit."""
    match = re.match(_QUANTITY, text) if len(text) < _LONGEST_QUANTITY else None
    return match is not None and is_unit(match[2])


def with_units_apart(table: Table, unit_columns: Mapping[str, str]) -> Table:
    """The table with only numbers in each of these columns, and their units in a new one."""
    if not unit_columns:
        return table
    return replace(table, pieces=lambda: (_split(piece, unit_columns) for piece in table.pieces()))


def _split(piece: Piece, unit_columns: Mapping[str, str]) -> Piece:
    cells = piece.cells.with_columns(piece.row_text.alias(TEXT))
    for name, unit_name in unit_columns.items():
        numbers, units = cells[name].cast(pl.String).str.extract_groups(_QUANTITY).struct.unnest()
        known = [unit for unit in units.drop_nulls().unique() if is_unit(unit)]
        if_known = pl.when(units.is_in(known))
        cells = cells.with_columns(
            if_known.then(numbers.str.strip_chars()).otherwise(cells[name]).alias(name),
            if_known.then(units).alias(unit_name),
        )
    return Piece(cells, pl.col(TEXT), piece.rejects)
