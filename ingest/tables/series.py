"""Works out what each row of a table measures: its test, metric, unit and direction."""

import json
import re
from collections import Counter
from typing import NamedTuple

import polars as pl

from ..builder import with_params
from ..values.direction import UnknownDirectionError, direction, flagged_direction
from ..values.headings import plain_name, read_heading
from ..values.units import normalise, scaling
from .cells import Lookup, Texts, parse_flag, parse_list, parse_mapping
from .layout import TEST_COLUMNS, WHOLE
from .table import PARAM, VALUE, Column, Table

ORIGIN = " origin"  # the position of the column that a row's value is from, or None for `ops`

_STATUSES = {
    **dict.fromkeys(("ok", "pass", "passed", "success", "succeeded", "completed", "done"), "ok"),
    **dict.fromkeys(("failed", "fail", "failure", "error", "crash", "timeout", "oom"), "failed"),
    **dict.fromkeys(("skipped", "skip"), "skipped"),
}


class _Description(NamedTuple):
    test_id: str | None = None
    metric: str | None = None
    unit: str | None = None
    original_unit: str | None = None
    higher_is_better: bool = False
    status: str = "ok"
    param_values: str | None = None
    named_params: str | None = None
    # A number times multiplier times ten to the exponent is in `unit`.
    multiplier: float = 1.0
    exponent: int = 0
    test_problem: str | None = None
    unknown_direction: str | None = None
    inferred_from: str | None = None  # the name that gave the direction


class Series:
    """`apply` gives each row the fields of `_Description`."""

    def __init__(self, table: Table, with_units: set[Column]) -> None:
        self._table, self._hints, self._with_units = table, table.document.hints, with_units
        self._params = {column.name: column.key for column in table.having(PARAM)}
        self._has_units = bool(table.having("unit"))
        self._tests = next(iter(table.having("test_id")), None)
        self._names = {column: self._name_and_unit(column) for column in table.having(VALUE)}
        self._uses = Counter(name for name, _ in self._names.values())
        types = {"higher_is_better": pl.Boolean, "multiplier": pl.Float64, "exponent": pl.Int32}
        schema = {name: types.get(name, pl.String) for name in _Description._fields}
        names = (*TEST_COLUMNS, *self._params, ORIGIN)
        self.apply = Lookup(table, names, self._outcome, schema).apply

    def _name_and_unit(self, column: Column) -> tuple[str, str]:
        """Where a heading may be a time or a rate, the user's flag tells which."""
        name, unit, rate_unit = read_heading(text := column.heading)
        if not rate_unit or (is_rate := flagged_direction(text, text, self._hints, text)) is False:
            return name, unit
        return name if self._table.is_long else plain_name(text), rate_unit if is_rate else ""

    def _outcome(self, texts: Texts, _line: int) -> _Description:
        try:
            return self._describe(texts, self._complete(texts))
        except ValueError as error:
            return _Description(test_problem=str(error))

    def _complete(self, texts: Texts) -> str | None:
        """Adds what only the header says of a row, and returns what the file calls its metric."""
        origin = texts[ORIGIN]
        if origin is None and normalise(texts.get("unit") or "").name != "ops/s":
            # The row's other cells describe the time per operation that its ops came from.
            texts["metric"] = re.sub("time$", "ops", texts.get("metric") or "")
            texts |= dict.fromkeys(("unit", "original_unit"), "ops/s") | {"higher_is_better": None}
        elif origin is not None:
            column = self._table.columns[int(origin)]
            name, unit = self._names[column]
            texts.setdefault("test_id", name)
            if not self._has_units:
                texts["unit"] = texts.get("unit") or unit
            if not self._table.is_long:
                if column in self._with_units and not texts["unit"]:
                    raise ValueError(f"{column.heading} has no unit in this row")
                if self._tests:  # then `get_ms` and `get_ops` cannot both be the metric `get`
                    texts["metric"] = name if self._uses[name] == 1 else plain_name(column.heading)
                elif texts["unit"] in ("", "%"):  # any other unit names the metric
                    texts["metric"] = name
                return column.heading
        is_metric = self._tests and self._tests.key in ("metric", "metric_name")
        return texts["test_id"] if is_metric else None

    def _describe(self, texts: Texts, heading: str | None) -> _Description:
        if not (name := texts["test_id"]):
            raise ValueError("no test_id")
        if not (status := _STATUSES.get((stated := texts.get("status") or "ok").lower())):
            raise ValueError(f"status {stated[:40]!r} is not ok, failed or skipped")
        params = {key: text for each, key in self._params.items() if (text := texts[each])}
        if with_params(name, list(params.values())) == name:  # the id shows them already
            params = {}
        params = {key: re.sub(f"^{WHOLE.pattern}$", r"\1", text) for key, text in params.items()}
        test_id = with_params(name, list(params.values()))
        values = parse_list("param_values", texts.get("param_values") or "[]") or [*params.values()]
        named = parse_mapping("named_params", texts.get("named_params") or "{}") | params
        unit = normalise(unit_text := texts.get("unit") or "")
        metric = texts.get("metric") or unit.metric
        is_bare = not (heading or unit_text or texts.get("metric"))
        if is_bare and read_heading(test_id).unit:
            heading = test_id  # other words of a test's name say what it does, not what is measured
        found = _Description(
            test_id, metric, unit.name, texts.get("original_unit", unit_text) or "", False, status,
            json.dumps(values) if values or texts.get("param_values") else None,
            json.dumps(named) if named else None, *scaling(unit_text)[1:],
        )  # fmt: skip
        flag = texts.get("higher_is_better")
        is_higher = parse_flag("higher_is_better", flag) if flag else None
        try:
            way = direction(metric, test_id, unit, self._hints, is_higher, heading)
        except UnknownDirectionError as error:
            if status == "ok" and is_bare and self._has_units:
                raise ValueError(f"no unit, so {error}") from None
            return found._replace(unknown_direction=str(error) if status == "ok" else None)
        inferred_from = (heading or metric) if way.is_inferred else None
        return found._replace(higher_is_better=way.is_higher, inferred_from=inferred_from)
