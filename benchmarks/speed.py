"""Time and memory of whole processes, as ratios within one run. Needs a POSIX system."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import click
import polars as pl

from benchhouse import Warehouse
from benchmarks import inputs, peers

TESTS, COMMITS = 500, 2000
MEGABYTE = 1e6
# A child that is forked from this process would report this one's memory as its own peak.
MEASURER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
cpu = usage.ru_utime + usage.ru_stime
print(time.perf_counter() - start, peak, cpu, os.waitstatus_to_exitcode(status))
"""


class Cost(NamedTuple):
    seconds: float
    peak_bytes: float
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_bytes / MEGABYTE:,.0f} MB peak"


def python(*arguments: object, repeats: int = 1, memory_limit: str = "") -> Cost:
    """The cost of the quickest of some runs. Exit status 1 is `check` finding a regression."""
    command = [sys.executable, "-c", MEASURER, sys.executable, *map(str, arguments)]
    environment = os.environ | {"BENCHHOUSE_MEMORY_LIMIT": memory_limit}
    costs = []
    for _ in range(repeats):
        done = subprocess.run(command, capture_output=True, text=True, check=True, env=environment)
        seconds, peak, cpu_seconds, status = map(float, done.stdout.split())
        if status != 0 and not (status == 1 and "check" in arguments):
            raise click.ClickException(done.stderr)
        costs.append(Cost(seconds, peak, cpu_seconds))
    return min(costs)


def benchhouse(*arguments: object, repeats: int = 1, memory_limit: str = "") -> Cost:
    return python("-m", "benchhouse", *arguments, repeats=repeats, memory_limit=memory_limit)


def show(work: str, cost: Cost, against: str, reference: Cost) -> None:
    ratio = cost.seconds / reference.seconds
    click.echo(f"{work}: {cost}; {ratio:.2f}x {against} ({reference.seconds:.2f} s)")


def scale(folder: Path, runners: int) -> None:
    """A million results per runner: building, adding a run, asking and exporting."""
    files = []
    for runner in range(runners):
        rows = inputs.history(runner, TESTS, COMMITS + 1)
        files.append(inputs.save(rows.filter(pl.col("run") < COMMITS), folder / f"{runner}.csv"))
    latest = rows.filter(run=COMMITS)
    db = folder / "large.duckdb"

    small = benchhouse("ingest", "--db", folder / "small.duckdb", files[0])
    build = benchhouse("ingest", "--db", db, *files)
    show(f"build {runners}M", build, "the 1M build", small)
    click.echo(f"file: {db.stat().st_size / MEGABYTE:,.0f} MB")
    limited = benchhouse("ingest", "--db", folder / "limited.duckdb", *files, memory_limit="1GB")
    show("build within 1GB", limited, "the unlimited build", build)

    pull = inputs.save(latest.with_columns(pr=1), folder / "pull.csv")
    added = benchhouse("ingest", "--db", db, inputs.save(latest, folder / "latest.csv"))
    show("add one run", added, "the build", build)
    benchhouse("ingest", "--db", db, pull)
    _questions(db, latest["test_id"][0], pull)
    _export(db, folder)


def _questions(db: Path, test_id: str, pull: Path) -> None:
    connect = "import duckdb, sys; connection = duckdb.connect(sys.argv[1], read_only=True)"
    bare = python("-c", f"{connect}; connection.execute('select 1').fetchall()", db, repeats=7)
    questions: dict[str, list[object]] = {
        "regressions": ["regressions"],
        "explain": ["explain", 1],
        "compare": ["compare", "2024-01-02", "main"],
        "digest": ["digest", "--since", "2024-03-18"],
        "trend": ["trend", test_id],
        "check --pr": ["check", "--pr", 1],
        "check FILE": ["check", pull],
    }
    costs = {name: benchhouse(*line, "--db", db, repeats=5) for name, line in questions.items()}
    for name, cost in costs.items():
        if name in ("explain", "compare", "digest"):
            show(name, cost, "regressions", costs["regressions"])
        else:
            show(name, cost, "select 1", bare)


