"""A real history as its maintainers lived it, and the scoring of what a tool told them.

A tool sees the history after every second commit, and never the future. The future then says
whether it was right. docs/detection.md explains the scores.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from benchmarks.histories import History, Matrix

MOST_COMMITS, MOST_TESTS = 240, 48
FIRST_LOOK, LOOK_EVERY = 30, 2
FUTURE = 12  # commits in which a drop must still show, and a planted one be reported
PLANT_EVERY = 16
PLANTED_PCT = 8, 30
GATED_PCT = 20, 10
VICTIMS = 3  # of each size, for each commit that is gated
NEAR, SAME_DROP = 2, 4  # commits by which a report may miss, and within which it is no news


class Drop(NamedTuple):
    test: int
    commit: int  # the first at the lower level
    size: float  # a negative log ratio


class Pull(NamedTuple):
    """The next commit as a pull request: as it was, or with one test slowed."""

    commit: int
    victim: int | None = None
    pct: int = 0


class Told(NamedTuple):
    drops: dict[int, list[Drop]]  # all that are believed, by the number of commits seen
    failures: list[set[int]]  # the tests that fail, for each pull request


@dataclass(frozen=True)
class Lived:
    test_ids: list[str]
    scores: Matrix
    looks: range
    planted: list[Drop]
    pulls: list[Pull]

    def results(self, pull: Pull) -> Matrix:
        is_victim = np.arange(len(self.test_ids)) == pull.victim
        results: Matrix = self.scores[pull.commit] + is_victim * np.log1p(-pull.pct / 100)
        return results


def relive(history: History, seed: int) -> Lived:
    random = np.random.default_rng(seed)
    chosen = np.sort(random.permutation(len(history.test_ids))[:MOST_TESTS])
    first = random.integers(max(len(history.scores) - MOST_COMMITS, 0) + 1)
    scores = history.scores[first : first + MOST_COMMITS, chosen]
    looks = range(FIRST_LOOK, len(scores) - FUTURE + 1, LOOK_EVERY)
    planted = []
    for commit in range(FIRST_LOOK + seed % PLANT_EVERY, looks.stop - FUTURE, PLANT_EVERY):
        size = float(np.log1p(-np.exp(random.uniform(*np.log(PLANTED_PCT))) / 100))
        for test in random.permutation(len(chosen))[: 1 + len(chosen) // 24].tolist():
            scores[commit:, test] += size
            planted.append(Drop(test, commit, size))
    pulls = [Pull(commit) for commit in looks] + [
        Pull(commit, victim, pct)
        for commit in looks
        for pct in GATED_PCT
        for victim in random.permutation(len(chosen))[:VICTIMS].tolist()
    ]
    return Lived([history.test_ids[test] for test in chosen], scores, looks, planted, pulls)


def outcomes(lived: Lived, told: Told) -> dict[str, list[float]]:
    """The values whose mean is each score."""
    found: dict[str, list[float]] = defaultdict(list)
    known = list(told.drops[lived.looks[0]])
    for seen in lived.looks[1:]:
        alerts = defaultdict(list)
        for drop in told.drops[seen]:
            if not _is_among(drop, known, SAME_DROP):
                known.append(drop)
                alerts[drop.commit].append(drop)
        false = sum(_share_that_held(lived, alert, seen) < 0.5 for alert in alerts.values())
        found["false alerts"].append(100 * false / LOOK_EVERY)
    for drop in lived.planted:
        in_time = [told.drops[seen] for seen in lived.looks if seen <= drop.commit + FUTURE]
        found["caught%"].append(100 * any(_is_among(drop, drops, NEAR) for drops in in_time))
    for pull, failed in zip(lived.pulls, told.failures, strict=True):
        if pull.victim is None:
            # A run may fail for a real slowdown of its own, or of the few before it.
            drops = [Drop(test, pull.commit, -0.1) for test in failed]
            is_false = bool(drops) and _share_that_held(lived, drops, pull.commit + 1) == 0
            found["gate false%"].append(100 * is_false)
        else:
            found[f"gate {pull.pct}%"].append(100 * (pull.victim in failed))
    return found


def _is_among(drop: Drop, others: list[Drop], commits: int) -> bool:
    return any(drop.test == test and abs(drop.commit - at) <= commits for test, at, _ in others)


def _share_that_held(lived: Lived, drops: list[Drop], seen: int) -> float:
    """Of drops, those that unseen commits show at half their size, alone or beside other tests."""
    commit = drops[0].commit
    before = np.median(lived.scores[max(commit - FUTURE, 0) : commit], axis=0)
    moves = lived.scores[seen : seen + FUTURE] - before
    past = lived.scores[max(commit - FUTURE, 0) : commit] - before
    relative = _beside_others(moves) - _beside_others(past)
    lasting = np.minimum(np.median(moves, axis=0), relative)
    return float(
        np.mean(
            [
                lasting[drop.test] <= drop.size / 2 or _is_among(drop, lived.planted, SAME_DROP)
                for drop in drops
            ]
        )
    )


def _beside_others(moves: Matrix) -> Matrix:
    typical: Matrix = np.median(moves - np.median(moves, axis=1, keepdims=True), axis=0)
    return typical
