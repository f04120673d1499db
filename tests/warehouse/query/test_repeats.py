"""A gate that can be made sure: repeats, no history, and saying when it cannot tell."""

import csv
import json
import math
import random
import shutil
from pathlib import Path

import polars as pl
import pytest

from benchhouse import Hints, Warehouse
from tests.support import run, run_ok, sha, write_history

TESTS = [f"t{number}" for number in range(12)]
NOISE = 0.05
DAYS = 40
COLUMNS = "project runner pr commit_sha run_at test_id ops baseline_ops same_host"


def pairs(project, pr, count, speeds=None, *, noise=None, has_baseline=True, head=0):
    """Rows of `count` runs of a pull request, in which some tests have another speed."""
    generator = random.Random(f"{project} {pr} {head}")
    noise = noise or (lambda generator: generator.gauss(0, NOISE))
    for repeat in range(count):
        time = f"2025-01-0{head + 1}T{repeat:02}:00Z"
        for test in TESTS:
            ops, base = (100 * math.exp(noise(generator)) for _ in range(2))
            figures = [ops * (speeds or {}).get(test, 1), base if has_baseline else None]
            yield [project, "CPU", pr, sha(f"{pr} {head}"), time, test, *figures, True]


def write(path, *row_groups):
    with Path(path).open("w", newline="") as file:
        csv.writer(file).writerows([COLUMNS.split(), *(row for rows in row_groups for row in rows)])
    return path


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repeats")
    write_history(folder / "main.csv", {test: [100] * DAYS for test in TESTS}, noise=NOISE)
    write(
        folder / "prs.csv",
        pairs("acme/lib", 7, 4, {"t1": 0.4}),  # a push that the next one replaced
        pairs("acme/lib", 7, 6, {"t0": 0.82}, head=1),
    )
    warehouse = Warehouse(folder / "w.duckdb")
    warehouse.ingest(folder / "main.csv", folder / "prs.csv", strict=True)
    return warehouse


def of(results, test):
    return results.filter(test_id=test).sort("pr")


def test_the_stored_repeats_of_the_head_are_pooled(warehouse):
    results = warehouse.check(pr=7).results

    assert results.filter(verdict="regression")["test_id"].to_list() == ["t0"]
    assert set(results["repeats"]) == set(results["baseline_repeats"]) == {6}
    slowed = results.row(0, named=True)
    assert slowed["low_pct"] < slowed["adjusted_change_pct"] < slowed["high_pct"] < -5
    assert slowed["detectable_pct"] < 15


def test_each_further_pair_narrows_the_answer(warehouse):
    counts = [1, 5, 20]
    write("prs.csv", *(pairs("acme/lib", count, count) for count in counts))

    suites = warehouse.check("prs.csv").suites.sort("pr")

    assert suites["repeats"].to_list() == counts
    sizes = suites["detectable_pct"].to_list()
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[-1] < sizes[0] / 2


def test_repeats_do_not_average_out_what_they_share(warehouse):
    def quiet(generator):
        return generator.gauss(0, 0.002)

    # All ran on one host, on which t0 happens to be slow, and no baseline tells so.
    write("pr.csv", pairs("acme/lib", 1, 10, {"t0": 0.88}, noise=quiet, has_baseline=False))

    assert warehouse.check("pr.csv").passed


def test_a_median_with_no_history_borrows_the_noise_of_the_mean(warehouse):
    rows = [f"{test},median_ops,ops/s,{300 if test == 't0' else 500},500" for test in TESTS]
    Path("pr.csv").write_text("\n".join(["test_id,metric,unit,value,baseline_value", *rows]))

    check = warehouse.check("pr.csv")

    assert check.results.filter(verdict="regression")["test_id"].to_list() == ["t0"]
    assert set(check.results["judged_by"]) == {"history"}
    assert check.warnings == []


def test_a_stall_in_one_of_two_runs_is_no_regression(warehouse):
    rows = list(pairs("acme/lib", 1, 2))
    rows[0][6] /= 5

    assert warehouse.check(write("pr.csv", rows)).passed


def normal(generator):
    return generator.gauss(0, 0.015)


def two_speeds(generator):
    return generator.gauss(0, 0.01) - 0.4 * (generator.random() < 0.2)


@pytest.mark.parametrize(("noise", "power"), [(normal, 0.85), (two_speeds, 0.3)])
def test_five_pairs_with_no_history_catch_a_tenth_and_rarely_fail_in_vain(warehouse, noise, power):
    write("prs.csv", *(pairs("new", pr, 5, {"t0": 0.9}, noise=noise) for pr in range(1, 201)))

    results = warehouse.check("prs.csv").results

    assert (of(results, "t0")["verdict"] == "regression").mean() >= power
    unchanged = results.filter(pl.col("test_id") != "t0")
    assert unchanged.filter(verdict="regression")["pr"].n_unique() <= 6
    assert (
        unchanged.select((pl.col("low_pct") <= 0) & (pl.col("high_pct") >= 0)).mean().item() > 0.9
    )


def test_six_pairs_of_noisy_means_catch_a_quarter(warehouse):
    def noisy(generator):
        return generator.gauss(0, 0.07)

    write("prs.csv", *(pairs("new", pr, 6, {"t0": 0.76}, noise=noisy) for pr in range(1, 101)))

    results = warehouse.check("prs.csv").results

    assert (of(results, "t0")["verdict"] == "regression").mean() >= 0.85
    unchanged = results.filter(pl.col("test_id") != "t0")
    assert unchanged.filter(verdict="regression")["pr"].n_unique() <= 3


