"""Replay real histories run by run: how soon verdicts come, how they hold, and how the gate does.

Every prefix of a history is loaded as a project of its own, so one build stands for the whole
replay.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import polars as pl

from benchhouse import Warehouse

FIRST_VERDICTS_AT = 8
FIRST_GATED_RUN = 16
SLOWED_TO = 0.8
SAME_CHANGE = 4  # a change placed within this many commits of another is the same one
SERIES = ["test_id", "metric"]
MAIN_RUNS = """
    select
        runner,
        dense_rank() over (partition by runner order by commit_order, run_at, run_id) as run,
        commit_sha, run_at, committed_at, test_id, metric, unit, higher_is_better, value
    from results
    where pr is null and commit_order is not null and status = 'ok'
"""
SLOWDOWNS = """
    select project::integer as runs, test_id, metric, position, verdict, points_after
    from regressions
    where verdict in ('persistent', 'recovered')
"""


def replay(path: Path) -> Iterator[tuple[str, dict[str, float]]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        whole = Warehouse(folder / "whole.duckdb")
        for error in whole.ingest(path).errors:
            raise error
        lanes = whole.query(MAIN_RUNS).sort("runner", "run").partition_by("runner")
        for number, rows in enumerate(lanes):
            last = rows["run"][-1]
            if last < FIRST_GATED_RUN:
                continue
            lengths = pl.DataFrame({"project": range(FIRST_VERDICTS_AT, last + 1)})
            prefixes = lengths.join_where(rows, pl.col("run") <= pl.col("project"))
            warehouse = Warehouse(folder / f"{number}.duckdb")
            warehouse.ingest(_saved(prefixes.sort("project", "run"), folder), strict=True)
            figures = _verdicts(warehouse.query(SLOWDOWNS), last) | _gate(warehouse, rows, folder)
            yield f"{path.name.split('.')[0]} {rows['runner'][0]}", figures


def _verdicts(slowdowns: pl.DataFrame, last: int) -> dict[str, float]:
    """Of each `persistent` verdict when first given: its age, and whether it stands at the end."""

    def seen_in(rows: pl.DataFrame, others: pl.DataFrame, when: pl.Expr) -> pl.DataFrame:
        is_same = (pl.col("position") - pl.col("position_right")).abs() <= SAME_CHANGE
        return rows.join(others, on=SERIES).filter(is_same, when).select(rows.columns)

    key = [*SERIES, "runs", "position"]
    given = slowdowns.filter(verdict="persistent")
    repeats = seen_in(given, given, pl.col("runs_right") < pl.col("runs"))
    first = given.join(repeats, on=key, how="anti")
    standing = seen_in(first, slowdowns, pl.col("runs_right") == last)
    return {
        "persistent": first.height,
        "median runs to confirm": first.select(pl.median("points_after").fill_null(0)).item(),
        "withdrawn": first.join(standing, on=key, how="anti").height,
    }


def _gate(warehouse: Warehouse, rows: pl.DataFrame, folder: Path) -> dict[str, float]:
    """Judge each run from the runs before it: as it was, and with each test in turn slowed."""
    gated = rows.filter(pl.col("run") >= FIRST_GATED_RUN).with_columns(project=pl.col("run") - 1)
    check = warehouse.check(_saved(gated.with_columns(pr=1), folder))
    verdicts = pl.concat(
        rows.select("project", "verdict") for rows in (check.results, check.suites)
    )
    failed = verdicts.filter(verdict="regression")["project"].n_unique()

    victims = gated.filter(pl.col("value") > 0).select("project", *SERIES).with_row_index("pr", 1)
    is_victim = pl.all_horizontal(pl.col(name) == pl.col(f"{name}_right") for name in SERIES)
    factor = pl.when("higher_is_better").then(SLOWED_TO).otherwise(1 / SLOWED_TO)
    slowed = gated.join(victims, on="project").with_columns(
        value=pl.col("value") * pl.when(is_victim).then(factor).otherwise(1)
    )
    results = warehouse.check(_saved(slowed.select(*gated.columns, "pr"), folder)).results
    caught = results.filter(verdict="regression").join(victims, on=["pr", *SERIES], how="semi")

    ratio = pl.col("value") / pl.col("value").shift().over(SERIES)
    is_flagged = pl.when("higher_is_better").then(ratio).otherwise(1 / ratio) < 0.95
    flagged = rows.filter(is_flagged, pl.col("run") >= FIRST_GATED_RUN)["run"].n_unique()
    runs = gated["run"].n_unique()
    return {
        "gated runs": runs,
        "failed%": 100 * failed / runs,
        "failed by a 5% rule%": 100 * flagged / runs,
        "caught%": 100 * caught.height / victims.height,
    }


def _saved(rows: pl.DataFrame, folder: Path) -> Path:
    path = folder / "rows.parquet"
    rows.drop("run").with_columns(pl.col("project").cast(pl.String)).write_parquet(path)
    return path


@click.command(help=__doc__)
@click.argument("history", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(history: tuple[Path, ...]) -> None:
    for path in history:
        for name, figures in replay(path):
            click.echo(f"{name:30}" + "  ".join(f"{k} {v:.0f}" for k, v in figures.items()))


if __name__ == "__main__":
    main()
