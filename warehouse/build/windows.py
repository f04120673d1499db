"""Running detection on the windows that changed, a few batches of them side by side.

Detection has one row per series, which are too few for DuckDB to share out among its threads.
"""

import math
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing

from duckdb import DuckDBPyConnection

from benchhouse.ingest.progress import Progress

from ..engine.sqlfiles import sql_text
from .steps import WRITING, as_written, run_phase, use_analysis

# Batches bound memory and keep the time linear. A small one costs more to plan than to run.
FEWEST_RESULTS, MOST_RESULTS = 100_000, 700_000
MOST_WORKERS = 4


def detect(connection: DuckDBPyConnection, progress: Progress | None, *, afresh: bool) -> None:
    """`afresh` makes the kept tables even if there is no window to fill them."""
    [(cores,)] = connection.sql("select current_setting('threads')").fetchall()
    workers = min(cores, MOST_WORKERS)
    stale = connection.sql(sql_text("build/stale_windows")).fetchall()
    batches = list(_batches(stale, workers)) or ([[]] if afresh else [])
    is_over = threading.Event()

    def keep(cursor: DuckDBPyConnection, name: str) -> None:
        if is_over.is_set():
            raise CancelledError
        with WRITING:
            cursor.execute(
                f"delete from analysis.{name} where window_key in (from temp.batch);"
                f"insert into analysis.{name} from temp.{name}"
            )

    def analyse(window_keys: list[int]) -> None:
        with closing(connection.cursor()) as cursor:
            use_analysis(cursor)
            cursor.execute(
                "create temp table batch as select unnest(?::bigint[]) as window_key", [window_keys]
            )
            run_phase(cursor, "detect", keep, afresh=afresh)

    report = progress or (lambda *_: None)
    report("Analysing", 0, len(batches))
    # Temporary tables have poor statistics, from which DuckDB derives join orders that can be a
    # hundred times slower than the ones written.
    with as_written(connection), ThreadPoolExecutor(workers) as pool:
        try:
            for done, _ in enumerate(pool.map(analyse, batches), 1):
                report("Analysing", done, len(batches))
        finally:
            is_over.set()
    connection.execute(sql_text("build/record_analysed"))


def _batches(windows: list[tuple[int, int]], workers: int) -> Iterator[list[int]]:
    """Windows' keys in batches of about one size, and as many as keep every worker busy."""
    total = sum(results for _, results in windows)
    rounds = max(math.ceil(total / MOST_RESULTS / workers), 1)
    share = max(total / rounds / workers, FEWEST_RESULTS)
    batch: list[int] = []
    size, boundary = 0, share
    for window_key, results in windows:
        if batch and size + results / 2 > boundary:
            yield batch
            batch, boundary = [], boundary + share
        batch.append(window_key)
        size += results
    if batch:
        yield batch
