"""What the maintainers of real projects would want to be told."""

import pytest

from benchhouse import Warehouse
from tests.sql.scenes import audit, rows
from tests.support import DATA

RL, TENSORDICT = "pytorch/rl", "pytorch/tensordict"


@pytest.fixture(scope="module")
def sample(sample_db):
    return Warehouse(sample_db)


def test_the_bots_alarms_are_noise(sample):
    marked = rows(sample, "pr_verdicts", RL, "change_pct <= -5")

    assert [row["verdict"] for row in marked] == ["noisy"] * 34


def test_the_slowdown_that_no_page_shows_is_found(sample):
    found = rows(sample, "regressions", RL, "verdict not in ('noisy', 'suite_wide')")

    halved = [row for row in found if row["change_pct"] < -50]

    assert {(row["commit_sha"], row["verdict"]) for row in found} == {("94abb50", "unconfirmed")}
    assert sorted(row["runner"] for row in halved) == ["CPU"] * 6 + ["GPU"] * 6
    assert all("ListStorage" in row["test_id"] for row in halved)


def test_the_change_of_hardware_is_one_incident_with_no_suspect(sample):
    [incident] = rows(sample, "incidents", RL, "commit_sha = '3cd740a'")

    assert (incident["verdict"], incident["runners"]) == ("suite_wide", ["CPU"])
    assert incident["suspect_prs"] == []


@pytest.fixture(scope="module")
def real(shared, tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("real") / "real.duckdb")
    histories = sorted((shared / "data" / "histories").iterdir())
    warehouse.ingest(DATA, *(path for path in histories if "2023" not in path.name))
    return warehouse


def test_real_histories_pass_the_audits(real):
    assert audit(real) == {}


def test_pages_and_history_make_one_series(real):
    series = rows(real, "trend_summary", RL, "test_name = 'test_simple'")

    assert [(row["runner"], row["points"]) for row in series] == [("CPU", 41), ("GPU", 39)]


@pytest.mark.parametrize(
    ("test", "verdict", "commit"),
    [("test_lock_nested", "recovered", "4abcf47")],
)
def test_tensordict_cpu(real, test, verdict, commit):
    where = f"runner = 'CPU' and ends_with(test_id, '::{test}') and verdict != 'noisy'"

    found = rows(real, "regressions", TENSORDICT, where)

    assert [(row["verdict"], row["commit_sha"][:7]) for row in found] == [(verdict, commit)]


def test_a_small_step_of_tensordict_is_found_in_a_range_that_holds_its_commit(real):
    where = "runner = 'CPU' and ends_with(test_id, '::test_empty[False]') and verdict != 'noisy'"

    [drop] = rows(real, "regressions", TENSORDICT, where)

    [culprit] = rows(real, "commits", TENSORDICT, "commit_sha[:7] = '5249b4e'")
    [last_good] = rows(real, "commits", TENSORDICT, f"commit_sha = '{drop['previous_sha']}'")
    assert drop["verdict"] == "persistent"
    assert last_good["commit_order"] < culprit["commit_order"] <= drop["commit_order"]


def test_tensordict_gpu_has_slow_hosts_and_a_two_speed_test(real):
    two_speed = "runner = 'GPU' and ends_with(test_id, '::test_membership_stacked_nested_last')"
    slow_hosts = "'GPU' in runners and commit_sha[:7] in ('a088b87', '9cfd428')"

    assert not rows(real, "incidents", TENSORDICT, slow_hosts)
    assert [row["label"] for row in rows(real, "test_noise", TENSORDICT, two_speed)] == [
        "two-speed"
    ]
    assert {row["verdict"] for row in rows(real, "regressions", TENSORDICT, two_speed)} == {"noisy"}


def test_the_gpu_slowdown_of_rl_is_one_incident(real):
    [incident] = rows(real, "incidents", RL, "commit_sha[:7] = '23e2121'")
    collectors_and_envs = [
        test
        for test in incident["test_ids"]
        if "collectors" in test or ("envs" in test and "mdp" not in test)
    ]

    assert incident["verdict"] == "persistent"
    assert (incident["runners"], incident["suspect_prs"]) == (["GPU"], [2072])
    assert incident["tests"] >= 20
    assert len(collectors_and_envs) >= 9
    assert "No change was found on CPU" in incident["reason"]


@pytest.mark.parametrize("pr", [2119, 2170])
def test_harmless_pull_requests_pass_the_gate(real, pr):
    assert real.check(pr=pr).passed
