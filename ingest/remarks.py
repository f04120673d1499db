"""What to tell the user, once all inputs are read, about directions and the flags they gave."""

import shlex
from collections.abc import Sequence

from .batch import Batch
from .hints import Hints
from .tables.table import compact_key
from .values.direction import FLAGS, flags, matches
from .values.headings import read_heading

_NAMES_IN_A_NOTE = 5
_MOST_NAMES = 40


class Remarks:
    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self.projects: set[str] = set()
        self.renamed_runners: set[str] = set()
        self._inferred: dict[tuple[str, bool], None] = {}
        self._headings: dict[str, None] = {}
        self._series: set[tuple[str, str, bool]] = set()

    def observe(self, batch: Batch) -> Batch:
        self.projects.update(str(run.project) for run in batch.runs.values())
        self._inferred |= dict.fromkeys(batch.inferred_directions.items())
        self._headings |= dict.fromkeys(batch.headings)
        if self._hints.higher_is_better or self._hints.lower_is_better:
            series = batch.results.select("metric", "test_id", "higher_is_better")
            self._series.update(series.unique().iter_rows())
        return batch

    def closing(self, is_whole: bool) -> Batch:
        return Batch(warnings=self._warnings(is_whole), notes=self._notes())

    def _notes(self) -> list[str]:
        notes = []
        for is_higher, word in ((True, "higher"), (False, "lower")):
            if names := [name for name, taken in self._inferred if taken == is_higher]:
                example = shlex.quote(names[0]) if len(names) == 1 else "NAME"
                notes.append(
                    f"Going by the name, {word} is better for {some_of(names, _MOST_NAMES)}; "
                    f"if not, pass {FLAGS[not is_higher]} {example}."
                )
        return notes

    def _warnings(self, is_whole: bool) -> list[str]:
        """A flag that changes nothing in the whole of the input is likely misspelt."""
        found = [self._fault_of(*flag) for flag in flags(self._hints) if self._series and is_whole]
        keys = set(map(compact_key, self._headings))
        found += [
            f"--column {shlex.quote(f'{role}={header}')} matches no column; "
            f"there are {some_of(list(self._headings), _MOST_NAMES)}"
            for role, header in self._hints.columns
            if keys and is_whole and compact_key(header) not in keys
        ]
        if len(self.renamed_runners) > 1:
            names = some_of(sorted(self.renamed_runners))
            found.append(f"--runner stores {names} as one runner, {self._hints.runner}")
        return list(filter(None, found))

    def _fault_of(self, is_higher: bool, pattern: str) -> str | None:
        flag = f"{FLAGS[is_higher]} {shlex.quote(pattern)}"
        columns = [heading for heading in self._headings if matches(heading, pattern)]
        patterns = {pattern, *columns, *(read_heading(heading).name for heading in columns)}
        matched = {
            (metric, taken)
            for metric, test_id, taken in self._series
            if any(matches(metric, each) or matches(test_id, each) for each in patterns)
        }
        if any(taken == is_higher for _, taken in matched):
            return None
        if matched:
            names = some_of(columns or sorted(metric for metric, _ in matched))
            return (
                f"{flag} changes nothing, as the file or the unit says the opposite of {names}; "
                "to overrule a unit, give that name in full"
            )
        metrics = some_of(sorted({metric for metric, _, _ in self._series}))
        return f"{flag} matches no metric or test that was read; the metrics are {metrics}"


def some_of(names: Sequence[str], most: int = _NAMES_IN_A_NOTE) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest} more" if rest > 0 else "")
