"""github-action-benchmark's custom JSON: an array of `{name, unit, value, range}`."""

import re
from collections.abc import Iterator
from typing import Any

from ..batch import Run
from ..builder import Finding, Measurement
from ..source.document import Document
from ..values.direction import flagged_direction
from ..values.fields import number, string
from ..values.units import convert, normalise
from .shared.records import listed_records, measure_each, opens_with

_RANGE = re.compile(r"(?:±|\+/?-|stddev:)?\s*+(\d++(?:\.\d+)?(?:[eE][+-]?\d+)?)\s*+(.*)")


def recognises(document: Document) -> bool:
    if not opens_with(document, "[", "name", "unit", "value"):
        return False
    from .jsonl import has_run_columns  # the table readers are slow to import

    return not has_run_columns(document)


def read(document: Document) -> Iterator[Finding]:
    def measure_as_flagged(entry: dict[str, Any]) -> list[Measurement]:
        """The action is told the direction, as free memory needs, so here flags outrank units."""
        found = measure(entry)
        higher = flagged_direction(found.metric_name, found.test_id, document.hints)
        return [found.but(higher_is_better=higher)]

    yield Run(document.source)
    yield from measure_each(listed_records(document, document.json(), "name"), measure_as_flagged)


def measure(entry: dict[str, Any]) -> Measurement:
    """One entry, as it stands in this format and in the history that the action keeps."""
    value, unit_text = number(entry["value"]), string(entry["unit"])
    spread = _spread(entry.get("range"), value, unit_text)
    return Measurement(string(entry["name"]), unit_text, value, spread=spread)


def _spread(range_text: object, value: float, unit_text: str) -> float | None:
    """A range is free text: `3`, `± 3`, `±2%` and `± 3 us` are understood."""
    match = _RANGE.fullmatch(str(range_text).strip())
    if not match:
        return None
    size, range_unit = float(match[1]), match[2] or unit_text
    if range_unit == "%" != unit_text:
        return abs(value) * size / 100
    is_same_kind = normalise(range_unit).name == normalise(unit_text).name
    return convert(size, range_unit, unit_text) if is_same_kind else None
