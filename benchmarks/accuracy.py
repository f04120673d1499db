"""How well changes planted in noise are found. The scores are explained in docs/detection.md."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import polars as pl

from benchhouse import Warehouse
from benchmarks.histories import Matrix
from benchmarks.noise import Noise, recorded, simulated
from benchmarks.peers import PEERS, Detector
from benchmarks.planted import Change, long_table, plant, sha

NEAR = 2  # a report this many runs from a planted change still finds it
SLOWDOWNS = "('persistent', 'recovered')"
FOUND = "select project, test_id, position - 1, change_pct < 0 from"

Report = tuple[str, str, int, bool]  # project, test, run, and whether it is a drop


def score(
    noise: Noise, *, seed: int, histories: int, runs: int, with_peers: bool = False
) -> dict[str, float]:
    random = np.random.default_rng(seed)
    tables: list[pl.DataFrame] = []
    planted: dict[int, list[Change]] = {}
    for number in range(histories):
        levels, planted[number] = plant(noise, random, runs)
        tables += _scenarios(noise, random, number, levels)

    def truth(kind: str, *, drops: bool = False, lasting: bool = False) -> list[Report]:
        return [
            (f"{kind} {number}", change.test_id, change.run, change.is_drop)
            for number, changes in planted.items()
            for change in changes
            if (change.is_drop or not drops) and (change.lasts or not lasting)
        ]

    with tempfile.TemporaryDirectory() as folder:
        pl.concat(tables, how="diagonal").drop("run").write_parquet(Path(folder, "all.parquet"))
        warehouse = Warehouse(Path(folder, "accuracy.duckdb"))
        warehouse.ingest(Path(folder, "all.parquet"), strict=True)

        def found(kind: str, sql: str) -> list[Report]:
            return [row for row in warehouse.query(sql).rows() if row[0].startswith(kind)]

        changes = found("main", f"{FOUND} change_points")
        persistent = found("main", f"{FOUND} regressions where verdict = 'persistent'")
        blamed = found(
            "prs",
            f"select project, test_id, pr, true from pr_verdicts where verdict in {SLOWDOWNS}",
        )
        alarms = f"{FOUND} regressions where verdict in {SLOWDOWNS}"
        quiet = found("quiet", f"{alarms} or verdict = 'suite_wide'")
        swapped = found("swap", alarms)

    tests = histories * len(noise.test_ids)
    mains = [table for table in tables if table["project"][0].startswith("main")]
    peers: dict[str, float] = {}
    for name, settings in (PEERS if with_peers else {}).items():
        scores = [
            f1([each for table in mains for each in _reports(table, detect)], truth("main"), NEAR)
            for detect in settings
        ]
        peers |= {name: scores[0], f"{name} best": max(scores)}
    return peers | {
        "changes": f1(changes, truth("main"), NEAR),
        "persistent": f1(persistent, truth("main", drops=True, lasting=True), NEAR),
        "prs": f1(blamed, truth("prs", drops=True), 0),
        "quiet%": 100 * len(quiet) / tests,
        "swap%": 100 * len(swapped) / tests,
    }


def f1(found: list[Report], planted: list[Report], near: int) -> float:
    missed = set(planted)
    for project, test_id, run, is_drop in found:
        close = {(project, test_id, run + off, is_drop) for off in range(-near, near + 1)}
        missed -= set(sorted(close & missed)[:1])
    return 2 * (len(planted) - len(missed)) / (len(found) + len(planted))


def _reports(table: pl.DataFrame, detect: Detector) -> Iterator[Report]:
    for project, test_id, ops in table.group_by("project", "test_id").agg("ops").rows():
        yield from ((project, test_id, run, is_drop) for run, is_drop in detect(ops))


def _scenarios(
    noise: Noise, random: np.random.Generator, number: int, levels: Matrix
) -> Iterator[pl.DataFrame]:
    runs, tests = levels.shape

    def measured(kind: str, truth: Matrix) -> pl.DataFrame:
        scores = truth + noise.draw(random, runs)
        return long_table(f"{kind} {number}", "CPU", noise.test_ids, scores)

    yield measured("main", levels)
    yield measured("quiet", 0 * levels)
    is_swapped = np.arange(runs) >= random.integers(runs // 3, 2 * runs // 3)
    yield measured("swap", np.outer(is_swapped, random.normal(-0.25, 0.1, tests)))
    # Pull request N holds the code of commit N, measured against commit N - 1.
    baselines = measured("prs", np.roll(levels, 1, axis=0))["ops"]
    yield (
        measured("prs", levels)
        .with_columns(
            pr="run",
            base_sha=pl.col("commit_sha").shift(tests),
            commit_sha=pl.Series([sha(-1 - run) for run in range(runs)]).gather(
                np.repeat(np.arange(runs), tests)
            ),
            baseline_ops=baselines,
        )
        .filter(pl.col("run") > 0)
    )


@click.command(help=__doc__)
@click.argument("history", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--seed", default=1, show_default=True)
@click.option("--histories", default=6, show_default=True, help="Histories for each noise.")
@click.option("--runs", default=200, show_default=True, type=click.IntRange(min=30))
@click.option("--peers", is_flag=True, help="Also score Otava and asv, which must be installed.")
def main(history: tuple[Path, ...], seed: int, histories: int, runs: int, peers: bool) -> None:
    noises = [noise for path in history for noise in recorded(path)]
    if not history:
        noises = [simulated("dedicated hosts", 100, 0.01), simulated("shared hosts", 100, 0.15)]
    for noise in noises:
        scores = score(noise, seed=seed, histories=histories, runs=runs, with_peers=peers)
        click.echo(f"{noise.name:30}" + "  ".join(f"{k} {v:.3f}" for k, v in scores.items()))


if __name__ == "__main__":
    main()
