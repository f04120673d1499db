"""What changed between two commits, two runners, or a pull request and its base."""

import csv
import math
import random
import shutil
from pathlib import Path

import duckdb
import polars as pl
import pytest

from benchhouse import BenchhouseError, Hints, Warehouse
from tests.ingest.repository import Repository
from tests.sql.scenes import levels, suite
from tests.support import run, run_ok, sha, write_history

DAYS = 60
STEADY = [100] * DAYS
STORY = suite(STEADY, 10) | {
    "sort[1]": levels((100, 30), (80, 30)),
    "sort[2]": levels((100, 30), (50, 30)),
    "faster": levels((100, 20), (150, 40)),
    "healed": levels((100, 20), (50, 20), (100, 20)),
    "last": levels((100, 59), (50, 1)),
    "drift": [100 * 0.995**day for day in range(DAYS)],
    "new": levels((None, 30), (100, 30)),
    "gone": levels((100, 30), (None, 30)),
}


def planted(generator):
    """A test with one step, from too small to find to plain."""
    size = generator.choice([0, 0, 0.01, 0.02, 0.04, 0.08, 0.2]) * generator.choice([-1, 1])
    day = generator.randint(12, DAYS - 12)
    return levels((100, day), (100 * math.exp(size), DAYS - day))


PLANTED = {f"t{number}": planted(random.Random(number)) for number in range(300)}


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    write_history(folder / "cpu.csv", STORY, project="story")
    write_history(folder / "arm.csv", suite([60] * 50, 9), project="story", runner="ARM")
    write_history(folder / "moved.csv", suite(levels((100, 30), (70, 30))), project="moved")
    write_history(folder / "planted.csv", PLANTED, project="planted", noise=0.02)
    rows = [f"story,CPU,7,{sha(59)},test_{n},{70 if n == 0 else 100},100" for n in range(10)]
    header = "project,runner,pr,base_sha,test_id,ops,baseline_ops"
    (folder / "pr.csv").write_text("\n".join([header, *rows, f"story,CPU,7,{sha(59)},fresh,5,"]))
    warehouse = Warehouse(folder / "w.duckdb")
    warehouse.ingest(*folder.glob("*.csv"), strict=True)
    return warehouse


@pytest.fixture(scope="module")
def story(warehouse):
    return warehouse.compare(sha(5)[:7], "main", project="story", runner="CPU")


def by_test(comparison):
    return {row["test_id"]: row for row in comparison.results.iter_rows(named=True)}


def test_each_test_is_compared_by_its_fitted_levels(story):
    rows = by_test(story)

    assert {
        test: row["verdict"] for test, row in rows.items() if row["verdict"] != "unchanged"
    } == {
        "sort[1]": "worse",
        "sort[2]": "worse",
        "drift": "worse",
        "faster": "better",
        "last": "unconfirmed",
        "new": "added",
        "gone": "removed",
    }
    for test, truth in [("sort[1]", -20), ("faster", 50), ("healed", 0), ("drift", -23.7)]:
        assert rows[test]["low_pct"] < truth < rows[test]["high_pct"]
    assert rows["sort[1]"]["high_pct"] - rows["sort[1]"]["low_pct"] < 4
    assert story.notes == []


def test_a_family_and_the_suite_get_geometric_means(story):
    family = story.families.filter(family="sort").row(0, named=True)
    assert (family["tests"], family["worse"], family["verdict"]) == (2, 2, "worse")
    assert family["low_pct"] < 100 * (math.sqrt(0.8 * 0.5) - 1) < family["high_pct"]

    changes = story.results["change_pct"].drop_nulls()
    mean_pct = 100 * (math.exp((1 + changes / 100).log().mean()) - 1)
    assert story.suites["change_pct"].item() == pytest.approx(mean_pct, abs=0.02)


def test_the_intervals_hold_their_coverage(warehouse):
    rows = by_test(warehouse.compare(sha(3), sha(56), project="planted"))

    truths = {test: 100 * (values[-1] / values[0] - 1) for test, values in PLANTED.items()}
    covered = [
        rows[test]["low_pct"] <= truth <= rows[test]["high_pct"] for test, truth in truths.items()
    ]
    assert sum(covered) >= 0.93 * len(covered)
    assert pl.Series([row["high_pct"] - row["low_pct"] for row in rows.values()]).median() < 5


def test_a_bare_client_gets_the_same_answer(warehouse, story):
    with duckdb.connect(warehouse.db, read_only=True) as client:
        found = client.execute(
            "select test_id, change_pct, low_pct, verdict from compare(?, 'main')"
            " where project = 'story' and runner = 'CPU'",
            [sha(5)],
        ).fetchall()

    expected = story.results.select("test_id", "change_pct", "low_pct", "verdict").rows()
    assert sorted(found) == sorted(expected)


def test_two_runners_are_compared_at_the_last_commit_of_both(warehouse):
    results = warehouse.compare("CPU", "ARM").results

    assert set(results["sha_before"]) == set(results["sha_after"]) == {sha(49)}
    shared = results.filter(pl.col("verdict") != "removed")
    assert shared["change_pct"].to_list() == pytest.approx([-40] * 9, abs=1)


