"""Holding inputs in temporary tables, so that one which fails half way leaves nothing behind."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Batch
from benchhouse.ingest.credentials import IN_ADDRESS
from benchhouse.ingest.errors import InputError

from ..engine.frames import insert
from ..engine.sqlfiles import sql_text

# Thousands of small files are written together, since each insert has a fixed cost.
ROWS_PER_INSERT = 200_000


class Staged(NamedTuple):
    """What was read. The results are in `staged_results`, under the keys of `batch.runs`."""

    batch: Batch
    errors: list[InputError]


def stage(connection: DuckDBPyConnection, inputs: Iterable[Iterable[Batch]]) -> Staged:
    connection.execute(sql_text("load/create_staging"))
    staged = Staged(Batch(), [])
    waiting: list[tuple[pl.DataFrame, int]] = []  # results, with the first key of their input
    next_key = waiting_rows = 0
    for pieces in inputs:
        whole, first_key = Batch(), next_key
        try:
            for piece in pieces:
                next_key = max(next_key, first_key + max(piece.runs, default=-1) + 1)
                _extend(whole, piece, first_key)
                waiting += [(piece.results, first_key)] if piece.results.height else []
                if (waiting_rows := waiting_rows + piece.results.height) >= ROWS_PER_INSERT:
                    _write(connection, waiting)
                    waiting, waiting_rows = [], 0
        except InputError as error:
            staged.errors.append(error)
        else:
            _extend(staged.batch, whole, 0)
    if waiting:
        _write(connection, waiting)
    connection.execute(
        "create or replace temp table staged_labels as select distinct * from staged_labels"
    )
    return staged


def _extend(batch: Batch, more: Batch, key_offset: int) -> None:
    batch.runs.update({key + key_offset: run for key, run in more.runs.items()})
    for name, rows in vars(more).items():
        if isinstance(rows, list):
            getattr(batch, name).extend(rows)


def _write(connection: DuckDBPyConnection, waiting: list[tuple[pl.DataFrame, int]]) -> None:
    _, *texts = connection.table("staged_labels").columns
    spans = pl.DataFrame([(key, len(rows)) for rows, key in waiting], ["key", "rows"], orient="row")
    first_keys = spans.select(pl.col("key").repeat_by("rows").explode()).to_series()
    results = pl.concat([rows for rows, _ in waiting], how="diagonal", rechunk=True).with_columns(
        run=pl.col("run") + first_keys,
        label=pl.struct(texts).hash(),
        status=pl.when(pl.col("status") != "ok").then("status"),
    )
    labels = results.select("label", *texts).unique("label")
    without_credentials = pl.col(pl.String).str.replace_all(IN_ADDRESS, "${1}${2}")
    insert(connection, "staged_labels", labels.with_columns(without_credentials))
    insert(connection, "staged_results", results.drop(texts))
