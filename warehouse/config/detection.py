"""[[detection]]: what is judged and how strictly, for all tests or for some."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from .tomlfile import Section

STATISTICS = ("auto", "mean", "median", "min")
KEYS = (
    "project", "tests", "metric", "min_change_pct", "confidence_sigma", "confirm_runs",
    "statistic", "gate", "limit",
)  # fmt: skip
_QUANTITY = re.compile(r"\s*(\d+\.?\d*(?:[eE][-+]?\d+)?)\s*(\D.*)")


class DetectionRule(NamedTuple):
    """A row of store.settings. None matches everything, or leaves a setting as it is."""

    position: int
    project: str | None = None
    tests: str | None = None
    min_change_pct: float | None = None
    confidence_sigma: float | None = None
    confirm_runs: int | None = None
    metric: str | None = None
    statistic: str | None = None
    is_gated: bool | None = None
    limit_value: float | None = None
    limit_unit: str | None = None


def read_rule(position: int, section: Section) -> DetectionRule:
    section.expect(KEYS)
    limit_value, limit_unit = _limit(section)
    return DetectionRule(
        position,
        project=section.text("project"),
        tests=section.text("tests"),
        min_change_pct=section.number("min_change_pct", 0, 100),
        confidence_sigma=section.number("confidence_sigma", 1, 100),
        confirm_runs=section.whole_number("confirm_runs", 1, 1000),
        metric=section.text("metric"),
        statistic=section.text("statistic", STATISTICS),
        is_gated=section.flag("gate") if "gate" in section.values else None,
        limit_value=limit_value,
        limit_unit=limit_unit,
    )


def named_metrics(rules: Iterable[DetectionRule] | None) -> tuple[str, ...]:
    """The metrics that rules ask for, as `Hints.extra_metrics` takes them."""
    return tuple(dict.fromkeys(rule.metric for rule in rules or () if rule.metric))


def _limit(section: Section) -> tuple[float | None, str | None]:
    text = section.values.get("limit")
    if not isinstance(text, str):
        number = section.number("limit", -math.inf)
        if number is not None and "metric" not in section.values:
            raise section.error(
                "limit", 'a limit needs a unit, as in "250 ms", or a metric in the same rule'
            )
        return number, None
    from benchhouse.ingest.values.units import is_unit, normalise

    quantity = _QUANTITY.fullmatch(text)
    if not (quantity and is_unit(quantity[2])):
        raise section.error(
            "limit", f'limit must be a number, or a quantity such as "250 ms", not {text!r}'
        )
    unit = normalise(quantity[2])
    return unit.scale(quantity[1]), unit.name
