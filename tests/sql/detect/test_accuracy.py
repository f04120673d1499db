"""A quick run of benchmarks/accuracy.py, which guards the scores in docs/detection.md."""

import pytest

from benchmarks.accuracy import f1, score
from benchmarks.noise import simulated


@pytest.mark.parametrize("host_sd", [0.01, 0.15], ids=["dedicated hosts", "shared hosts"])
def test_planted_changes_are_found(host_sd):
    scores = score(simulated("quick", 60, host_sd), seed=1, histories=3, runs=120)

    assert min(scores["changes"], scores["persistent"]) >= 0.85
    assert scores["prs"] >= 0.85
    assert scores["quiet%"] <= 1
    assert scores["swap%"] <= 1


def test_f1_counts_a_change_once_and_only_nearby():
    planted = [("p", "a", 10, True), ("p", "b", 10, True)]
    found = [("p", "a", 11, True), ("p", "a", 12, True), ("p", "b", 13, True)]

    assert f1(found, planted, near=2) == pytest.approx(2 * 1 / (3 + 2))
