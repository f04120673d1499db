"""From figures as a benchmark tool printed them to a batch: units, direction and repetitions."""

import json
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isfinite
from types import MappingProxyType
from typing import Any, NamedTuple

from ...batch import Batch, Result, Status
from ...builder import BatchBuilder
from ...errors import InputError
from ...hints import Hints
from ...values.direction import UnknownDirectionError, direction
from ...values.plausible import NEGATIVE, NEVER_NEGATIVE, is_failed_time
from ...values.units import convert, normalise


class Measurement(NamedTuple):
    """One metric of one test. Its figures are in the printed unit."""

    test_id: str
    unit_text: str
    value: float | None
    metric: str | None = None  # else the unit's own
    spread: float | None = None
    maximum: float | None = None
    samples: int | None = None
    status: Status = "ok"
    params: Sequence[str] = ()
    higher_is_better: bool | None = None  # else the unit's own
    line: int | None = None
    median: float | None = None
    minimum: float | None = None
    named_params: Mapping[str, str] = MappingProxyType({})

    def with_settings(self, settings: Mapping[str, str]) -> "Measurement":
        """With these in its id. Pass all that are not the tool's defaults, even if the file has
        no other test of this name, as the next file may."""
        settings = dict(sorted(settings.items()))
        if not settings:
            return self
        text = "-".join(f"{name}={value}" for name, value in settings.items())
        is_bracketed = self.test_id.endswith("]")
        return self._replace(
            test_id=f"{self.test_id[:-1]}-{text}]" if is_bracketed else f"{self.test_id}[{text}]",
            params=[*self.params, *settings.values()],
            named_params={**self.named_params, **settings},
        )

    def over(self, values: Sequence[float]) -> "Measurement":
        """This measurement as the mean of `values`, however many there are."""
        if not all(map(isfinite, values)):
            raise ValueError("a value is not a finite number")
        values = [value for value in values if not self.is_failed_time(value)] or values
        if len(values) == 1:
            return self._replace(value=values[0], samples=1)
        return self._replace(
            value=statistics.mean(values),
            spread=statistics.stdev(values),
            maximum=max(values),
            median=statistics.median(values),
            minimum=min(values),
            samples=len(values),
        )

    def is_failed_time(self, value: float | None) -> bool:
        unit = normalise(self.unit_text)
        return is_failed_time(self.metric or unit.metric, unit.name, value, self.test_id)

    def fault(self) -> str | None:
        """Why the value cannot be a measurement, if it cannot."""
        value = self.value or 0
        if not isfinite(value):
            return "the value is not a finite number"
        if value < 0 and (self.metric or normalise(self.unit_text).metric) in NEVER_NEGATIVE:
            return NEGATIVE
        return None

    def result(self, run: int, higher_is_better: bool) -> Result:
        unit = normalise(self.unit_text)
        metric = self.metric or unit.metric
        value, spread, maximum, median, minimum = (
            None if figure is None or self.status != "ok" else unit.scale(figure)
            for figure in (self.value, self.spread, self.maximum, self.median, self.minimum)
        )
        median_s, min_s = None, None
        if unit.name == "s":
            median_s, min_s = value if metric == "median_time" else median, minimum
        elif unit.name == "ops/s":
            median_s, min_s = (1 / rate if rate else None for rate in (median, maximum))
        return Result(
            run=run,
            line=self.line,
            test_id=self.test_id,
            metric=metric,
            unit=unit.name,
            original_unit=self.unit_text,
            higher_is_better=higher_is_better,
            value=value,
            mean_s=value if metric == "time" else None,
            max_s=maximum if metric == "time" else None,
            spread=spread,
            samples=self.samples,
            status=self.status,
            param_values=json.dumps(list(self.params)) if self.params else None,
            median_s=median_s,
            min_s=min_s,
            named_params=json.dumps(dict(self.named_params)) if self.named_params else None,
        )


class BadRow(NamedTuple):
    line: int | None
    text: str
    reason: str


Finding = Measurement | BadRow


def fold_repetitions(findings: Iterable[Finding]) -> Iterator[Finding]:
    """One measurement for each test and metric: the mean of its repetitions."""
    groups: dict[tuple[str, str, str], list[Measurement]] = defaultdict(list)
    for found in findings:
        if isinstance(found, BadRow) or found.fault():
            yield found
        else:
            unit = normalise(found.unit_text)
            groups[found.test_id, found.metric or unit.metric, unit.name].append(found)
    for repetitions in groups.values():
        measured = [each for each in repetitions if each.status == "ok"]
        if not measured:
            yield repetitions[0]
            continue
        first = measured[0]
        yield first.over([convert(m.value or 0, m.unit_text, first.unit_text) for m in measured])
        for each in repetitions:
            if each.status != "ok":
                reason = f"this repetition is marked {each.status}; the others are kept"
                yield BadRow(each.line, each.test_id, reason)
            elif each.is_failed_time(each.value) and any(other.value for other in measured):
                reason = "this repetition has a time of exactly 0; the others are kept"
                yield BadRow(each.line, each.test_id, reason)


def one_run(
    builder: BatchBuilder, findings: Iterable[Finding], hints: Hints, **run_fields: Any
) -> Batch:
    """The batch of a file that holds one run."""
    add_findings(builder, builder.add_run(**run_fields), findings, hints)
    return with_results(builder)


def with_results(builder: BatchBuilder) -> Batch:
    """The builder's batch, or the error that says why it has nothing to store."""
    batch = builder.build()
    if batch.runs:
        return batch
    if batch.rejects:
        raise InputError(builder.source, batch.rejects[0].reason, batch.rejects[0].line)
    raise InputError(builder.source, "holds no benchmark results")


def add_findings(
    builder: BatchBuilder, run: int, findings: Iterable[Finding], hints: Hints
) -> None:
    undirected: dict[str, list[Measurement]] = defaultdict(list)
    for found in findings:
        if isinstance(found, BadRow):
            builder.reject(*found)
            continue
        unit = normalise(found.unit_text)
        metric = found.metric or unit.metric
        try:
            way = direction(metric, found.test_id, unit, hints, found.higher_is_better)
        except UnknownDirectionError as error:
            undirected[str(error)].append(found)
            continue
        if fault := found.fault():
            builder.reject(found.line, f"{found.test_id}: {found.value} {found.unit_text}", fault)
        else:
            builder.add(found.result(run, way.is_higher))
            if way.is_inferred:
                builder.inferred_directions[metric] = way.is_higher
    # A counter occurs in every test of its file, and one reject says as much as hundreds.
    for reason, measurements in undirected.items():
        tests = ", ".join(each.test_id for each in measurements)
        builder.reject(measurements[0].line, tests, reason)
