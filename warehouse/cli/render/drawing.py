"""Sparklines and charts made of characters.

Plotting libraries take longer to import than these commands take to run, or draw in braille only,
where points and line look alike without colour.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from statistics import median, quantiles
from typing import NamedTuple

from .screen import Screen, Span, Styled
from .wording import quantity

CHART_ROWS = 13
ROWS_PER_LABEL = 4
# A few commits are not spread over the whole of a wide window.
MOST_COLUMNS_PER_POINT = 12


class Glyphs(NamedTuple):
    bars: str
    point: str
    level: str
    step: str
    tick: str
    fall: tuple[str, str]  # the upper and the lower corner of a step down
    rise: tuple[str, str]


UNICODE = Glyphs(
    bars="▁▂▃▄▅▆▇█", point="•", level="─", step="│", tick="┤", fall=("┐", "└"), rise=("┌", "┘")
)
ASCII = Glyphs(
    bars="_.-~^", point="o", level="-", step="|", tick="+", fall=("+", "+"), rise=("+", "+")
)


def glyphs(screen: Screen) -> Glyphs:
    return UNICODE if screen.has_unicode else ASCII


def sparkline(values: Sequence[float], width: int, bars: str) -> str:
    """One bar per value or, with more values than `width`, per median of neighbours."""
    if len(values) > width:
        edges = [round(index * len(values) / width) for index in range(width + 1)]
        values = [median(values[edges[index] : edges[index + 1]]) for index in range(width)]
    low, high = min(values, default=0), max(values, default=0)
    if low == high:
        return bars[len(bars) // 2] * len(values)
    return "".join(bars[round((value - low) / (high - low) * (len(bars) - 1))] for value in values)


class Chart:
    """A series' points over its fitted level, with `marks` under the points that they index."""

    def __init__(
        self,
        values: Sequence[float],
        levels: Sequence[float],
        marks: Mapping[int, str],
        unit: str,
        screen: Screen,
    ) -> None:
        self._values, self._levels, self._marks = values, levels, marks
        self._glyphs = glyphs(screen)
        self._low, self._high = _extent(values, levels)
        self._labels = self._axis_labels(unit)
        self.margin = max(map(len, self._labels.values())) + 2
        self.width = max(min(screen.width - self.margin, len(values) * MOST_COLUMNS_PER_POINT), 1)

    def lines(self) -> Iterator[list[Span]]:
        cells = self._level_cells() | self._point_cells()
        for row in reversed(range(CHART_ROWS)):
            edge = self._glyphs.tick if row in self._labels else self._glyphs.step
            label = f"{self._labels.get(row, '')} {edge}".rjust(self.margin)
            body = (cells.get((row, column), Styled(" ")) for column in range(self.width))
            yield [Styled(label, dim=True), *_merged(body)]
        marks = {self._first_column(index): mark for index, mark in self._marks.items()}
        axis = (
            Styled(marks[column], bold=True)
            if column in marks
            else Styled(self._glyphs.level, dim=True)
            for column in range(self.width)
        )
        yield [Styled(self._glyphs.fall[1].rjust(self.margin), dim=True), *_merged(axis)]

    def _axis_labels(self, unit: str) -> dict[int, str]:
        """With as many digits as it takes to tell the labels apart."""
        rows = range(0, CHART_ROWS, ROWS_PER_LABEL)
        step = (self._high - self._low) / (CHART_ROWS - 1)
        for digits in range(3, 10):
            labels = {
                row: quantity(self._low + row * step, "s" if unit == "s" else "", digits)
                for row in rows
            }
            if len(set(labels.values())) == len(rows):
                break
        return labels

    def _level_cells(self) -> dict[tuple[int, int], Styled]:
        cells = {}
        previous = self._row(self._levels[0])
        starts = {self._first_column(index): level for index, level in enumerate(self._levels)}
        for column in range(self.width):
            row = self._row(starts[column]) if column in starts else previous
            upper, lower = self._glyphs.fall if row < previous else self._glyphs.rise
            stroke = lower + self._glyphs.step * (abs(row - previous) - 1) + upper
            for height, glyph in enumerate(stroke if row != previous else self._glyphs.level):
                cells[min(row, previous) + height, column] = Styled(glyph, "cyan")
            previous = row
        return cells

    def _point_cells(self) -> dict[tuple[int, int], Styled]:
        cells = {}
        for index, value in enumerate(self._values):
            glyph = "^" if value > self._high else "v" if value < self._low else self._glyphs.point
            column = (2 * index + 1) * self.width // (2 * len(self._values))
            cells[self._row(value), column] = Styled(glyph)
        return cells

    def _first_column(self, index: int) -> int:
        return index * self.width // len(self._values)

    def _row(self, value: float) -> int:
        share = (value - self._low) / (self._high - self._low)
        return round(min(max(share, 0), 1) * (CHART_ROWS - 1))


def _extent(values: Sequence[float], levels: Sequence[float]) -> tuple[float, float]:
    """The range to draw. A rare stall is left off the scale, or it would flatten the rest."""
    low, high = min(*values, *levels), max(*values, *levels)
    if len(values) >= 20:
        first, *_, last = quantiles(values, n=20, method="inclusive")
        first, last = min(first, *levels), max(last, *levels)
        if reach := last - first:
            low, high = max(low, first - reach), min(high, last + reach)
    if low == high:
        padding = abs(low) * 0.06 or 0.6
        return low - padding, high + padding
    return low, high


def _merged(cells: Iterator[Styled]) -> Iterator[Styled]:
    for style, run in groupby(cells, key=lambda cell: cell._replace(text="")):
        yield style._replace(text="".join(cell.text for cell in run))
