"""Histories whose changes are known, as long tables."""

import hashlib
from datetime import datetime
from typing import NamedTuple

import numpy as np
import polars as pl

from benchmarks.histories import Matrix
from benchmarks.noise import Noise

SHORTEST_LEVEL = 10
POINTS_PER_EVENT = 1000
FIRST_RUN_AT = datetime.fromisoformat("2024-01-01T00:00")


class Change(NamedTuple):
    test_id: str
    run: int  # the first at the new level
    is_drop: bool
    lasts: bool


def plant(noise: Noise, random: np.random.Generator, runs: int) -> tuple[Matrix, list[Change]]:
    """Levels in which a commit now and then moves a few adjacent tests by 4% to 50%."""
    tests = len(noise.test_ids)
    levels = np.zeros((runs, tests))
    is_taken = np.zeros((runs, tests), dtype=bool)
    changes = []
    for _ in range(max(tests * runs // POINTS_PER_EVENT, 3)):
        first = int(random.integers(tests))
        hit = slice(first, first + int(random.integers(1, max(min(tests // 10, 5), 1) + 1)))
        start = int(random.integers(SHORTEST_LEVEL, runs - SHORTEST_LEVEL))
        size = float(np.exp(random.uniform(np.log(0.04), np.log(0.4))))
        size *= 1 if random.random() < 0.3 else -1
        end = start + int(random.integers(SHORTEST_LEVEL, 3 * SHORTEST_LEVEL))
        lasts = size > 0 or end > runs - SHORTEST_LEVEL or random.random() < 0.65
        # A test gets one event in a stretch of 200 runs, so that no event undoes another.
        nearby = slice(max(start - 200, 0), start + 200)
        if is_taken[nearby, hit].any():
            continue
        is_taken[start, hit] = True
        levels[start : runs if lasts else end, hit] += size
        for test_id in noise.test_ids[hit]:
            changes.append(Change(test_id, start, size < 0, lasts))
            changes += [] if lasts else [Change(test_id, end, False, True)]
    return levels, changes


def long_table(project: str, runner: str, test_ids: list[str], scores: Matrix) -> pl.DataFrame:
    """One run of main per row of `scores`, an hour apart. `run` counts them from 0."""
    runs = pl.DataFrame({"commit_sha": [sha(run) for run in range(len(scores))]}).select(
        project=pl.lit(project),
        runner=pl.lit(runner),
        run=pl.int_range(pl.len()),
        commit_sha="commit_sha",
        run_at=FIRST_RUN_AT + pl.duration(hours=pl.int_range(pl.len())),
    )
    rows = runs.join(pl.DataFrame({"test_id": test_ids}), how="cross", maintain_order="left_right")
    return rows.with_columns(ops=pl.Series(1000 * np.exp(scores).ravel()).round_sig_figs(7))


def sha(run: int) -> str:
    return hashlib.sha1(f"run {run}".encode()).hexdigest()
