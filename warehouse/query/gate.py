"""The gate: judging a change against its baseline and history, with nothing stored."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError

from ..config import Config
from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..store import connecting
from ..store.update import is_stale, updating

FAILING = {"regression", "over_limit"}
STEPS = (
    "readings", "scored_readings", "against_history", "against_baselines", "against_best_runs",
    "compared", "judged", "suites", "missing",
)  # fmt: skip

# Fills the tables `heads` and `submitted`, and returns its warnings.
Submit = Callable[[DuckDBPyConnection], list[str]]


@dataclass(frozen=True)
class Check:
    passed: bool
    results: pl.DataFrame  # one row per test and metric of each judged commit, worst first
    suites: pl.DataFrame  # one row per judged commit and runner
    warnings: list[str]


def check(config: Config, submit: Submit, accept: Sequence[str] = ()) -> Check:
    with _analysed(config) as (connection, warnings):
        warnings += submit(connection)
        judge(connection, accept)
        results = fetch(connection, sql_text("gate/worst_first"))
        suites = fetch(connection, "select * exclude (head_key) from suites order by all")
        notes = fetch(connection, sql_text("gate/blind_spots"), {"accept": list(accept)})
    verdicts = {*results["verdict"], *suites["verdict"]}
    is_judged = results["judged_by"].is_not_null() | (
        results["limit_value"].is_not_null() & results["value"].is_not_null()
    )
    if not is_judged.any():
        raise BenchhouseError("; ".join([f"nothing to judge: {_remedy(results)}", *warnings[:3]]))
    return Check(verdicts.isdisjoint(FAILING), results, suites, [*warnings, *notes["note"]])


def judge(connection: DuckDBPyConnection, accept: Sequence[str] = ()) -> None:
    """Fill the tables `judged`, `suites` and `missing` from what was submitted."""
    connection.execute(sql_text("gate/cases"), {"accept": list(accept)})
    for step in STEPS:
        connection.execute(sql_text(f"gate/{step}"))


def _remedy(results: pl.DataFrame) -> str:
    if results["value"].count() == 0:
        return results["reason"][0] if results.height else "there are no results"
    measure = (
        "measure the change and its base five times each, in turn, and give `check` the two"
        " folders as FILE and --baseline, or ingest some runs of main first"
    )
    if results["baseline_value"].count() == 0:
        return f"no result has a baseline, or a history in the warehouse; {measure}"
    return f"with no history, these results hold too few runs or samples to show noise; {measure}"


@contextmanager
def _analysed(config: Config) -> Iterator[tuple[DuckDBPyConnection, list[str]]]:
    """The warehouse as this release and these rules analyse it, and a warning if that is a copy.

    Where there is none, an empty one stands in, as the files may hold enough to be judged.
    """
    exists = connecting.exists(config.db)
    warning = f"there is no warehouse at {config.db}, so no history was used"
    if exists:
        with connecting.reading(config.db) as connection:
            if not is_stale(connection, config):
                yield connection, []
                return
        warning = (
            f"{config.db} was analysed with other rules or by another release, so a copy was"
            " analysed anew; `benchhouse rebuild` spares each check that time"
        )
    with TemporaryDirectory(prefix="benchhouse-") as folder:
        scratch = replace(config, db=Path(folder, "check.duckdb"))
        if exists:
            shutil.copyfile(config.db, scratch.db)
        with updating(scratch):
            pass
        with connecting.reading(scratch.db) as connection:
            yield connection, [warning]