def _export(db: Path, folder: Path) -> None:
    exported, flat = folder / "results.parquet", folder / "flat.duckdb"
    ours = benchhouse("export", "--db", db, "results", exported, repeats=2)
    run = "import duckdb, sys; duckdb.connect(sys.argv[1]).execute(sys.argv[2])"
    python("-c", run, flat, f"create table results as from '{exported}'")
    bare = python("-c", run, flat, f"copy results to '{folder / 'flat.parquet'}'", repeats=2)
    show("export results", ours, "COPY of a flat table", bare)


def formats(folder: Path, _runners: int) -> None:
    """3,000 saved pages and a 40 MB data.js, each against the same rows as CSV."""
    for name, (native, csv) in {
        "3,000 pages": inputs.pages(folder, 3000),
        "data.js": inputs.data_js(folder, 1050),
    }.items():
        costs = [
            benchhouse("ingest", "--db", folder / f"{path.name}.duckdb", path)
            for path in (native, csv)
        ]
        show(name, costs[0], "the same rows as CSV", costs[1])
    click.echo(f"data.js: {native.stat().st_size / MEGABYTE:.0f} MB")


def growth(folder: Path, _runners: int) -> None:
    """The file after 200 ingests of one run each, against the same runs loaded at once."""
    rows = inputs.history(0, TESTS, 200)
    whole, stepwise = Warehouse(folder / "whole.duckdb"), Warehouse(folder / "stepwise.duckdb")
    whole.ingest(inputs.save(rows, folder / "runs.csv"))
    for run in rows.partition_by("run"):
        stepwise.ingest(inputs.save(run, folder / "runs.csv"))
    sizes = [warehouse.db.stat().st_size / MEGABYTE for warehouse in (stepwise, whole)]
    click.echo(
        f"200 ingests: {sizes[0]:.1f} MB; {sizes[0] / sizes[1]:.2f}x one ({sizes[1]:.1f} MB)"
    )


def history_length(folder: Path, _runners: int) -> None:
    """The CPU time of adding one run after 4,000 commits, against the same after 100."""
    rows = inputs.history(0, TESTS, 4001)
    seconds = {}
    for commits in (100, 4000):
        db, copy = folder / f"after-{commits}.duckdb", folder / "copy.duckdb"
        past = inputs.save(rows.filter(pl.col("run") < commits), folder / "past.csv")
        benchhouse("ingest", "--db", db, past)
        run = inputs.save(rows.filter(run=commits), folder / "run.csv")
        seconds[commits] = min(
            benchhouse("ingest", "--db", shutil.copyfile(db, copy), run).cpu_seconds
            for _ in range(3)
        )
    click.echo(
        f"add one run after 4,000 commits: {seconds[4000]:.2f} CPU s;"
        f" {seconds[4000] / seconds[100]:.2f}x after 100 ({seconds[100]:.2f} s)"
    )


def otava(folder: Path, _runners: int) -> None:
    """A million results ingested and analysed, against Apache Otava's detector alone."""
    rows = pl.concat(inputs.history(runner, TESTS // 4, COMMITS) for runner in range(4))
    path = inputs.save(rows, folder / "million.csv")
    ours = benchhouse("ingest", "--db", folder / "million.duckdb", path)
    series = rows.group_by("runner", "test_id", maintain_order=True).agg("ops")["ops"]
    sample = series.gather_every(4).to_list()
    peers.otava(sample[0])  # which imports it
    start = time.perf_counter()
    for ops in sample:
        peers.otava(ops)
    theirs = (time.perf_counter() - start) * len(series) / len(sample)
    click.echo(
        f"1M results: {ours}; Otava takes {theirs / ours.seconds:.1f}x as long ({theirs:.1f} s)"
    )


CASES: dict[str, Callable[[Path, int], None]] = {
    "scale": scale,
    "formats": formats,
    "growth": growth,
    "history": history_length,
    "otava": otava,
}


@click.command(help=__doc__)
@click.argument("case", nargs=-1, required=True, type=click.Choice(list(CASES)))
@click.option("--runners", default=10, show_default=True, help="Millions of results, for `scale`.")
@click.option("--keep", type=click.Path(path_type=Path), help="Leave the files in this new folder.")
def main(case: tuple[str, ...], runners: int, keep: Path | None) -> None:
    folder = keep or Path(tempfile.mkdtemp())
    folder.mkdir(exist_ok=not keep)
    try:
        for name in case:
            CASES[name](folder, runners)
    finally:
        if not keep:
            shutil.rmtree(folder)


if __name__ == "__main__":
    main()
