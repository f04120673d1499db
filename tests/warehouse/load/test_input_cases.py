"""Inputs that benchmark trackers are known to get wrong, from the files to the published views.

Each case is a project of its own in one warehouse.
"""

import csv
import json
from datetime import timedelta

import pytest
from pytest import approx

from tests.ingest.repository import Repository
from tests.support import FIRST_RUN_AT, query, run_ok, run_process, sha

STEADY = [100, 101, 99, 100.5, 99.5] * 2


def day(index):
    return (FIRST_RUN_AT + timedelta(days=index)).isoformat()


def history(project, values, unit, test_id="foo"):
    """A daily run for each value. `unit` is one for all of them, or a list."""
    units = [unit] * len(values) if isinstance(unit, str) else unit
    return [
        {"project": project, "commit_sha": sha(index), "run_at": day(index)}
        | {"test_id": test_id, "value": value, "unit": unit}
        for index, (value, unit) in enumerate(zip(values, units, strict=True))
    ]


def write_table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def load_tables(db, folder):
    dropped = [0.7 * value for value in STEADY]
    tables = {
        "units": history("units", [1.1] * 10 + [990] * 10, ["us"] * 10 + ["ns"] * 10),
        "zeros": history("zeros", [0] * 20, "allocs/op", "stays")
        + history("zeros", [0] * 10 + [5] * 10, "allocs/op", "grows"),
        "nan": history("nan", [*STEADY, "NaN", *dropped], "ops/s"),
        "empty": history("empty", [*STEADY, "", *dropped], "ops/s"),
        "newest-first": history("newest first", STEADY + dropped, "ops/s")[::-1],
        "throughput": history("throughput", [100] * 10 + [40] * 10, "ops/s"),
        "one-more": history("one more", [100_000] * 30 + [100_001], "allocs/op"),
        "last": history("bad last point", [*STEADY, *STEADY, 70], "ops/s"),
        "job-1": history("two jobs", [1, 2], "s", "first"),
        "job-2": history("two jobs", [3, 4], "s", "second"),
        "naive": [history("naive", [1], "s")[0] | {"run_at": "2022-12-07 16:47"}],
    }
    for name, rows in tables.items():
        write_table(folder / f"{name}.csv", rows)
    outcome = run_process("ingest", "--db", db, folder, env={"TZ": "JST-9"})
    assert outcome.status == 0, outcome.stderr


def load_repetitions(db, folder):
    """The same skewed times in every run, repeated 10 times, then 5, then only as their mean."""
    times = [5, 5, 5, 10, 25]
    for index, repetitions in enumerate([times * 2] * 6 + [times] * 6 + [[10]] * 6):
        benchmarks = [{"name": "BM_A", "real_time": time} for time in repetitions]
        report = {"context": {"date": day(index)}, "benchmarks": benchmarks}
        (folder / f"{index}.json").write_text(json.dumps(report))
    run_ok("ingest", "--db", db, "--project", "repetitions", folder)


def load_pull_request(db, folder):
    line = "pkg: example.org/{}\nBenchmark{}-4 1000 {} ns/op {} allocs/op\n".format
    baseline, pull = folder / "baseline.txt", folder / "pull.txt"
    baseline.write_text(line("a", "Foo", 100, 0) + line("b", "Foo", 700, 0))
    pull.write_text(line("a", "Foo", 100, 0) + line("b", "Foo", 1400, 5) + line("b", "New", 9, 0))
    run_ok("ingest", "--db", db, "--project", "pull", "--pr", 7, "--baseline", baseline, pull)


def load_git(db, folder):
    """Each run's value is the day of its commit."""
    repository = Repository(folder / "repository")
    commits = {9: repository.commit("parent", day=9), 10: repository.commit("lost", day=10)}
    repository.git("reset", "--hard", "HEAD~")
    commits[2] = repository.commit("child", day=2)
    rows = [
        {
            "project": "git",
            "commit_sha": commit[:7],
            "run_at": day(date),
            "test_id": "a",
            "ops": date,
        }
        for date, commit in commits.items()
    ]
    write_table(folder / "runs.csv", rows)
    run_ok("ingest", "--db", db, "--git", repository.path, folder / "runs.csv")


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("cases") / "cases.duckdb"
    for load in (load_tables, load_repetitions, load_pull_request, load_git):
        load(path, tmp_path_factory.mktemp(load.__name__))
    return path


