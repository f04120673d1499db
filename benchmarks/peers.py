"""Other tools' detectors, for comparison: `pip install apache-otava asv`."""

import math
from collections.abc import Callable
from importlib import import_module
from itertools import pairwise

Steps = list[tuple[int, bool]]  # the first run at each new level, and whether that is a drop
Detector = Callable[[list[float]], Steps]

OTAVA_WINDOW, OTAVA_P_VALUE = 50, 0.001
ASV_THRESHOLD = 0.05


def otava(ops: list[float]) -> Steps:
    """Apache Otava's E-divisive search, with its default settings."""
    search = import_module("otava.analysis").compute_change_points
    points, _weak = search(ops, OTAVA_WINDOW, OTAVA_P_VALUE, 0.0)
    return [(int(point.index), point.stats.mean_2 < point.stats.mean_1) for point in points]


def asv(ops: list[float]) -> Steps:
    """asv's step detection, keeping the steps that reach its default threshold and last."""
    levels = import_module("asv.step_detect").detect_steps([1 / rate for rate in ops])
    return [
        (after[0], after[2] > before[2])
        for before, after in pairwise(levels)
        if abs(math.log(after[2] / before[2])) >= ASV_THRESHOLD
        and all(end - start > 1 for start, end, *_ in (before, after))
    ]


PEERS: dict[str, Detector] = {"otava": otava, "asv": asv}
