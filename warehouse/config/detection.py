"""[[detection]]: the thresholds, for all tests or for some."""

from typing import NamedTuple

from .tomlfile import Section


class DetectionRule(NamedTuple):
    """A row of store.settings. None matches everything, or leaves a threshold as it is."""

    position: int
    project: str | None = None
    tests: str | None = None
    min_change_pct: float | None = None
    confidence_sigma: float | None = None
    confirm_runs: int | None = None


def read_rule(position: int, section: Section) -> DetectionRule:
    section.expect(DetectionRule._fields[1:])
    return DetectionRule(
        position,
        project=section.text("project"),
        tests=section.text("tests"),
        min_change_pct=section.number("min_change_pct", 0, 100),
        confidence_sigma=section.number("confidence_sigma", 1, 100),
        confirm_runs=section.whole_number("confirm_runs", 1, 1000),
    )