@pytest.fixture
def select(db):
    def rows(columns, view, project, order="all"):
        sql = f"select {columns} from {view} where project = '{project}' order by {order}"
        return [tuple(row.values()) for row in query(db, sql)]

    return rows


def test_a_change_of_unit_is_one_series(select):
    assert select("points", "trend_summary", "units") == [(20,)]
    changes = select("commit_sha, change_pct", "change_points", "units")
    assert changes == [(sha(10), approx(11.1, abs=0.1))]


def test_allocations_that_stay_at_zero_or_leave_it(select):
    [(test_id, commit, verdict, change)] = select(
        "test_id, commit_sha, verdict, change_pct", "regressions", "zeros"
    )
    assert (test_id, commit, verdict) == ("grows", sha(10), "persistent")
    assert -100 <= change < 0
    totals = dict(select("test_id, total_change_pct", "trend_summary", "zeros"))
    assert totals["stays"] == 0


@pytest.mark.parametrize(("project", "at"), [("nan", 11), ("empty", 11), ("newest first", 10)])
def test_a_drop_is_found_despite_a_gap_or_the_order_of_rows(select, project, at):
    found = select("commit_sha, verdict, change_pct", "regressions", project)
    assert found == [(sha(at), "persistent", approx(-30, abs=1))]


def test_one_more_unit_after_equal_values_is_too_small_to_matter(select):
    assert select("verdict", "regressions", "one more") == []
    assert select("points, isfinite(total_change_pct)", "trend_summary", "one more") == [(31, True)]


def test_one_bad_final_point_is_unconfirmed(select):
    assert select("verdict", "regressions", "bad last point") == [("unconfirmed",)]


def test_a_falling_throughput_is_worse(select):
    found = select("verdict, change_pct", "regressions", "throughput")
    assert found == [("persistent", approx(-60, abs=0.1))]


def test_two_jobs_for_one_commit_are_both_kept(select):
    assert select("position, test_id, value", "trends", "two jobs") == [
        (1, "first", 1),
        (1, "second", 3),
        (2, "first", 2),
        (2, "second", 4),
    ]


def test_a_time_without_a_zone_is_utc_whatever_the_machines_zone(select):
    assert select("strftime(run_at, '%Y-%m-%d %H:%M')", "runs", "naive") == [("2022-12-07 16:47",)]


def test_the_number_of_repetitions_changes_nothing(select):
    assert select("distinct metric, value, samples", "results", "repetitions") == [
        ("time", 1e-8, 1),
        ("time", 1e-8, 5),
        ("time", 1e-8, 10),
    ]
    assert select("points, total_change_pct", "trend_summary", "repetitions") == [(18, 0)]


def test_a_pull_request_with_namesakes_zeros_and_a_new_test(select):
    changes = {
        (test_id.removeprefix("example.org/"), metric): (change, verdict)
        for test_id, metric, change, verdict in select(
            "test_id, metric, change_pct, verdict", "pr_verdicts", "pull"
        )
    }
    assert changes["a::BenchmarkFoo-4", "time"] == (0, "inconclusive")
    assert changes["b::BenchmarkFoo-4", "time"][0] == approx(-50)
    assert changes["a::BenchmarkFoo-4", "allocs"] == (0, "unchanged")
    assert -100 <= changes["b::BenchmarkFoo-4", "allocs"][0] < 0
    assert changes["b::BenchmarkNew-4", "time"] == (None, "new")


def test_git_puts_a_child_after_its_parent_and_a_lost_commit_aside(select):
    assert select("value", "trends", "git", order="position") == [(9,), (2,)]
    assert select("value, commit_order", "results", "git") == [(2, 2), (9, 1), (10, None)]
    assert select("commit_title", "runs", "git") == [("child",), ("lost",), ("parent",)]


def test_reading_a_file_again_with_the_flag_that_it_needed_completes_its_run(tmp_path):
    db, log = tmp_path / "retry.duckdb", tmp_path / "go.txt"
    log.write_text("BenchmarkA 10 5 ns/op 3 hits/op\n")
    for flags in ([], ["--higher-is-better", "hits"], []):
        run_ok("ingest", "--db", db, "--commit", sha(1), "--time", day(1), *flags, log)

    assert query(db, "select result_count from runs") == [{"result_count": 2}]
