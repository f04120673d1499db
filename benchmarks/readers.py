"""The cost of thousands of small files or renamed tests, as ratios within one run."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path

import click
import polars as pl

from benchhouse import Warehouse
from benchmarks import inputs
from benchmarks.speed import benchhouse, show

ASV_COLUMNS = [
    "result", "params", "version", "started_at", "duration", "stats_ci_99_a", "stats_ci_99_b",
    "stats_q_25", "stats_q_75", "stats_number", "stats_repeat", "samples",
]  # fmt: skip
SAMPLES = 10


def asv_results(folder: Path, commits: int = 4339, tests: int = 55) -> Path:
    """One file per commit, each with its samples, in the shape and size of django/django-asv's."""
    (results := folder / "results" / "runner0").mkdir(parents=True)
    for run in inputs.history(0, tests, commits).partition_by("run"):
        commit, date = run["commit_sha"][0], run["run_at"].dt.epoch("ms")[0]
        rows = {
            f"suite.Case{place}.time_case": _asv_row(1 / ops, date)
            for place, ops in enumerate(run["ops"])
        }
        report = {
            "commit_hash": commit, "env_name": "py3.12", "date": date,
            "params": {"machine": "runner0", "python": "3.12"}, "requirements": {},
            "result_columns": ASV_COLUMNS, "results": rows, "version": 2,
        }  # fmt: skip
        (results / f"{commit}.json").write_text(json.dumps(report), encoding="utf-8")
    return results.parent


def _asv_row(seconds: float, started_at: int) -> list[object]:
    quantiles = [[float(f"{seconds * share:.5g}")] for share in (0.97, 1.03, 0.99, 1.01)]
    samples = [seconds * (0.97 + 0.06 * place / SAMPLES) for place in range(SAMPLES)]
    return [[seconds], [], "0" * 64, started_at, 1.5, *quantiles, [100], [SAMPLES], [samples]]


def asv(folder: Path, results: Path | None) -> None:
    """An asv results folder against the same rows as CSV, with only the columns that they fill."""
    db, table = folder / "asv.duckdb", folder / "asv.csv"
    native = benchhouse("ingest", "--db", db, results or asv_results(folder))
    rows = Warehouse(db).query(
        "select runner, environment, commit_sha, run_at, committed_at, test_id, metric, status,"
        " unit, value, spread, samples from results order by run_id"
    )
    rows.write_csv(table)
    reference = benchhouse("ingest", "--db", folder / "csv.duckdb", table)
    show(f"asv, {rows.height:,} rows", native, "the same rows as CSV", reference)


def _export_after(folder: Path, work: str, rows: pl.DataFrame, test_id: pl.Expr) -> None:
    db = folder / f"{work}.duckdb"
    benchhouse(
        "ingest", "--db", db, inputs.save(rows.with_columns(test_id=test_id), folder / "t.csv")
    )
    results = benchhouse("export", "--db", db, "results", folder / "results.parquet", repeats=2)
    everything = benchhouse(
        "export", "--db", db, "--all", folder / work, repeats=2, memory_limit="1GB"
    )
    show(f"export --all, {work}", everything, "export results", results)


def renames(folder: Path, _results: Path | None) -> None:
    """Every view within 1 GB, after 3,000 tests move, and with names that change in every run."""
    name = pl.col("test_id").str.split("/").list.last()
    moved = pl.when(pl.col("run") < 20).then(pl.lit("old/")).otherwise(pl.lit("new/")) + name
    _export_after(folder, "3,000 tests moved", inputs.history(0, 3000, 40), moved)
    passing = pl.format("{}[{}]", "test_id", "run")
    _export_after(folder, "200 new names a run", inputs.history(0, 200, 200), passing)


def small(folder: Path, _results: Path | None) -> None:
    """4,000 files of one run each against the same rows in one file, as CSV and as JSON Lines."""
    rows = inputs.history(0, 20, 4000)
    for suffix, write in (("csv", pl.DataFrame.write_csv), ("jsonl", pl.DataFrame.write_ndjson)):
        (many := folder / suffix).mkdir()
        for (number,), run in rows.partition_by("run", as_dict=True, include_key=False).items():
            write(run, many / f"{number}.{suffix}")
        write(rows.drop("run"), one := folder / f"one.{suffix}")
        apart = benchhouse("ingest", "--db", folder / f"many-{suffix}.duckdb", many)
        together = benchhouse("ingest", "--db", folder / f"one-{suffix}.duckdb", one)
        show(f"4,000 {suffix} files", apart, "the same rows in one file", together)


CASES: dict[str, Callable[[Path, Path | None], None]] = {
    "asv": asv,
    "renames": renames,
    "small": small,
}


@click.command(help=__doc__)
@click.argument("case", nargs=-1, required=True, type=click.Choice(list(CASES)))
@click.option(
    "--results", type=click.Path(path_type=Path), help="A real results folder, for `asv`."
)
def main(case: tuple[str, ...], results: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in case:
            CASES[name](Path(folder), results)


if __name__ == "__main__":
    main()