def test_repeats_on_one_host_settle_a_move_of_the_whole_suite(warehouse):
    def stalled(rows):
        return [[*row[:6], row[6] / (2 if "T00" in row[4] else 1), *row[7:]] for row in rows]

    slower, faster = dict.fromkeys(TESTS, 0.94), dict.fromkeys(TESTS[1:], 1.3)
    write(
        "prs.csv",
        pairs("new", 1, 5, slower, noise=normal),
        stalled(pairs("new", 2, 5, dict.fromkeys(TESTS, 0.8), noise=normal)),
        stalled(pairs("new", 3, 5, noise=normal)),
        pairs("new", 4, 5, faster, noise=normal),
    )

    check = warehouse.check("prs.csv")

    assert check.suites.sort("pr")["verdict"].to_list()[1:] == [
        "regression",
        "unchanged",
        "unchanged",
    ]
    assert check.results.filter(pr=1, verdict="regression").height
    assert check.results.filter(pl.col("pr") > 2, verdict="regression").is_empty()


def test_one_pair_from_a_busy_host_does_not_fail_on_the_whole_suite(warehouse):
    def write_samples(path, times):
        rows = [f"{test},{time},s,0.5,20" for test, time in zip(TESTS, times, strict=True)]
        Path(path).write_text("\n".join(["test_id,value,unit,spread,samples", *rows]))

    write_samples("base.csv", [1] * 12)
    write_samples("head.csv", [0.9, 1.15, 1.4] * 4)
    hints = Hints(project="new", baseline=Path("base.csv"), same_host=True)

    check = warehouse.check("head.csv", hints=hints)

    assert check.passed
    assert check.suites.select("verdict", "more_runs").rows() == [("suite_wide", 4)]


def test_a_large_drop_within_the_noise_is_inconclusive_until_it_is_measured_again(warehouse):
    def none(_):
        return 0

    write("pr.csv", pairs("acme/lib", 1, 1, {"t3": 0.89, "t4": 0.95}, noise=none))

    first_line = run_ok("check", "pr.csv", "--db", warehouse.db).stdout.splitlines()[0]

    row = of(warehouse.check("pr.csv").results, "t3").row(0, named=True)
    assert (first_line.split()[0], row["verdict"]) == ("Inconclusive:", "inconclusive")
    advised = 1 + row["more_runs"]

    def busy(generator):
        return -generator.expovariate(1 / NOISE)

    write(
        "prs.csv", *(pairs("acme/lib", n, advised, {"t3": 0.89}, noise=busy) for n in range(1, 151))
    )
    again = of(warehouse.check("prs.csv").results, "t3")
    assert (again["verdict"] == "regression").mean() > 0.7
    assert ((again["low_pct"] < -11) & (again["high_pct"] > -11)).mean() > 0.88


def write_go(path, slowdown, count, seed=0):
    generator = random.Random(f"{path} {seed}")
    lines = [
        f"Benchmark{name}-2 1000 {time * generator.gauss(1, 0.01):.1f} ns/op 0 allocs/op\n"
        for name, time in [("Get", 1000 * slowdown), ("Put", 3000)]
        for _ in range(count)
    ]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(lines))


def test_the_samples_of_one_pair_are_enough_with_no_warehouse():
    write_go("old.txt", 1, count=10)
    write_go("new.txt", 1.15, count=10)

    outcome = run("check", "new.txt", "--baseline", "old.txt", "--format", "json")

    assert outcome.status == 1
    slowed, *others = json.loads(outcome.stdout)
    assert (slowed["test_id"], slowed["judged_by"]) == ("BenchmarkGet-2", "samples")
    assert slowed["is_noise_assumed"]
    assert "regression" not in {row["verdict"] for row in others}
    assert not Path("benchhouse.duckdb").exists()


def test_folders_are_repeats_but_copies_are_not(warehouse):
    for repeat in range(5):
        write_go(f"runs/base/{repeat}.txt", 1, count=1)
        write_go(f"runs/{repeat}.txt", 1.1, count=1)
    hints = Hints(project="new", baseline=Path("runs/base"))

    slowed = warehouse.check("runs", hints=hints).results.row(0, named=True)

    assert (slowed["verdict"], slowed["repeats"], slowed["baseline_repeats"]) == (
        "regression",
        5,
        5,
    )
    assert not slowed["is_noise_assumed"]

    for copy in range(1, 5):
        shutil.copy("runs/0.txt", f"runs/{copy}.txt")
    options = ["--project", "new", "--db", warehouse.db]
    shutil.move("runs/base/0.txt", "base.txt")
    shutil.rmtree("runs/base")
    outcome = run("check", "runs", *options, "--baseline", "base.txt")
    assert (outcome.status, outcome.stdout.split()[0]) == (0, "Inconclusive:")
    assert "not counted, being a copy of" in outcome.stderr
    assert run("check", "runs", *options, "--baseline", "base.txt", "--strict").status == 3


def test_a_baseline_of_several_commits_is_refused(warehouse):
    write_history("main.csv", {"t0": [100, 100]})
    write("pr.csv", pairs("acme/lib", 1, 1))

    outcome = run("check", "pr.csv", "--baseline", "main.csv", "--db", warehouse.db)

    assert outcome.status == 2
    assert "--baseline takes runs of one commit" in outcome.stderr
