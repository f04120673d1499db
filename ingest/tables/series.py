"""Works out what each row measures, reading each distinct test and unit once."""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from ..batch import Status
from ..hints import Hints
from ..values.direction import UnknownDirectionError, direction
from ..values.headings import read_heading
from ..values.ids import with_params
from ..values.units import normalise
from .cells import parse_flag, parse_mapping, parse_param_values, parse_status
from .columns import TEST_COLUMNS
from .lookup import Lookup
from .parameters import parameter_text
from .repeats import Repeats
from .table import HEADING, Table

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
    inferred_from: str | None = None  # the name that gave the direction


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

    return Lookup((*TEST_COLUMNS, *table.params, HEADING, USES_OPS), outcome, _SCHEMA)


def _describe(table: Table, row: Mapping[str, object], hints: Hints, repeats: Repeats) -> _Series:
    texts = {name: table.text(row.get(name)) for name in TEST_COLUMNS}
    test_id, metric, unit_text = texts["test_id"], texts["metric"], texts["unit"] or ""
    if not test_id:
        raise ValueError("no test_id")
    params = {
        key: parameter_text(text)
        for name, key in table.params.items()
        # An export has the parameters both in the id and beside it.
        if (text := table.text(row.get(name))) and f"[{text}]" not in test_id
    }
    test_id = with_params(test_id, list(params.values()))
    higher = parse_flag("higher_is_better", texts["higher_is_better"])
    original_unit = (texts["original_unit"] or "") if "original_unit" in row else None
    if row[USES_OPS] and normalise(unit_text).name != "ops/s":
        # The row's other cells describe the time per operation that its ops came from.
        metric = metric and re.sub("time$", "ops", metric)
        unit_text, original_unit, higher = "ops/s", None, None
    unit = normalise(unit_text)
    metric = metric or unit.metric
    heading = table.text(row.get(HEADING))
    if not (heading or unit_text or texts["metric"]) and read_heading(test_id).unit:
        heading = test_id  # other words of a test's name say what it does, not what is measured
    unknown_direction, is_inferred = None, False
    try:
        higher, is_inferred = direction(metric, test_id, unit, hints, higher, heading)
    except UnknownDirectionError as error:
        unknown_direction = str(error)
    status = parse_status(texts["status"])
    if (
        unknown_direction
        and status == "ok"
        and "unit" in row
        and not (unit_text or texts["metric"] or heading)
    ):
        raise ValueError(f"no unit, so {unknown_direction}")
    named_params = parse_mapping("named_params", texts["named_params"]) | params
    param_values = parse_param_values(texts["param_values"])
    if params and not param_values:
        param_values = json.dumps(list(params.values()))
    exponent = int(unit.factor.normalize().as_tuple().exponent)
    return _Series(
        series=repeats.series(test_id, metric),
        test_id=test_id,
        metric=metric,
        unit=unit.name,
        original_unit=unit_text if original_unit is None else original_unit,
        higher_is_better=bool(higher),
        status=status,
        param_values=param_values,
        named_params=json.dumps(named_params) if named_params else None,
        multiplier=float(unit.factor.scaleb(-exponent)),
        exponent=exponent,
        unknown_direction=unknown_direction if status == "ok" else None,
        inferred_from=(heading or metric) if is_inferred else None,
    )
