"""Sparklines and charts made of characters.

Plotting libraries take longer to import than these commands take to run, or draw in braille only,
where points and line look alike without colour.
"""

import sys
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import median, quantiles

from .wording import quantity

BARS = "▁▂▃▄▅▆▇█"
CHART_ROWS = 13
ROWS_PER_LABEL = 4
# A few commits are not spread over the whole of a wide window.
MOST_COLUMNS_PER_POINT = 12

_TO_ASCII = str.maketrans(f"{BARS}•─│┤└", "__..--^^o-|++")


def drawable(text: str) -> str:
    """A drawing as it is or, where stdout cannot take that, in ASCII."""
    is_unicode = (sys.stdout.encoding or "").lower().startswith("utf")
    return text if is_unicode else text.translate(_TO_ASCII)


def sparkline(values: Sequence[float], width: int) -> str:
    """One bar per value or, with more values than `width`, per median of neighbours."""
    if len(values) > width:
        edges = [round(index * len(values) / width) for index in range(width + 1)]
        values = [median(values[start:end]) for start, end in pairwise(edges)]
    low, high = _extent(values, values)
    return drawable("".join(BARS[_height(value, low, high, len(BARS))] for value in values))


def chart(
    values: Sequence[float], levels: Sequence[float], marks: Mapping[int, str], unit: str, room: int
) -> list[str]:
    """A series' points over its fitted level, with `marks` under the points that they index."""
    low, high = _extent(values, levels)
    labels = _axis_labels(low, high, unit)
    margin = max(map(len, labels.values())) + 2
    width = min(room - margin, len(values) * MOST_COLUMNS_PER_POINT)
    rows, axis = [[" "] * width for _ in range(CHART_ROWS)], ["─"] * width
    # A column shows the last level that starts in it or before it.
    line = [levels[((column + 1) * len(levels) - 1) // width] for column in range(width)]
    heights = [_height(level, low, high, CHART_ROWS) for level in line]
    for column, (before, here) in enumerate(pairwise([heights[0], *heights])):
        for row in range(min(before, here), max(before, here) + 1):
            rows[row][column] = "─" if row == here else "│"
    for index, value in enumerate(values):
        glyph = "^" if value > high else "v" if value < low else "•"
        column = (2 * index + 1) * width // (2 * len(values))
        rows[_height(value, low, high, CHART_ROWS)][column] = glyph
    for index, mark in marks.items():
        axis[index * width // len(values)] = mark
    edges = [f"{labels[row]} ┤" if row in labels else "│" for row in range(CHART_ROWS)]
    lines = zip(["└", *edges], [axis, *rows], strict=True)
    return [drawable(edge.rjust(margin) + "".join(cells)).rstrip() for edge, cells in lines][::-1]


def _height(value: float, low: float, high: float, steps: int) -> int:
    return round(min(max((value - low) / (high - low), 0), 1) * (steps - 1))


def _axis_labels(low: float, high: float, unit: str) -> dict[int, str]:
    """With as many digits as it takes to tell the labels apart."""
    rows, step = range(0, CHART_ROWS, ROWS_PER_LABEL), (high - low) / (CHART_ROWS - 1)
    for digits in range(3, 10):
        labels = {
            row: quantity(low + row * step, "s" if unit == "s" else "", digits) for row in rows
        }
        if len(set(labels.values())) == len(rows):
            break
    return labels


def _extent(values: Sequence[float], levels: Sequence[float]) -> tuple[float, float]:
    """The range to draw. A rare outlier is left off the scale, or it would flatten the rest."""
    low, high = min([*values, *levels], default=0), max([*values, *levels], default=0)
    if len(values) >= 20:
        first, *_, last = quantiles(values, n=20, method="inclusive")
        first, last = min(first, *levels), max(last, *levels)
        if reach := last - first:
            low, high = max(low, first - reach), min(high, last + reach)
    padding = 0 if low < high else abs(low) * 0.06 or 0.6
    return low - padding, high + padding
