"""Large inputs for the speed benchmark, each beside the same rows as CSV."""

import json
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.noise import simulated
from benchmarks.planted import long_table, plant, sha

PROJECT = "acme/bench"


def history(runner: int, tests: int, runs: int) -> pl.DataFrame:
    """One runner's runs of main, with noise and planted changes."""
    random = np.random.default_rng(runner)
    noise = simulated("speed", tests, host_sd=0.03)
    scores = plant(noise, random, runs)[0] + noise.draw(random, runs)
    return long_table(PROJECT, f"runner{runner}", noise.test_ids, scores)


def save(rows: pl.DataFrame, path: Path) -> Path:
    rows.drop("run", strict=False).write_csv(path)
    return path


def pages(folder: Path, count: int, tests: int = 92) -> tuple[Path, Path]:
    """Saved pull request pages, each with a table for two runners."""
    rows = pl.concat(history(runner, tests, count) for runner in range(2)).select(
        "project",
        "runner",
        pr=pl.col("run") + 1,
        commit_sha=pl.col("commit_sha").str.reverse().str.head(12),
        base_sha=pl.col("commit_sha").str.head(12),
        test_id=pl.col("test_id").str.split("::").list.last(),
        ops=pl.col("ops").shift(-1).over("runner", "test_id").fill_null(1000).round(4),
        baseline_ops=pl.col("ops").round(4),
    )
    (folder / "pages").mkdir()
    for (pr,), page in rows.group_by("pr"):
        (folder / "pages" / f"{pr}.txt").write_text(_page(page), encoding="utf-8")
    timed = rows.with_columns(
        mean_s=(1 / pl.col("ops")).round(7), max_s=(2 / pl.col("ops")).round(7)
    )
    return folder / "pages", save(timed, folder / "pages.csv")


def _page(rows: pl.DataFrame) -> str:
    first = rows.row(0, named=True)
    lines = [
        f"Change number {first['pr']}",
        f"See artifacts and rendered test results at hud.pytorch.org/pr/{PROJECT}/{first['pr']}",
        f"As of commit {first['commit_sha']} with merge base {first['base_sha']} ():",
    ]
    for (runner,), table in rows.group_by("runner", maintain_order=True):
        lines += [
            f"Result of {runner} Benchmark Tests",
            f"Total Benchmarks: {table.height}.",
            "Name\tMax\tMean\tOps\tOps on Repo HEAD\tChange",
        ]
        lines += [
            f"{test}\t{2000 / ops:.4f}ms\t{1000 / ops:.4f}ms\t{ops:.4f} Ops/s\t{base:.4f} Ops/s"
            f"\t$\\color{{#d91a1a}}{100 * (ops / base - 1):+.2f}\\%$"
            for test, ops, base in table.select("test_id", "ops", "baseline_ops").rows()
        ]
    return "\n".join(lines) + "\n"


def data_js(folder: Path, runs: int, tests: int = 150) -> tuple[Path, Path]:
    """A github-action-benchmark history of pytest results, indented as the action writes it."""
    rows = history(0, tests, runs)
    entries = [
        {
            "commit": {"id": sha(run["run"][0]), "timestamp": f"{run['run_at'][0].isoformat()}Z"},
            "date": run["run_at"].dt.epoch("ms")[0],
            "tool": "pytest",
            "benches": [
                {
                    "name": test,
                    "value": ops,
                    "unit": "iter/sec",
                    "range": f"stddev: {0.1 / ops}",
                    "extra": f"mean: {1000 / ops} msec\nrounds: 100",
                }
                for test, ops in run.select("test_id", "ops").rows()
            ],
        }
        for run in rows.partition_by("run")
    ]
    data = {"repoUrl": f"https://github.com/{PROJECT}", "entries": {"runner0": entries}}
    path = folder / "data.js"
    path.write_text(f"window.BENCHMARK_DATA = {json.dumps(data, indent=2)}", encoding="utf-8")
    return path, save(rows, folder / "data_js.csv")
