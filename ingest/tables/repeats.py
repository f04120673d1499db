"""Keeps apart the rows of one run that share a test and a metric, across all pieces of a table.

What has been seen is remembered as one bit for each run and series, so memory stays small.
"""

from collections import Counter

import polars as pl

from ..builder import repeat_name

_KEY = ("run", "word")
_WORD = (pl.col("series") // 64).alias("word")
_BIT = pl.lit(pl.Series([1 << shift for shift in range(64)], dtype=pl.UInt64)).gather(
    pl.col("series") % 64
)


class Repeats:
    def __init__(self) -> None:
        self._series: dict[tuple[str, str], int] = {}
        self._seen = pl.DataFrame(schema={"run": pl.Int32, "word": pl.UInt32, "bits": pl.UInt64})
        self._copies: Counter[tuple[int, str, str]] = Counter()

    def series(self, test_id: str, metric: str) -> int:
        return self._series.setdefault((test_id, metric), len(self._series))

    def rename(self, results: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The results with each repeat called `name #2` and so on, and the repeats as they were."""
        positions = self._claim(results.select("run", "series"))
        repeats = results[positions]
        while not positions.is_empty():  # again only where `name #2` is itself taken
            rows = results[positions].select("run", "test_id", "metric")
            names = [self._next_name(*row) for row in rows.iter_rows()]
            series = pl.Series(map(self.series, names, rows["metric"]), dtype=pl.UInt32)
            taken = self._claim(rows.select("run", series=series))
            is_free = ~pl.int_range(len(names), dtype=pl.UInt32, eager=True).is_in(taken.implode())
            test_ids = results["test_id"].clone()
            test_ids.scatter(positions.filter(is_free), pl.Series(names).filter(is_free))
            results, positions = results.with_columns(test_ids), positions.gather(taken)
        return results, repeats

    def _next_name(self, run: int, test_id: str, metric: str) -> str:
        self._copies[run, test_id, metric] += 1
        return repeat_name(test_id, self._copies[run, test_id, metric] + 1)

    def _claim(self, rows: pl.DataFrame) -> pl.Series:
        """Mark each run and series as seen, and return the positions of those that already were."""
        marks = rows.select("run", _WORD, bits=_BIT)
        is_touched = pl.col("run").is_in(rows["run"].unique().implode())
        earlier = self._seen.filter(is_touched)
        merged = pl.concat([earlier, marks]).group_by(_KEY).agg(pl.col("bits").bitwise_or())
        self._seen = pl.concat([self._seen.filter(~is_touched), merged])
        if _count_bits(merged) == _count_bits(earlier) + rows.height:
            return pl.Series(dtype=pl.UInt32)
        joined = marks.join(earlier, on=_KEY, how="left", suffix="_before", maintain_order="left")
        was_seen = (pl.col("bits") & pl.col("bits_before").fill_null(0)) != 0
        is_repeat = was_seen | ~pl.struct(*_KEY, "bits").is_first_distinct()
        return joined.select(is_repeat.arg_true()).to_series()


def _count_bits(words: pl.DataFrame) -> int:
    return int(words["bits"].bitwise_count_ones().sum())
