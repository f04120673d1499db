"""Collects a batch row by row, and keeps the promises that `Batch` makes."""

from math import isfinite
from typing import Any
from unicodedata import normalize

from .batch import Batch, Reject, Result, Run, result_frame

_SIDE_FIGURES = ("baseline_value", "mean_s", "max_s", "spread", "median_s", "min_s")


def repeat_name(test_id: str, occurrence: int) -> str:
    """The id of a name's second or later occurrence in one run. `analysis.unnumbered` undoes it."""
    return f"{test_id} #{occurrence}"


def repeat_warning(test_id: str) -> str:
    return (
        f"{test_id} appears more than once in a run; "
        f"the repeats are kept apart as '{repeat_name(test_id, 2)}' and so on"
    )


class BatchBuilder:
    def __init__(self, source: str, first_key: int = 0) -> None:
        """`first_key` keeps run keys apart where one input needs several builders."""
        self.source = source
        self.inferred_directions: dict[str, bool] = {}
        self._first_key = first_key
        self._runs: dict[int, Run] = {}
        self._results: list[Result] = []
        self._rejects: list[Reject] = []
        self._warnings: dict[str, None] = {}
        self._notes: dict[str, None] = {}
        self._occurrences: dict[tuple[int, str, str], int] = {}

    def add_run(self, **run_fields: Any) -> int:
        """Start a run with these fields of `Run`, and return the key for its results."""
        key = self._first_key + len(self._runs)
        self._runs[key] = Run(**{"source": self.source, **run_fields})
        return key

    def add(self, result: Result) -> None:
        """Keep a result, or reject it if it has no name or no finite value."""
        # The same name may come with stray spaces or, from macOS, with its accents apart.
        if (test_id := normalize("NFC", result.test_id.strip())) != result.test_id:
            result = result._replace(test_id=test_id)
        if not result.test_id:
            return self.reject(result.line, str(result.value), "the benchmark has no name")
        if result.status == "ok" and (result.value is None or not isfinite(result.value)):
            text = f"{result.test_id}: {result.value}"
            return self.reject(result.line, text, f"{result.metric} is not a finite number")
        key = (result.run, result.test_id, result.metric)
        if key in self._occurrences:
            result = self._renamed(result)
        else:
            self._occurrences[key] = 1
        return self._results.append(_with_finite_side_figures(result))

    def reject(self, line: int | None, text: str, reason: str) -> None:
        self._rejects.append(Reject(self.source, line, text, reason).shortened())

    def warn(self, text: str) -> None:
        """Note something about this input, once. The source is put before `text`."""
        self._warnings[f"{self.source}: {text}"] = None

    def note(self, text: str) -> None:
        """Say something that holds for every input of this kind, though nothing is wrong."""
        self._notes[text] = None

    def build(self) -> Batch:
        """The batch, without the runs that got no result."""
        measured = {result.run for result in self._results}
        return Batch(
            runs={key: run for key, run in self._runs.items() if key in measured},
            results=result_frame(self._results),
            rejects=self._rejects,
            warnings=list(self._warnings),
            notes=list(self._notes),
            inferred_directions=self.inferred_directions,
        )

    def _renamed(self, result: Result) -> Result:
        """A repeated name is another test, so it is numbered in order of appearance."""
        key = free_key = (result.run, result.test_id, result.metric)
        while free_key in self._occurrences:
            self._occurrences[key] += 1
            free_key = (
                result.run,
                repeat_name(result.test_id, self._occurrences[key]),
                result.metric,
            )
        self._occurrences[free_key] = 1
        self.warn(repeat_warning(result.test_id))
        return result._replace(test_id=free_key[1])


def _with_finite_side_figures(result: Result) -> Result:
    """A spread of NaN, as one sample gives, is no reason to lose the value."""
    total = (result.baseline_value or 0) + (result.spread or 0)
    total += (result.mean_s or 0) + (result.max_s or 0)
    if isfinite(total + (result.median_s or 0) + (result.min_s or 0)):
        return result
    unknown: dict[str, Any] = {
        name: None for name in _SIDE_FIGURES if not isfinite(getattr(result, name) or 0)
    }
    return result._replace(**unknown)
