"""Bencher Metric Format: JSON of benchmarks, their measures, and each measure's values."""

import re
from collections.abc import Iterator
from typing import Any

from ..batch import Run
from ..builder import Finding, Measurement
from ..source.document import Document
from ..values.fields import number, optional_number
from .shared.records import keyed_records, measure_each, parametrized

_KEY = r'\s*"(?:[^"\\]|\\.)*+"\s*:\s*'
_OPENING = re.compile(
    rf'\s*\{{{_KEY}(?:\{{{_KEY}\{{\s*"(?:lower_|upper_)?value"|\[\s*\{{\s*"(?:parameters|measures)")'
)
# The file has no units: they belong to the measures, and these are Bencher's own.
_BUILT_IN_UNITS = {"latency": "ns", "throughput": "ops/s", "build-time": "s", "file-size": "B"}


def recognises(document: Document) -> bool:
    return bool(_OPENING.match(document.head))


def read(document: Document) -> Iterator[Finding]:
    yield Run(document.source)
    yield from measure_each(keyed_records(document, document.json()), _measure)


def _measure(benchmark: tuple[str, Any]) -> Iterator[Measurement]:
    """A benchmark is its measures or, in the newer layout, a list of variants that have them."""
    name, content = benchmark
    for variant in content if isinstance(content, list) else [{"measures": content}]:
        test = parametrized(name, variant.get("parameters"))
        for label, stated in variant["measures"].items():
            slug = label.lower().replace(" ", "-")
            metric = slug if slug in _BUILT_IN_UNITS else label
            unit_text = _BUILT_IN_UNITS.get(slug, "")
            yield from _statistics(test.but(unit_text=unit_text, metric=metric), dict(stated))


def _statistics(test: Measurement, stated: dict[str, Any]) -> Iterator[Measurement]:
    """The measure's `value`, and any number named otherwise, such as p99, as its own metric."""
    low, high = (optional_number(stated.pop(key, None)) for key in ("lower_value", "upper_value"))
    if not stated:
        raise KeyError("value")
    for statistic, each in stated.items():
        value = number(each)
        if statistic != "value":
            yield test.but(metric=f"{test.metric}:{statistic}", value=value)
        elif low is not None and high is not None and low <= value <= high:
            yield test.but(value=value, spread=(high - low) / 2)
        else:
            yield test.but(value=value)
