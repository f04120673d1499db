"""Which runs are main's, and what becomes of the others."""

import shutil
from types import SimpleNamespace

import pytest

from benchhouse import Warehouse
from tests.ingest.reading import write
from tests.ingest.repository import Repository
from tests.sql.scenes import audit
from tests.support import run, run_ok, sha
from tests.warehouse.load.runs import day, measured, near, pytest_report, write_rows

FORK = 11
NAMES_OF_MAIN = {  # the branch of a project's first six commits, of its next three, and main
    "renamed": ("master", "main", 9),
    "only-one": ("release/1.0", "release/1.0", 9),
    "named-late": ("", "develop", 9),
    "unnamed-main": ("", "spike", 6),
    "busier-branch": ("spike", "main", 3),
    "unusual": ("release/2", "edge", 3),
}


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    """Projects whose files name their branches, with no clone to ask."""
    folder = tmp_path_factory.mktemp("named")
    rows = [
        measured(project, number, branch=first if number < 6 else second)
        for project, (first, second, _) in NAMES_OF_MAIN.items()
        for number in range(9)
    ]
    rows += [measured("pushes", 0, branch="main")]
    rows += [measured("pushes", 1 + number, branch=f"try-{number}") for number in range(12)]
    (folder / "in").mkdir()
    write_rows(folder / "in/rows.csv", rows)
    for number in range(14):
        mean = near(0.01 if number < 9 else 0.02, number)
        branch = "main" if number < 9 else "faster-parser"
        write(folder / f"in/f{number}.json", pytest_report("feature", number, mean, branch=branch))
        edited = {"run_day": number, "dirty": number >= 9}
        write(folder / f"in/d{number}.json", pytest_report("dirty", min(number, 8), mean, **edited))
    outcome = run_ok("ingest", folder / "in", "--db", folder / "w.duckdb")
    return SimpleNamespace(warehouse=Warehouse(folder / "w.duckdb"), said=outcome.stdout, at=folder)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """Main gets faster after a release branch leaves it. The branch slows at its 5th commit."""
    folder = tmp_path_factory.mktemp("released")
    repository = Repository(folder / "clone")
    main = [repository.commit(f"main {number}", day=1 + number) for number in range(20)]
    repository.git("switch", "-c", "release/1.0", main[FORK])
    branch = [repository.commit(f"backport {number}", day=28 - number) for number in range(10)]
    rows = [
        measured("lib", number, 100 if number <= FORK + 2 else 200, commit_sha=commit)
        for number, commit in enumerate(main)
    ]
    rows[3]["branch"] = "merged-by-fast-forward"
    rows += [
        measured("lib", 40 - number, 100 if number < 4 else 70, commit_sha=commit)
        for number, commit in enumerate(branch)
    ]
    db = folder / "w.duckdb"
    outcome = run_ok(
        "ingest", write_rows(folder / "a.csv", rows), "--git", repository.path, "--db", db
    )
    return SimpleNamespace(warehouse=Warehouse(db), said=outcome.stdout, main=main, branch=branch)


def column(scene, sql):
    return scene.warehouse.query(sql).to_series().to_list()


@pytest.mark.parametrize("project", NAMES_OF_MAIN)
def test_which_branch_is_main(named, project):
    points = column(named, f"select count(*) from trends where project = '{project}'")

    assert points == [NAMES_OF_MAIN[project][2]]


def test_neither_another_branch_nor_uncommitted_changes_make_an_incident(named):
    assert column(named, "select project from incidents") == []
    assert column(named, "select count(*) from results where is_dirty") == [5]
    assert column(named, "select max(measurements) from trends where project = 'dirty'") == [1]
    assert audit(named.warehouse) == {}


def test_ingest_says_what_stayed_off_main_and_why(named):
    assert "Off main: 5 runs of branch faster-parser" in named.said
    assert f"Off main: 5 runs with uncommitted changes (such as {sha(8)[:7]})" in named.said


def test_of_the_branches_with_a_commit_or_two_only_the_latest_have_trends(named):
    branches = column(named, "select branch from branch_trends where project = 'pushes'")

    assert set(branches) == {f"try-{number}" for number in range(2, 12)}


def test_flags_put_runs_that_are_stored_already_on_main(named):
    db = shutil.copy(named.warehouse.db, "copy.duckdb")
    reports = sorted((named.at / "in").glob("*.json"))

    outcome = run_ok("ingest", *reports, "--branch", "main", "--ignore-dirty", "--db", db)

    assert "no new runs" in outcome.stdout
    assert "Off main" not in outcome.stdout
    warehouse = Warehouse(db)
    assert warehouse.query("select count(*) from trends where project = 'feature'").item() == 14
    assert warehouse.query("select max(measurements) from trends").item() == 6
    assert audit(warehouse) == {}


def test_git_finds_a_release_branch_and_starts_it_from_main_at_the_fork(released):
    trend = column(released, "select commit_sha from branch_trends order by position")

    assert trend == released.main[: FORK + 1] + released.branch
    assert column(released, "select commit_sha from trends order by position") == released.main
    assert "Off main: 10 runs of branch release/1.0" in released.said
    assert column(released, "select count(*) from runs where branch = 'release/1.0'") == [10]
    assert audit(released.warehouse) == {}


def test_a_release_branch_has_regressions_of_its_own(released):
    db = released.warehouse.db

    found = run_ok("regressions", "--branch", "release/1.0", "--db", db).stdout

    assert released.branch[4][:7] in found
    assert column(released, "select verdict from regressions") == []


@pytest.mark.parametrize(("flags", "status"), [((), 1), (("--branch", "release/1.0"), 0)])
def test_a_release_branch_has_a_gate_of_its_own(released, flags, status):
    change = write_rows("change.csv", [measured("lib", 50, 70)])

    assert run("check", change, *flags, "--db", released.warehouse.db).status == status


def test_a_pull_request_into_a_release_branch_is_judged_against_it(released):
    db = shutil.copy(released.warehouse.db, "copy.duckdb")
    rows = [
        measured("lib", 50 + pr, level, pr=pr, base_sha=released.branch[-1], run_at=day(50))
        for pr, level in ((1, 70), (2, 50))
    ]

    run_ok("ingest", write_rows("pulls.csv", rows), "--db", db)

    assert [run("check", "--pr", pr, "--db", db).status for pr in (1, 2)] == [0, 1]
    verdicts = Warehouse(db).query("select verdict from pr_verdicts order by pr")
    assert verdicts["verdict"].to_list() == ["unchanged", "unconfirmed"]
