"""Long gaps in the measurements: a guess names no suspect, and a pause ages no incident."""

import pytest

from benchhouse import Hints, Warehouse
from tests.sql.judge.story import COMMITS, clone, daily_runs, write_runs
from tests.sql.scenes import levels
from tests.support import run_ok, sha

GAP, SHORT_GAP = range(15, 85), range(6, 8)


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wide")
    shas = clone(folder / "app", {number: ["app/core.py"] for number in range(COMMITS)})
    series = {
        "wide": levels((100, 50), (80, 50)),
        "gain": levels((100, 50), (200, 50)),
        "tied": levels((100, 7), (70, 93)),
    } | {f"steady_{number}": [100] * COMMITS for number in range(12)}
    runs = daily_runs("app", series, shas, skip={*GAP, *SHORT_GAP})
    found = Warehouse(folder / "wide.duckdb")
    found.ingest(write_runs(folder / "runs.csv", runs), hints=Hints(git=folder / "app"))
    found.ingest(write_runs(folder / "paused.csv", paused_runs()))
    return found


def paused_runs():
    """A drop that holds and, 500 days later, one run on what looks like another host."""
    series = {f"test_{number}": [100] * 30 for number in range(24)}
    scattered = {name: [(20, 30, 45, 170)[at % 4]] for at, name in enumerate(series)}
    series |= {f"held_{number}": levels((100, 15), (72, 15)) for number in range(4)}
    shas = [sha(number) for number in range(31)]
    return daily_runs("paused", series, shas) + daily_runs(
        "paused", scattered, shas[30:], first_day=530
    )


def incident(warehouse, test):
    return warehouse.query("from incidents where ? in test_ids", [test]).row(0, named=True)


def said(warehouse, *arguments):
    return " ".join(run_ok(*arguments, "--db", warehouse.db).stdout.split())


def test_dozens_of_suspects_are_counted_and_none_is_named(warehouse):
    wide = incident(warehouse, "wide")
    listing = said(warehouse, "regressions", "--incident", wide["incident_id"])
    explanation = said(warehouse, "explain", wide["incident_id"])
    digest = said(warehouse, "digest", "--project", "app", "--since", "2024-01-01")

    assert "Range: 71 commits, of which 71 could have done it." in listing
    assert "71 could have done it, too many to single one out" in explanation
    assert "#10" not in listing + explanation
    assert digest.count("The range holds 71 commits.") == 2
    assert len(wide["suspect_prs"]) == 71


def test_of_a_few_equal_suspects_none_is_the_likeliest(warehouse):
    listing = said(
        warehouse, "regressions", "--incident", incident(warehouse, "tied")["incident_id"]
    )

    assert (
        "Range: 3 commits, of which 3 could have done it. Suspects: #1008, #1007, #1006" in listing
    )
    assert "Likeliest" not in listing


def test_one_run_on_what_may_be_new_hardware_ranks_below_a_drop_that_held(warehouse):
    assert warehouse.incidents(project="paused")["verdict"].to_list() == [
        "persistent",
        "suite_wide",
    ]


def test_among_several_projects_ingest_says_whose_incident_it_shows(warehouse):
    assert " in app: tied" in said(warehouse, "ingest", warehouse.db.parent / "paused.csv")


def test_a_message_names_none_of_dozens_either(warehouse, tmp_path):
    config = tmp_path / "benchhouse.toml"
    config.write_text('[[notify]]\nkind = "slack"\nurl_env = "UNSET_URL"\nproject = "app"\n')
    messages = said(warehouse, "notify", "--dry-run", "--config", config)

    assert "(71 commits)" in messages
    assert messages.count("Suspect") == messages.count("Suspects: pull requests 1008") == 1
