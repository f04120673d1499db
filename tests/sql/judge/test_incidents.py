"""What an incident says is true of its rows, and the audits notice when it is not."""

import duckdb
import pytest

from benchhouse.engine.sqlfiles import SQL_ROOT
from tests.sql.judge.story import APP, app_id
from tests.sql.scenes import audit


def test_an_incident_is_sized_by_the_tests_that_have_not_recovered(story):
    incident = story.incident("partial")

    assert (incident["tests"], incident["test_ids"]) == (1, ["mild"])
    assert incident["worst_change_pct"] == pytest.approx(-40, abs=1)
    assert "1 other drop at this commit recovered" in incident["reason"]


def test_a_loss_that_has_eased_says_where_it_stands(story):
    assert "With later changes it stands at -50%" in story.incident("eased")["reason"]


def test_the_end_of_a_dip_is_listed_as_a_recovery(story):
    assert story.rows(
        "select distinct status from improvements where project in ('blip', 'partial')"
    ) == [{"status": "recovery"}]


def test_a_recovery_has_the_date_of_its_commit_and_of_its_run(story):
    incident = story.incident("fixed")

    assert incident["recovered_sha"] == story.shas[70]
    assert str(incident["recovery_committed_at"]) == "2024-03-11 00:00:00"
    assert str(incident["recovered_at"]) == "2024-03-11 01:00:00"


def test_a_loss_amid_gains_is_typically_a_loss(story):
    incident = story.incident("swap")

    assert incident["typical_change_pct"] < 0
    assert "1 slower and 24 faster, of 25 tests" in incident["reason"]


def test_two_steps_of_the_whole_suite_close_together_are_two_incidents(story):
    found = story.rows(
        "select commit_order, tests from incidents where project = 'twice' order by 1"
    )

    assert found == [{"commit_order": 16, "tests": 12}, {"commit_order": 21, "tests": 12}]


def test_a_runner_that_got_faster_is_not_said_to_have_stood_still(story):
    reasons = story.rows(
        "select project, reason from regressions where test_id = 'shared' and is_counted"
    )

    assert {row["project"]: "CPU did not move" in row["reason"] for row in reasons} == {
        "still": True,
        "rose": False,
    }
    assert story.incident("still")["reason"].endswith("CPU did not move.")
    assert "CPU" not in story.incident("rose")["reason"]


def test_assumed_noise_is_given_no_figure(story):
    [row] = story.rows("from regressions where project = 'short'")

    assert row["is_noise_assumed"]
    assert "too little history to know the noise" in row["reason"]
    assert "The noise is" not in story.incident("short")["reason"]


def test_a_large_unconfirmed_drop_outranks_a_small_old_one(story):
    found = story.rows("select verdict from incidents where project = 'ranks' order by rank")

    assert [row["verdict"] for row in found] == ["unconfirmed", "persistent"]


def test_an_incident_on_a_retired_runner_is_stale_and_comes_last(story):
    found = story.warehouse.incidents(project="retired")

    assert found.select("runners", "is_stale").rows() == [(["py311"], False), (["py36"], True)]


def test_what_stopped_is_told_from_what_is_measured_rarely(story):
    found = story.warehouse.query("select project, runner, test_id, missed_commits from stopped")

    assert found.rows() == [(APP, "default", app_id("lost"), 10), ("retired", "py36", None, 20)]


def test_an_improvement_names_its_pull_request_only_if_that_could_have_done_it(story):
    sql = (
        "select test_ids, prs, is_from_commits from improvements"
        " where project = ? and status = 'standing' order by 1"
    )

    assert story.warehouse.query(sql, [APP]).rows() == [
        ([app_id("cache")], [1080], True),
        ([app_id("lucky")], [], False),
    ]


DAMAGE = {
    "incidents_match_their_rows": [
        "update analysis.incidents set typical_change_pct = 39.6 where project = 'swap'",
        "update analysis.incidents set commit_order = commit_order - 1 where project = 'still'",
        "update analysis.members set is_counted = true",
    ],
    "reasons_are_true": [
        "update analysis.incidents set reason = replace(reason, '24 faster', '0 faster')",
        "update analysis.incidents set reason = 'X. CPU did not move.' where project = 'rose'",
        "update analysis.unmoved_runners set is_unmoved = true",
    ],
    "causes_have_evidence": [
        "update analysis.incidents set cause = 'code' where cause = 'environment'",
        "update analysis.suspects set is_cleared = false",
        "update analysis.incidents set suspect_prs = [1015]",
    ],
    "incidents_are_in_order": ["update analysis.incidents set is_stale = true where rank = 1"],
    "verdicts_have_evidence": ["update analysis.members set change_pct = 5"],
}


def test_the_audits_pass(story):
    assert audit(story.warehouse) == {}


@pytest.mark.parametrize("name", DAMAGE)
def test_each_audit_notices_a_false_statement(story, tmp_path, name):
    sql = (SQL_ROOT / "audits" / f"{name}.sql").read_text()
    with duckdb.connect(story.copy(tmp_path).warehouse.db) as connection:
        for damage in DAMAGE[name]:
            connection.begin()
            connection.execute(damage)
            assert connection.execute(sql).fetchall(), damage
            connection.rollback()
