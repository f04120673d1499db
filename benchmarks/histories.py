"""Real histories as matrices, from anything that `ingest` reads."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from benchhouse import Warehouse

Matrix = NDArray[np.floating[Any]]  # one row per run, one column per test

TIMINGS = """
    select runner, position, test_id, ln(value) * if(higher_is_better, 1, -1) as score
    from trends
    where value > 0 and unit in ('s', 'ops/s', 'B/s')
    order by runner, position, test_id, metric
"""


class History(NamedTuple):
    name: str
    test_ids: list[str]
    scores: Matrix  # logarithms of speed


def read_histories(path: Path) -> Iterator[History]:
    """Each runner's timed tests that nearly every commit has, at the commits that have all."""
    with tempfile.TemporaryDirectory() as folder:
        warehouse = Warehouse(Path(folder, "history.duckdb"))
        for error in warehouse.ingest(path).errors:
            raise error
        points = warehouse.query(TIMINGS)
    for (runner,), rows in points.group_by("runner", maintain_order=True):
        table = rows.pivot("test_id", index="position", values="score", aggregate_function="first")
        usual = [column for column in table[:, 1:] if column.null_count() <= table.height / 10]
        if usual:
            scores = pl.DataFrame(usual).drop_nulls()
            yield History(f"{path.name.split('.')[0]} {runner}", scores.columns, scores.to_numpy())
