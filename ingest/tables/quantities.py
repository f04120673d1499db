"""Takes apart cells that hold a number with its unit, such as `12.5 ms`."""

import re
from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from ..values.units import is_unit
from .table import TEXT, Piece, Table

# Valid in Python and in Rust.
_QUANTITY = r"^\s*([+-]?[0-9][0-9.,\s]*(?:[eE][+-]?[0-9]+)?)\s*((?:[^\W\d_]|%).*?)\s*$"
_CLOCK = r"^\s*(?:([0-9]+):)?([0-9]{1,2}):([0-9]{2}(?:[.,][0-9]+)?)\s*$"
_TIME_OF_DAY = re.compile(r"\s*(?!00?:)[0-9]+(:[0-9]{2}){1,2}\s*")
_LONGEST_QUANTITY = 100


def is_quantity(text: str) -> bool:
    """Whether this is a number with a known unit, or a duration such as 0:01:23.5."""
    if re.match(_CLOCK, text):
        return not _TIME_OF_DAY.fullmatch(text)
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
        numbers, units = (
            _in_seconds(cells[name].cast(pl.String)).str.extract_groups(_QUANTITY).struct.unnest()
        )
        known = [unit for unit in units.drop_nulls().unique() if is_unit(unit)]
        if_known = pl.when(units.is_in(known))
        cells = cells.with_columns(
            if_known.then(numbers.str.strip_chars()).otherwise(cells[name]).alias(name),
            if_known.then(units).alias(unit_name),
        )
    return Piece(cells, pl.col(TEXT), piece.rejects)


def _in_seconds(texts: pl.Series) -> pl.Series:
    """The texts, with 83.5 s for 0:01:23.5."""
    parts = texts.str.replace(",", ".").str.extract_groups(_CLOCK).struct.unnest()
    hours, minutes, seconds = parts.cast(pl.Float64)
    total = (3600 * hours.fill_null(0) + 60 * minutes + seconds).round(9)
    return (total.cast(pl.String) + " s").fill_null(texts)
