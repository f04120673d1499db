"""Works out what each row measures, reading each distinct test and unit once."""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from ..batch import Status
from ..hints import Hints
from ..values.units import UnknownDirectionError, direction, normalise
from .cells import parse_flag, parse_mapping, parse_param_values, parse_status
from .columns import TEST_COLUMNS
from .lookup import Lookup
from .repeats import Repeats
from .table import Table

USES_OPS = " uses_ops"  # whether the row's figure is in `ops` rather than in `value`


class _Series(NamedTuple):
    series: int = 0
    test_id: str | None = None
    metric: str | None = None
    unit: str | None = None
    original_unit: str | None = None
    higher_is_better: bool = False
    status: Status = "ok"
    param_values: str | None = None
    named_params: str | None = None
    # A figure times multiplier times ten to the exponent is in `unit`.
    multiplier: float = 1.0
    exponent: int = 0
    test_problem: str | None = None
    unknown_direction: str | None = None


_SCHEMA = pl.Schema(
    dict.fromkeys(_Series._fields, pl.String)
    | {"series": pl.UInt32, "higher_is_better": pl.Boolean}
    | {"multiplier": pl.Float64, "exponent": pl.Int32}
)


def series_lookup(table: Table, hints: Hints, repeats: Repeats) -> Lookup:
    """Gives each row the fields of `_Series`."""

    def outcome(row: Mapping[str, object], _line: int) -> _Series:
        try:
            return _describe(table, row, hints, repeats)
        except ValueError as error:
            return _Series(test_problem=str(error))

    return Lookup((*TEST_COLUMNS, USES_OPS), outcome, _SCHEMA)


def _describe(table: Table, row: Mapping[str, object], hints: Hints, repeats: Repeats) -> _Series:
    texts = {name: table.text(row.get(name)) for name in TEST_COLUMNS}
    test_id, metric, unit_text = texts["test_id"], texts["metric"], texts["unit"] or ""
    if not test_id:
        raise ValueError("no test_id")
    higher = parse_flag("higher_is_better", texts["higher_is_better"])
    original_unit = (texts["original_unit"] or "") if "original_unit" in row else None
    if row[USES_OPS] and normalise(unit_text).name != "ops/s":
        # The row's other cells describe the time per operation that its ops came from.
        metric = metric and re.sub("time$", "ops", metric)
        unit_text, original_unit, higher = "ops/s", None, None
    unit = normalise(unit_text)
    metric = metric or unit.metric
    unknown_direction = None
    try:
        higher = direction(metric, test_id, unit, hints) if higher is None else higher
    except UnknownDirectionError as error:
        unknown_direction = str(error)
    status = parse_status(texts["status"])
    if (
        unknown_direction
        and status == "ok"
        and "unit" in row
        and not (unit_text or texts["metric"])
    ):
        raise ValueError(f"no unit, so {unknown_direction}")
    named_params = parse_mapping("named_params", texts["named_params"])
    exponent = int(unit.factor.normalize().as_tuple().exponent)
    return _Series(
        series=repeats.series(test_id, metric),
        test_id=test_id,
        metric=metric,
        unit=unit.name,
        original_unit=unit_text if original_unit is None else original_unit,
        higher_is_better=bool(higher),
        status=status,
        param_values=parse_param_values(texts["param_values"]),
        named_params=json.dumps(named_params) if named_params else None,
        multiplier=float(unit.factor.scaleb(-exponent)),
        exponent=exponent,
        unknown_direction=unknown_direction if status == "ok" else None,
    )
