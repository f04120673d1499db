"""A test's id depends on its own result alone, and histories of the last release join up."""

import json
import os
from pathlib import Path

import duckdb
import pytest

from benchhouse import Hints, Warehouse
from benchhouse.ingest.read import read_paths
from tests.ingest.tool_support import read, rows
from tests.support import run, run_ok, sha, write_history


def dotnet(**jobs):
    benchmarks = [
        {
            "DisplayInfo": f"Carts.Total: {job}(Runtime={job})",
            "FullName": "Shop.Carts.Total",
            "Statistics": {"Mean": mean},
        }
        for job, mean in jobs.items()
    ]
    return {"HostEnvironmentInfo": {}, "Benchmarks": benchmarks}


def jmh(*threads):
    score = {"score": 5.0, "scoreUnit": "ns/op"}
    return [
        {"benchmark": "a.B.get", "mode": "avgt", "threads": count, "primaryMetric": score}
        for count in threads
    ]


def vitest(*folders, status="passed"):
    def file(folder):
        tasks = [{"name": "sort", "latency": {"mean": 1.0}}]
        test = {
            "fullName": folder,
            "status": status,
            "benchmarks": [{"name": folder, "tasks": tasks}],
        }
        return {"name": f"/checkout/{folder}/index.bench.js", "assertionResults": [test]}

    return {"testResults": list(map(file, folders))}


@pytest.mark.parametrize(
    ("one", "other", "both"),
    [
        (dotnet(net8=1), dotnet(net9=1), dotnet(net8=1, net9=1)),
        (jmh(1), jmh(4), jmh(1, 4)),
        (vitest("a"), vitest("b"), vitest("a", "b")),
    ],
)
def test_an_id_is_the_same_whatever_else_is_in_the_file(one, other, both):
    first, second, together = (set(rows(read(each), "value")) for each in (one, other, both))

    assert first.isdisjoint(second)
    assert first | second == together


def as_if_upgraded(warehouse):
    """What the migration records of a warehouse that the last release wrote."""
    with duckdb.connect(warehouse.db) as connection:
        connection.execute(
            "insert into store.former_ids select distinct project, test_id,"
            " (select max(run_key) from store.runs) from store.tests"
            " join store.runners using (runner_key)"
        )


def test_a_stored_history_goes_on_under_its_id_and_a_file_read_again_adds_nothing():
    header = "commit_sha,run_at,test_id,threads,value,unit"
    for day, lines in enumerate([["get,4,20"], ["get,4,21"], ["get,4,22", "get,8,40"]], 1):
        table = [header, *(f"{sha(day)},2024-05-0{day},{line},ms" for line in lines)]
        Path(f"{day}.csv").write_text("\n".join(table))
    warehouse = Warehouse()
    warehouse.ingest("1.csv", hints=Hints(columns=(("ignore", "threads"),)))
    as_if_upgraded(warehouse)

    assert warehouse.check("2.csv").results["judged_by"].to_list() == ["history"]
    assert warehouse.ingest("1.csv").runs == 0
    warehouse.ingest("2.csv", "3.csv")

    series = warehouse.query("select test_id, count(*) from trends group by all order by all")
    assert series.rows() == [("get", 3), ("get[8]", 1)]


def test_what_crashed_is_not_passed_over():
    Path("old.txt").write_text("pkg: a\nBenchmarkA-2 100 5 ns/op\nok a 1s\n")
    Path("new.txt").write_text(
        "pkg: a\nBenchmarkA-2 100 6 ns/op\nok a 1s\nFAIL\tb [build failed]\n"
    )

    said = run("check", "new.txt", "--baseline", "old.txt").stdout

    assert said.startswith("Inconclusive: 1 benchmark failed to run.")
    assert "failed" in read(vitest("a", status="failed")).results["status"]


def test_a_benchmark_job_that_failed_is_not_passed_over(sample_db):
    outcome = Warehouse(sample_db).check(pr=3252)

    assert outcome.verdict == "inconclusive"
    assert outcome.failed_jobs == ["Continuous Benchmark (PR) / GPU Pytest benchmark"]


def test_criterions_stale_results_are_left_out_and_both_throughputs_kept():
    for name, age_s in [("fresh", 0), ("stale", 7200)]:
        (folder := Path("criterion", name, "new")).mkdir(parents=True)
        amounts = {"ElementsAndBytes": {"elements": 2, "bytes": 8}}
        description = {"full_id": name, "directory_name": name, "throughput": amounts}
        (folder / "benchmark.json").write_text(json.dumps(description))
        (folder / "estimates.json").write_text('{"mean": {"point_estimate": 1e9}}')
        os.utime(folder / "estimates.json", (1e9 - age_s,) * 2)

    said = run_ok("ingest", "criterion", "--commit", sha(1), "--time", "2024-05-01").stderr

    assert "left out 1 of 2 benchmarks, such as stale" in said
    stored = Warehouse().query("select test_id, unit, value from results order by value").rows()
    assert stored == [("fresh", "s", 1), ("fresh", "items/s", 2), ("fresh", "B/s", 8)]


def test_ingest_takes_a_folder_of_baselines():
    Path("base").mkdir()
    for name, time in [("base/1", 10), ("base/2", 11), ("base/3", 30), ("pr", 12)]:
        Path(f"{name}.csv").write_text(f"test,value,unit\nget,{time},s")

    run_ok("ingest", "pr.csv", "--pr", 7, "--baseline", "base")

    assert Warehouse().query("select value, baseline_value from results").rows() == [(12, 11)]


@pytest.mark.parametrize("has_bad_row", [False, True])
def test_many_small_tables_give_what_each_gives_alone(has_bad_row):
    Path("runs").mkdir()
    files = [
        write_history(f"runs/{day:02}.csv", {"a": [5], "b": [7]}, start=day // 2, seed=day)
        for day in range(12)
    ]
    files[5].write_text(files[5].read_text() + "not,a,row\n" * has_bad_row)

    def contents(paths):
        return [
            ([*batch.runs.values()], batch.results.drop("run").rows(), batch.rejects)
            for batches in read_paths(paths, Hints())
            for batch in batches
        ]

    assert contents(["runs"]) == contents(files)
