"""How a table is laid out: long, with one result to a row, or wide, with a column for each."""

import re
from dataclasses import dataclass
from functools import cached_property

from ..values.headings import read_heading
from ..values.vocabulary import implied_direction
from .columns import RUN_COLUMNS, is_other_view
from .parameters import is_setting_name, with_parameters
from .quantities import is_quantity
from .roles import (
    IGNORE,
    META,
    PARAM,
    VALUE,
    Choices,
    Roles,
    assign_roles,
    holds_figures,
    holds_times,
)
from .sample import Sample
from .table import column_key, tidy

_PLACING = {"commit_sha", "run_at", "committed_at"}
_DESCRIBING = {*RUN_COLUMNS, "test_id", "status", "unit", PARAM, META, IGNORE}
# Beside a unit, the first of these is the value. Without one, they are a wide table's metrics.
_VALUE_SPELLINGS = (
    "mean", "score", "duration", "avg", "average", "result", "measurement", "estimate", "median",
    "time",
)  # fmt: skip
# Columns that hold numbers without measuring anything.
_LABELS = re.compile(
    r"|(.+_)?(id|index|number|no|version|hash|sha)|build|run|row|iterations|unnamed_\d+"
)
# Columns that describe the machine, with the key that `metadata` has for each.
_FACTS = {
    "cpu": "cpu", "cpu_model": "cpu", "cpu_name": "cpu", "processor": "cpu",
    "os": "os", "os_name": "os", "operating_system": "os",
    "python": "python", "python_version": "python",
}  # fmt: skip


@dataclass(frozen=True)
class Layout:
    sample: Sample
    roles: Roles  # VALUE for each column that may hold a wide table's figures
    is_long: bool
    is_chosen: bool  # the user said what some column is

    def positions(self, role: str | None) -> list[int]:
        return [at for at, each in enumerate(self.roles) if each == role]

    def heading(self, position: int) -> str:
        return tidy(self.sample.header[position])

    def fact_key(self, position: int) -> str:
        key = column_key(self.sample.header[position])
        return _FACTS.get(key, key)

    @property
    def is_placed(self) -> bool:
        return not _PLACING.isdisjoint(self.roles)

    @cached_property
    def holds_results(self) -> bool:
        """Any table may have a date and numbers, so it takes a little more to pass for results."""
        if is_other_view(self.sample.header):
            return False
        figures = [at for at in self.positions(VALUE) if holds_figures(self.sample, at)]
        if self.is_long and "test_id" in self.roles:
            return True
        if not figures or self.is_chosen:
            return bool(figures)
        has_unit = "unit" in self.roles or any(map(self._has_unit, figures))
        has_direction = any(implied_direction(self.heading(at)) is not None for at in figures)
        if not self.is_placed:
            return "test_id" in self.roles and has_unit
        has_otavas_time = any(
            column_key(self.heading(at)) in ("time", "timestamp") for at in self.positions("run_at")
        )
        return "commit_sha" in self.roles or has_otavas_time or has_unit or has_direction

    def _has_unit(self, at: int) -> bool:
        return bool(read_heading(self.heading(at)).unit) or self.sample.holds(at, is_quantity)


def layout_of(sample: Sample, choices: Choices = (), as_wide: bool = False) -> Layout:
    roles = assign_roles(sample, choices)
    chosen = {at for at, role in enumerate(assign_roles(sample)) if role != roles[at]}
    is_value_chosen = any(roles[at] == VALUE for at in chosen)
    if "unit" in roles and VALUE not in roles and "ops" not in roles:
        for at in _value_beside_unit(sample, roles):
            roles[at] = VALUE
    is_long = not as_wide and _is_long(roles, is_value_chosen)
    named = roles = roles if is_long else _without_figures(roles, is_value_chosen)
    if None in roles:
        roles = _with_facts(sample, with_parameters(sample, roles))
    by_name = [at for at, role in enumerate(roles) if role == PARAM != named[at]]
    if "test_id" not in roles:
        for at in [at for at in by_name if not holds_figures(sample, at)][:1]:
            roles[at] = "test_id"
    if not is_long and not is_value_chosen:
        roles = [role or _role_of_other(sample, at) for at, role in enumerate(roles)]
    return Layout(sample, roles, is_long, bool(chosen))


def _is_long(roles: Roles, is_value_chosen: bool) -> bool:
    """A chosen value with no unit or metric beside it is named after its header, as when wide."""
    values = roles.count(VALUE)
    if values == 1 and "unit" in roles:
        return True
    if "test_id" not in roles or values > 1:
        return False
    return "metric" in roles if is_value_chosen else bool(values or "ops" in roles)


def _value_beside_unit(sample: Sample, roles: Roles) -> list[int]:
    free = {column_key(sample.header[at]): at for at, role in enumerate(roles) if role is None}
    if spelt := [free[key] for key in _VALUE_SPELLINGS if key in free]:
        return spelt[:1]
    figures = [
        at
        for key, at in free.items()
        if holds_figures(sample, at) and _role_of_other(sample, at) and not is_setting_name(key)
    ]
    return figures if len(figures) == 1 else []


def _without_figures(roles: Roles, is_value_chosen: bool) -> Roles:
    """In a wide table, `ops` or `mean_s` is a metric like any other."""
    kept = _DESCRIBING | ({VALUE} if is_value_chosen else set())
    return [role if role in kept else None for role in roles]


def _with_facts(sample: Sample, roles: Roles) -> Roles:
    def is_fact(at: int) -> bool:
        return column_key(sample.header[at]) in _FACTS and not holds_figures(sample, at)

    return [role or (META if is_fact(at) else None) for at, role in enumerate(roles)]


def _role_of_other(sample: Sample, at: int) -> str | None:
    """A column with no figures so far may be a new metric, which has them further down."""
    is_label = _LABELS.fullmatch(column_key(sample.header[at])) or holds_times(sample, at)
    return None if is_label else VALUE
