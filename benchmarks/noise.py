"""Noise to plant changes in: made up, or taken from a real history."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.histories import History, Matrix, read_histories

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
    return (_resampled(each) for each in read_histories(path) if len(each.scores) > NEIGHBOURS)


def _resampled(history: History) -> Noise:
    name, test_ids, values = history
    residuals = np.empty_like(values)
    for run in range(len(values)):
        others = np.r_[values[max(run - NEIGHBOURS, 0) : run], values[run + 1 :][:NEIGHBOURS]]
        residuals[run] = values[run] - np.median(others, axis=0)
    return Noise(name, test_ids, lambda random, runs: residuals[random.choice(len(values), runs)])
