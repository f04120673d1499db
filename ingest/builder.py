"""What readers find, and how it becomes a batch: units, direction and repetitions."""

import json
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isfinite
from types import MappingProxyType
from typing import Any, NamedTuple, Self
from unicodedata import normalize

from msgspec import Struct, structs

from .batch import Batch, CiFailure, PullRequest, Reject, Result, Run, Status, result_frame
from .hints import Hints
from .values.direction import UnknownDirectionError, direction
from .values.fields import optional_count, optional_number
from .values.units import convert, normalise, rate_spread
from .values.vocabulary import NEGATIVE, NEVER_NEGATIVE, is_failed_time


class BadRow(NamedTuple):
    line: int | None
    text: str
    reason: str


class Measurement(Struct, frozen=True):
    """One metric of one test, in the printed unit.

    The statistics beside the value are as the file has them: any that is no number is left out.
    """

    test_id: str
    unit_text: str = ""
    value: Any = None
    metric: str | None = None  # else the unit's own
    spread: Any = None
    median: Any = None
    minimum: Any = None
    maximum: Any = None
    samples: Any = None
    status: Status = "ok"
    params: Sequence[str] = ()
    named_params: Mapping[str, str] = MappingProxyType({})
    higher_is_better: bool | None = None  # else the unit's own
    line: int | None = None
    is_timed: bool = False  # the value is a rate, while `mean_s` and the statistics are seconds
    mean_s: float | None = None

    def but(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)

    def summary(self, row: Mapping[str, Any], value: str, *keys: str) -> Self:
        """With the row's value, and what it has under the keys of spread, median, min and max."""
        spread, median, low, high = map(row.get, keys)
        return self.but(value=row[value], spread=spread, median=median, minimum=low, maximum=high)

    def over(self, values: Sequence[float]) -> Self:
        """This measurement as the mean of `values`, however many there are."""
        if not all(map(isfinite, values)):
            raise ValueError("a value is not a finite number")
        values = [value for value in values if not self.is_failed_time(value)] or values
        if len(values) == 1:
            return self.but(value=values[0], samples=1)
        return self.but(
            value=statistics.mean(values),
            spread=statistics.stdev(values),
            median=statistics.median(values),
            minimum=min(values),
            maximum=max(values),
            samples=len(values),
        )

    def with_settings(self, settings: Mapping[str, str]) -> Self:
        """With these in its id. Pass all that are not the tool's defaults, even if the file has
        no other test of this name, as the next file may."""
        settings = dict(sorted(settings.items()))
        if not settings:
            return self
        text = "-".join(f"{name}={value}" for name, value in settings.items())
        is_bracketed = self.test_id.endswith("]")
        return self.but(
            test_id=f"{self.test_id[:-1]}-{text}]" if is_bracketed else f"{self.test_id}[{text}]",
            params=[*self.params, *settings.values()],
            named_params={**self.named_params, **settings},
        )

    @property
    def metric_name(self) -> str:
        return self.metric or normalise(self.unit_text).metric

    def is_failed_time(self, value: float | None) -> bool:
        return is_failed_time(self.metric_name, normalise(self.unit_text).name, value, self.test_id)

    def bad_row(self) -> BadRow | None:
        """Why the value cannot be a measurement, if it cannot."""
        value = self.value or 0
        if isfinite(value) and (value >= 0 or self.metric_name not in NEVER_NEGATIVE):
            return None
        reason = NEGATIVE if isfinite(value) else "the value is not a finite number"
        return BadRow(self.line, f"{self.test_id}: {self.value} {self.unit_text}", reason)

    def result(self, run: int, higher_is_better: bool) -> Result:
        unit, metric = normalise(self.unit_text), self.metric_name
        stated = (self.value, self.spread, self.median, self.minimum, self.maximum)
        scale = float if unit.factor == 1 else unit.scale
        value, spread, median, low, high = [
            None if each is None or self.status != "ok" else optional_number(each, scale)
            for each in stated
        ]
        mean_s = max_s = median_s = min_s = None
        if self.is_timed:
            mean_s, max_s, median_s, min_s = self.mean_s, high, median, low
            spread = rate_spread(spread, value)
        elif unit.name == "ops/s":
            median_s, min_s = (1 / rate if rate else None for rate in (median, high))
        elif unit.name == "s":
            median_s, min_s = value if metric == "median_time" else median, low
            mean_s, max_s = (value, high) if metric == "time" else (None, None)
        return Result(
            run, self.line, self.test_id, metric, unit.name, self.unit_text, higher_is_better,
            value, None, mean_s, max_s, spread, optional_count(self.samples), self.status,
            json.dumps(list(self.params)) if self.params else None, median_s, min_s,
            json.dumps(dict(self.named_params)) if self.named_params else None,
        )  # fmt: skip


Outcome = Measurement | BadRow
# What a reader yields. Results and bad rows belong to the run before them.
Finding = Run | Outcome | Result | PullRequest | CiFailure


def with_params(name: str, params: Iterable[str]) -> str:
    """The id of a test whose source lists its parameters. An id shows them once."""
    listed = f"[{'-'.join(params)}]" if params else ""
    return name if listed in name else name + listed


def fold_repetitions(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """One measurement for each test and metric: the mean of its repetitions."""
    groups: dict[tuple[str, str, str], list[Measurement]] = defaultdict(list)
    for found in outcomes:
        if isinstance(found, BadRow) or found.bad_row():
            yield found
        else:
            groups[found.test_id, found.metric_name, normalise(found.unit_text).name].append(found)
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


def build_batch(findings: Iterable[Finding], source: str, hints: Hints) -> Batch:
    """The batch of what a reader found, without the runs that got no result."""
    batch, key, results = Batch(), -1, []
    undirected: dict[str, list[Measurement]] = defaultdict(list)  # by reason
    for found in findings:
        if isinstance(found, Measurement):
            unit, metric = normalise(found.unit_text), found.metric_name
            try:
                way = direction(metric, found.test_id, unit, hints, found.higher_is_better)
            except UnknownDirectionError as error:
                undirected[str(error)].append(found)
                continue
            found = found.bad_row() or found.result(key, way.is_higher)
            if way.is_inferred and isinstance(found, Result):
                batch.inferred_directions[metric] = way.is_higher
        if isinstance(found, Result) and isinstance(found := _checked(found), Result):
            results.append(found if found.run == key else Result(key, *found[1:]))
        elif isinstance(found, BadRow):
            batch.rejects.append(Reject(source, *found).shortened())
        elif isinstance(found, Run):
            key, source = key + 1, found.source
            batch.runs[key] = found
        elif isinstance(found, PullRequest):
            batch.pull_requests.append(found)
        elif isinstance(found, CiFailure):
            batch.ci_failures.append(found)
    # A counter occurs in every test of its file, and one reject says as much as hundreds.
    for reason, measurements in undirected.items():
        tests = ", ".join(dict.fromkeys(each.test_id for each in measurements))
        batch.rejects.append(Reject(source, measurements[0].line, tests, reason).shortened())
    batch.runs = {key: batch.runs[key] for key in sorted({result.run for result in results})}
    batch.results = result_frame(results)
    return batch


def _checked(result: Result) -> Result | BadRow:
    # The same name may come with stray spaces or, from macOS, with its accents apart.
    if not (test_id := normalize("NFC", result.test_id.strip())):
        return BadRow(result.line, str(result.value), "the benchmark has no name")
    if result.status == "ok" and (result.value is None or not isfinite(result.value)):
        return BadRow(result.line, test_id, f"{result.metric} is not a finite number")
    return result if test_id == result.test_id else result._replace(test_id=test_id)
