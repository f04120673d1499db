"""Holding inputs in temporary tables, so that one which fails half way leaves nothing behind."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import RESULT_SCHEMA, Batch
from benchhouse.ingest.credentials import IN_ADDRESS
from benchhouse.ingest.errors import InputError

from ..engine.frames import insert
from ..engine.sqlfiles import sql_text

LABEL_COLUMNS = [
    "test_id", "metric", "unit", "original_unit", "higher_is_better", "param_values",
    "named_params",
]  # fmt: skip
# Thousands of small files are written together, since each insert has a fixed cost.
ROWS_PER_INSERT = 200_000


class Staged(NamedTuple):
    """What was read. The results are in `staged_results`, under the keys of `batch.runs`."""

    batch: Batch
    errors: list[InputError]


def stage(connection: DuckDBPyConnection, inputs: Iterable[Iterable[Batch]]) -> Staged:
    staged = Staged(Batch(), [])
    writer = _ResultWriter(connection)
    next_key = 0
    for pieces in inputs:
        whole, first_key = Batch(), next_key
        try:
            for piece in pieces:
                next_key = max(next_key, first_key + max(piece.runs, default=-1) + 1)
                writer.add(piece.results, first_key)
                _extend(whole, piece, first_key)
        except InputError as error:
            staged.errors.append(error)
        else:
            _extend(staged.batch, whole, 0)
    writer.finish()
    return staged


def _extend(batch: Batch, more: Batch, key_offset: int) -> None:
    batch.runs.update({key + key_offset: run for key, run in more.runs.items()})
    for name, rows in vars(more).items():
        if isinstance(rows, list):
            getattr(batch, name).extend(rows)


class _ResultWriter:
    def __init__(self, connection: DuckDBPyConnection) -> None:
        connection.execute(sql_text("load/create_staging"))
        self._connection = connection
        self._waiting: list[pl.DataFrame] = []
        self._key_offsets: list[int] = []  # of each waiting frame's runs
        self._waiting_rows = 0
        self._labels = RESULT_SCHEMA.to_frame().select(LABEL_COLUMNS)

    def add(self, results: pl.DataFrame, key_offset: int) -> None:
        if results.is_empty():
            return
        self._waiting.append(results)
        self._key_offsets.append(key_offset)
        self._waiting_rows += results.height
        if self._waiting_rows >= ROWS_PER_INSERT:
            self._write()

    def finish(self) -> None:
        if self._waiting:
            self._write()
        labels = self._labels.with_columns(
            pl.col(pl.String).str.replace_all(IN_ADDRESS, "${1}${2}")
        )
        insert(self._connection, "staged_labels", labels.with_row_index("label"))

    def _write(self) -> None:
        results = pl.concat(self._waiting, how="diagonal", rechunk=True)
        pieces = zip(self._key_offsets, self._waiting, strict=True)
        offsets = pl.DataFrame(
            [(offset, piece.height) for offset, piece in pieces],
            {"offset": pl.Int32, "rows": pl.UInt32},
            orient="row",
        ).select(pl.col("offset").repeat_by("rows").explode())
        results = results.with_columns(results["run"] + offsets["offset"])
        self._waiting, self._key_offsets, self._waiting_rows = [], [], 0
        # Columns that do not vary are left out of the grouping, which is most of the cost here.
        varying = [name for name in LABEL_COLUMNS[1:] if not _is_constant(results[name])]
        key = ["test_id", *varying]
        seen = results.unique(key).select(LABEL_COLUMNS)
        self._labels = pl.concat([self._labels, seen]).unique(keep="first", maintain_order=True)
        labels = self._labels.with_row_index("label").join(
            seen, on=LABEL_COLUMNS, how="semi", nulls_equal=True
        )
        rows = (
            results.drop(set(LABEL_COLUMNS) - set(key))
            .join(labels.select("label", *key), on=key, nulls_equal=True, maintain_order="left")
            .drop(key)
            .with_columns(status=pl.when(pl.col("status") != "ok").then("status"))
        )
        insert(self._connection, "staged_results", rows)


def _is_constant(column: pl.Series) -> bool:
    return bool(column.eq_missing(column[0]).all())
