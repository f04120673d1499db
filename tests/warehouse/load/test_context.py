"""Dates, machines, statistics and baselines that must not be taken at their word."""

from types import SimpleNamespace

import pytest

from benchhouse import Warehouse
from tests.ingest.reading import write
from tests.sql.scenes import audit, rows
from tests.support import run, run_ok, sha
from tests.warehouse.load.runs import day, measured, near, pytest_report, write_rows

BY_MEDIAN = '[[detection]]\nproject = "median*"\nstatistic = "median"\n'


def misdated():
    """The test doubles its speed, and one of its early, slow runs claims to be from the future."""
    history = [measured("future", number, 50 if number < 8 else 100) for number in range(20)]
    history[2]["run_at"] = "2999-01-03"
    return history


def author_dated(project, run_time, days_apart=1):
    """The last commit but two was written before all the others, and rebased onto them."""
    written = [day(days_apart * (-9 if n == 7 else n)) for n in range(10)]
    return [
        measured(project, n, committed_at=time, run_at=run_time(n), is_author_date=True)
        for n, time in enumerate(written)
    ]


def copied_baseline():
    tests = ("t", "u", "v")
    history = [measured("copy", number, test_id=test) for number in range(12) for test in tests]
    pull = [measured("copy", 20, 60, test_id=test, pr=5, base_sha=sha(11)) for test in tests]
    return history + [row | {"baseline_ops": row["ops"]} for row in pull]


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("context")
    for number in range(20):
        steady, stalled = near(0.01, number), near(0.01 if number < 10 else 0.015, number)
        write(
            folder / f"in/s{number}.json", pytest_report("median", number, stalled, median=steady)
        )
    for number, (commit, cpu) in enumerate([(0, "Xeon"), (1, "Xeon"), (1, "EPYC"), (2, "Xeon")]):
        report = pytest_report("pool", commit, 1 if cpu == "Xeon" else 0.5, run_day=number, cpu=cpu)
        write(folder / f"in/p{number}.json", report)
    tables = [
        *misdated(),
        *author_dated("nightly", lambda n: day(n, hours=6)),
        *author_dated("hourly", lambda n: day(0, hours=n + 0.5), days_apart=1 / 24),
        *author_dated("batches", lambda n: day(n // 5 * 5 + 5, hours=-n / 10)),
        *author_dated("backfill", lambda n: day(100 - n)),
        *copied_baseline(),
        measured("stack", 1, pr=2, base_sha=sha(0), base_branch="gh/me/2/base", baseline_ops=90),
        *[measured("median-of-none", number) for number in range(3)],
    ]
    write_rows(folder / "in/rows.csv", tables)
    config = write(folder / "benchhouse.toml", BY_MEDIAN)
    where = ["--db", folder / "w.duckdb", "--config", config]
    outcome = run_ok("ingest", folder / "in", "--meta", "rack=b=2", *where)
    warehouse = Warehouse(folder / "w.duckdb", config=config)
    assert audit(warehouse) == {}
    return SimpleNamespace(warehouse=warehouse, outcome=outcome, where=where)


def trend(scene, project, column="commit_sha"):
    points = rows(scene.warehouse, "trends", project)
    return [point[column] for point in sorted(points, key=lambda point: point["position"])]


def test_a_date_in_the_future_is_pointed_out_and_places_nothing(scene):
    assert "2999-01-03 is in the future" in scene.outcome.stderr
    assert trend(scene, "future") == [sha(number) for number in range(20) if number != 2]
    assert rows(scene.warehouse, "regressions", "future") == []
    change = write_rows("change.csv", [measured("future", 30, 50)])
    assert run("check", change, *scene.where).status == 1


@pytest.mark.parametrize("project", ["nightly", "hourly"])
def test_scheduled_runs_order_commits_better_than_their_authors_dates(scene, project):
    assert trend(scene, project) == [sha(number) for number in range(10)]


@pytest.mark.parametrize("project", ["backfill", "batches"])
def test_runs_that_work_back_through_commits_say_nothing_of_order(scene, project):
    assert trend(scene, project) == [sha(number) for number in (7, 0, 1, 2, 3, 4, 5, 6, 8, 9)]


def test_a_baseline_that_copies_its_run_is_no_measurement_of_main(scene):
    assert set(trend(scene, "copy", "measurements")) == {1}
    assert "only repeats the pull request's own values" in scene.outcome.stdout
    assert {row["verdict"] for row in rows(scene.warehouse, "pr_verdicts", "copy")} == {
        "unconfirmed"
    }
    assert run("check", "--pr", 5, *scene.where).status == 1


def test_a_baseline_on_another_pull_request_is_no_measurement_of_main(scene):
    assert trend(scene, "stack") == []
    assert "the baseline of 1 run, as its base is not known to be on main" in scene.outcome.stdout


def test_repeats_on_another_cpu_model_are_not_averaged_in(scene):
    assert trend(scene, "pool", "value") == [2, 2, 2]  # by the min, which is half the mean


def test_metadata_statistics_and_parameter_names_are_kept_without_more_rows(scene):
    facts = scene.warehouse.query(
        "select metadata['cpu'], metadata['python'], metadata['rack'], median_s, min_s,"
        " named_params['size'] from results inner join runs using (run_id)"
        f" where runs.project = 'pool' and runs.commit_sha = '{sha(0)}'"
    )

    assert facts.rows() == [("Xeon", "3.12.1", "b=2", 1, 0.5, "8")]


def test_a_rule_chooses_the_statistic_where_the_source_has_it(scene):
    assert trend(scene, "median", "value") == pytest.approx([100] * 20, rel=0.03)
    assert rows(scene.warehouse, "regressions", "median") == []
    assert len(trend(scene, "median-of-none")) == 3
