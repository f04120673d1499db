"""Other tools' detectors, for comparison: `pip install apache-otava asv`."""

import math
from collections.abc import Callable
from functools import partial
from importlib import import_module
from itertools import pairwise

Steps = list[tuple[int, bool]]  # the first run at each new level, and whether that is a drop
Detector = Callable[[list[float]], Steps]

OTAVA_WINDOW, OTAVA_P_VALUE = 50, 0.001
ASV_THRESHOLD = 0.05


def otava_steps(ops: list[float], p_value: float, min_size: float) -> list[tuple[int, float]]:
    """Apache Otava's E-divisive search: the first run at each new level, and the log ratio."""
    search = import_module("otava.analysis").compute_change_points
    points, _weak = search(ops, OTAVA_WINDOW, p_value, min_size)
    return [(int(each.index), math.log(each.stats.mean_2 / each.stats.mean_1)) for each in points]


def otava(ops: list[float], p_value: float = OTAVA_P_VALUE, min_size: float = 0.0) -> Steps:
    return [(run, size < 0) for run, size in otava_steps(ops, p_value, min_size)]


def asv(ops: list[float], threshold: float = ASV_THRESHOLD) -> Steps:
    """asv's step detection, keeping the steps that reach its threshold and last."""
    levels = import_module("asv.step_detect").detect_steps([1 / rate for rate in ops])
    return [
        (after[0], after[2] > before[2])
        for before, after in pairwise(levels)
        if abs(math.log(after[2] / before[2])) >= threshold
        and all(end - start > 1 for start, end, *_ in (before, after))
    ]


# Each peer's settings, its defaults first.
PEERS: dict[str, list[Detector]] = {
    "otava": [
        partial(otava, p_value=p_value, min_size=min_size)
        for p_value, min_size in [(OTAVA_P_VALUE, 0), (OTAVA_P_VALUE, 0.03), (1e-5, 0.03)]
    ],
    "asv": [partial(asv, threshold=threshold) for threshold in (ASV_THRESHOLD, 0.03, 0.1)],
}
