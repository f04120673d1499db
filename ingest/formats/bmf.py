"""Bencher Metric Format: JSON of benchmarks, their measures, and each measure's figures."""

import re
from collections.abc import Iterator
from typing import Any

from ..batch import Batch
from ..builder import BatchBuilder
from ..hints import Hints
from ..source.document import Document
from .shared.measurements import Measurement, one_run
from .shared.records import keyed_records, measure_each, number, optional_number, parametrized

_KEY = r'\s*"(?:[^"\\]|\\.)*+"\s*:\s*'
_OPENING = re.compile(
    rf'\s*\{{{_KEY}(?:\{{{_KEY}\{{\s*"(?:lower_|upper_)?value"|\[\s*\{{\s*"(?:parameters|measures)")'
)
# The file has no units: they belong to the measures, and these are Bencher's own.
_BUILT_IN_UNITS = {"latency": "ns", "throughput": "ops/s", "build-time": "s", "file-size": "B"}


def recognises(document: Document) -> bool:
    return bool(_OPENING.match(document.head))


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    records = keyed_records(document, document.json())
    yield one_run(BatchBuilder(document.source), measure_each(records, _measure), hints)


def _measure(benchmark: tuple[str, Any]) -> Iterator[Measurement]:
    """A benchmark is its measures or, in the newer layout, a list of variants that have them."""
    name, content = benchmark
    for variant in content if isinstance(content, list) else [{"measures": content}]:
        test = parametrized(name, variant.get("parameters"))
        for label, figures in variant["measures"].items():
            slug = label.lower().replace(" ", "-")
            metric = slug if slug in _BUILT_IN_UNITS else label
            unit_text = _BUILT_IN_UNITS.get(slug, "")
            yield from _statistics(test._replace(unit_text=unit_text, metric=metric), dict(figures))


def _statistics(test: Measurement, figures: dict[str, Any]) -> Iterator[Measurement]:
    """The measure's `value`, and any figure named otherwise, such as p99, as its own metric."""
    low, high = (optional_number(figures.pop(key, None)) for key in ("lower_value", "upper_value"))
    if not figures:
        raise KeyError("value")
    for statistic, figure in figures.items():
        value = number(figure)
        if statistic != "value":
            yield test._replace(metric=f"{test.metric}:{statistic}", value=value)
        elif low is not None and high is not None and low <= value <= high:
            yield test._replace(value=value, spread=(high - low) / 2)
        else:
            yield test._replace(value=value)