def test_a_pull_request_is_compared_with_its_base(warehouse):
    output = run_ok("compare", "base", "#7", "--db", warehouse.db, "--format", "json").json()

    verdicts = {row["test_id"]: row["verdict"] for row in output}
    assert [verdicts[test] for test in ("test_0", "test_1", "fresh", "last")] == [
        "worse",
        "unchanged",
        "added",
        "removed",
    ]
    assert output[0]["low_pct"] < -30 < output[0]["high_pct"]


def test_a_change_of_hosts_is_said(warehouse):
    dates = ["2024-01-10", "2024-02-20"]

    outcome = run_ok("compare", *dates, "--project", "moved", "--db", warehouse.db)

    text = " ".join(outcome.stdout.split())
    assert text.startswith("moved, 2024-01-10 to 2024-02-20: 30 worse.")
    assert f"ops on CPU, {sha(9)[:7]} to {sha(50)[:7]}: 30.0% worse" in text
    assert f"crosses {sha(30)[:7]}, where 30 of its tests moved at once" in text


def test_a_reversed_pair_is_not_swapped(warehouse):
    said = run_ok("compare", sha(50), sha(9), "--project", "moved", "--db", warehouse.db).stdout

    assert said.startswith(f"moved, {sha(50)[:7]} to {sha(9)[:7]}: 30 better.")


def test_an_annotation_is_a_change_of_hosts_even_on_the_way_to_a_branch(released):
    warehouse, main = released
    copy = Warehouse(shutil.copy(warehouse.db, "copy.duckdb"))
    copy.annotate(runner="default", commit=main[14], note="new disks")

    assert not copy.compare("v1", "release/1").results["crosses_hosts"].item()
    assert copy.compare("release/1", "main").notes == [
        f"on default the comparison crosses {main[14][:7]}, where its hosts changed: new disks"
    ]


def test_a_runner_that_measured_nothing_between_is_never_called_unchanged(warehouse):
    found = warehouse.compare(sha(52), sha(58), project="story")

    assert set(found.results["runner"]) == {"CPU"}
    assert found.notes == [
        f"ARM is left out, as the same measured commit, {sha(49)[:7]}, is nearest to both"
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["v9", "main"], "'v9' is no tag, branch, commit, date"),
        ([sha(1), "main"], "pass --project"),
        (["main"], "name two things to compare"),
        (["runner:CPU", "runner:GPU"], "no runner 'GPU'"),
        (["2030-01-01", "2031-01-01", "--project", "moved"], "nothing to compare: CPU is left out"),
    ],
)
def test_what_cannot_be_compared_is_an_error(warehouse, arguments, message):
    outcome = run("compare", *arguments, "--db", warehouse.db)

    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Main has every other commit measured, and halves at 14. A slower branch forks at 10."""
    folder = tmp_path_factory.mktemp("released")
    repository = Repository(folder / "repository")
    main = [repository.commit(f"Change {day}", day) for day in range(1, 29)]
    repository.git("tag", "v1", main[4])
    repository.git("tag", "v2", main[23])
    repository.git("checkout", "-b", "release/1", main[10])
    fixes = [repository.commit(f"Fix {day}", day) for day in range(12, 24)]
    repository.git("checkout", "main")
    runs = [("main", main[n], 100 if n < 14 else 50) for n in range(0, 28, 2)]
    runs += [("release/1", commit, 70) for commit in fixes]
    with (folder / "runs.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["branch", "commit_sha", "test_id", "ops"])
        writer.writerows([*run[:2], "a", run[2] + n % 3 / 10] for n, run in enumerate(runs))
    warehouse = Warehouse(folder / "w.duckdb")
    warehouse.ingest(folder / "runs.csv", hints=Hints(git=repository.path), strict=True)
    return warehouse, main


def test_a_tag_that_was_not_measured_gets_the_nearest_commit(released):
    warehouse, main = released

    found = warehouse.compare("v1", "v2")

    row = found.results.row(0, named=True)
    assert (row["sha_before"], row["sha_after"], row["is_nearest"]) == (main[4], main[22], True)
    assert found.notes == [
        f"default did not measure v2, so the nearest measured commit stands in: {main[22][:7]},"
        " 1 commit earlier"
    ]
    with pytest.raises(BenchhouseError, match="did you mean release/1"):
        warehouse.compare("v1", "release/2")


def test_a_branch_is_compared_and_gated_on_its_own_trend_line(released):
    warehouse, main = released
    assert warehouse.compare("v1", "release/1").results["change_pct"].item() == pytest.approx(
        -30, abs=1
    )

    Path("pr.csv").write_text("test_id,ops\na,50\n")
    check = warehouse.check("pr.csv", pr=3, hints=Hints(branch="release/1"))
    assert (check.passed, check.suites["branch"].item()) == (False, "release/1")
    assert warehouse.check("pr.csv", pr=3).passed
    assert not warehouse.check("pr.csv", pr=3, hints=Hints(base=main[5])).passed
