"""Noise to plant changes in: made up, or taken from a real history."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from benchhouse import Warehouse

Matrix = NDArray[np.floating[Any]]  # one row per run, one column per test
NEIGHBOURS = 10


@dataclass(frozen=True)
class Noise:
    name: str
    test_ids: list[str]
    draw: Callable[[np.random.Generator, int], Matrix]  # that many runs, as log ratios


def simulated(name: str, tests: int, host_sd: float) -> Noise:
    """Hosts of varying speed, tests that follow them unevenly, stalls, and two-speed tests."""
    traits = np.random.default_rng(0)
    own_sd = np.exp(traits.normal(np.log(0.015), 0.5, tests))
    sensitivity = traits.normal(1, 0.25, tests)
    stall_rate = np.where(traits.random(tests) < 0.15, 0.05, 0.002)
    second_speed = np.where(traits.random(tests) < 0.04, -0.3, 0)

    def draw(random: np.random.Generator, runs: int) -> Matrix:
        shape = (runs, tests)
        host = random.normal(0, host_sd, runs) - 0.2 * (random.random(runs) < 0.03)
        stalls = (random.random(shape) < stall_rate) * random.uniform(0.05, 0.3, shape)
        slow = (random.random(shape) < 0.3) * second_speed
        own: Matrix = random.normal(0, own_sd, shape) - stalls + slow
        return np.outer(host, sensitivity) + own

    test_ids = [f"bench/test_suite.py::test_case{i // 5}[{i % 5}]" for i in range(tests)]
    return Noise(name, test_ids, draw)


def recorded(path: Path) -> Iterator[Noise]:
    """The noise of each runner in a history. Resampling whole runs leaves no real change."""
    with tempfile.TemporaryDirectory() as folder:
        warehouse = Warehouse(Path(folder, "noise.duckdb"))
        for error in warehouse.ingest(path).errors:
            raise error
        points = warehouse.query(
            "select runner, position, test_id, ln(value) * if(higher_is_better, 1, -1) as score"
            " from trends where value > 0 and unit in ('s', 'ops/s', 'B/s') order by all"
        )
    for (runner,), rows in points.group_by("runner", maintain_order=True):
        table = rows.pivot("test_id", index="position", values="score", aggregate_function="first")
        usual = [column for column in table[:, 1:] if column.null_count() <= table.height / 10]
        scores = pl.DataFrame(usual).drop_nulls()
        if scores.height > NEIGHBOURS:
            yield _resampled(f"{path.name.split('.')[0]} {runner}", scores)


def _resampled(name: str, scores: pl.DataFrame) -> Noise:
    values = scores.to_numpy()
    residuals = np.empty_like(values)
    for run in range(len(values)):
        others = np.r_[values[max(run - NEIGHBOURS, 0) : run], values[run + 1 :][:NEIGHBOURS]]
        residuals[run] = values[run] - np.median(others, axis=0)
    return Noise(
        name, scores.columns, lambda random, runs: residuals[random.choice(len(values), runs)]
    )
