"""How `regressions`, `explain`, `digest` and `trend` word the story."""

import re

import pytest

from tests.sql.judge.story import APP, app_id
from tests.support import run, run_ok, sha


@pytest.fixture(autouse=True)
def default_db(story, monkeypatch):
    monkeypatch.setenv("BENCHHOUSE_DB", str(story.warehouse.db))


def said(*arguments):
    return " ".join(run_ok(*arguments).stdout.split())


def shown(story, name):
    return said("regressions", "--incident", story.incident(name)["incident_id"])


def test_regressions_names_only_a_commit_that_could_have_done_it(story):
    assert f"Commit: {story.shas[12][:7]} Change 12" in shown(story, "code")
    assert "Range: 5 commits, of which 3 could have done it." in shown(story, "parser")
    assert "Change 55" not in shown(story, "parser")
    assert "Cause: environment (not proven)." in shown(story, "docs")
    assert "Cause: environment (proven). The CPU changed from Xeon to EPYC" in shown(
        story, "new-cpu"
    )
    assert f"Cause: environment (proven). {sha(11)[:7]} was at the old level" in shown(
        story, "rerun"
    )
    assert "1015" not in shown(story, "docs")
    assert "1015" not in said("trend", "test_docs")


def test_every_list_follows_the_ranks(story):
    sql = "select incident_id from incidents where project = ? and status = 'open' order by rank"
    ranked = [row["incident_id"] for row in story.rows(sql, APP)]

    def numbers(*arguments):
        text = said(*arguments, "--project", APP).partition("### Fixed")[0]
        return [int(number) for number in re.findall(r"Incident (\d+)", text)]

    assert numbers("regressions") == ranked
    assert numbers("digest", "--since", "2024-01-01") == ranked[:10]
    assert story.warehouse.incidents(project=APP)["incident_id"].to_list() == ranked


def test_regressions_folds_stale_incidents_away_and_says_what_stopped():
    text = said("regressions", "--project", "retired")

    assert text.startswith("1 open incident: 1 persistent. retired: 1 test on py311,")
    assert "Stopped reporting: The runner py36 has missed" in text
    assert "Not listed: 1 incident whose tests are no longer measured (--all)." in text
    assert "persistent, stale" in said("regressions", "--project", "retired", "--all")
    assert "Stopped reporting: test_lost (ops) has missed" in said("regressions", "--project", APP)


def test_explain_fits_a_screen_and_gives_the_command_to_run_next(story):
    text = run_ok("explain", story.incident("parser")["incident_id"]).stdout

    assert len(text.splitlines()) <= 40
    assert "Cause: code" in text
    assert "Cleared. It changes only docs. It was not measured." in text
    assert f"benchhouse bisect {story.incident('parser')['incident_id']}" in text


def test_explain_takes_the_commit_of_an_improvement(story):
    text = said("explain", story.shas[80][:7])

    assert text.startswith(f"Improvement {APP}")
    assert "Cause: code (not proven)" in text


@pytest.mark.parametrize(
    ("name", "fact"),
    [("upgrade", "numpy: 1.26.4 -> 2.0.0"), ("gained", "acme/lib gained 1 commit: ")],
)
def test_explain_shows_what_differed_between_the_runs(story, name, fact):
    assert fact in said("explain", story.incident(name)["incident_id"])


def test_explain_has_something_to_say_of_every_incident(story, sample_db):
    assert "The commits in the range are not known" in said("explain", 1, "--db", sample_db)
    assert "Nothing to do: it is back" in said("explain", story.incident("fixed")["incident_id"])
    assert "no incident 999" in run("explain", 999).stderr


def test_the_digest_sorts_the_week_into_sections(story):
    text = run_ok("digest", "--since", "2024-02-20", "--project", APP).stdout
    sections = dict(part.split("\n\n", 1) for part in text.split("### ")[1:])

    assert list(sections) == ["New", "Fixed", "Still open", "Faster", "Stopped reporting"]
    assert re.findall(r"in (test_\w+)", sections["New"]) == ["test_parser"]
    assert "The range holds 5 commits. Suspects: #1053, #1052, #1051." in sections["New"]
    assert f"back at the old level by {story.shas[70][:7]}" in sections["Fixed"]
    assert re.search(r"test_cache .* With #1080\.", sections["Faster"])
    assert re.search(r"test_lucky .* Nothing in the range could have done it", sections["Faster"])
    assert "test_lost" in sections["Stopped reporting"]


def test_a_digest_of_days_without_runs_does_not_call_them_quiet():
    text = said("digest", "--since", "2030-01-01", "--project", "still")

    assert "is dated 2030-01-01 or later, so nothing is known of these days." in text
    assert "### New" not in text
    assert "### Still open" in text


def test_a_branch_is_judged_from_the_level_at_which_it_left_main(story):
    [row] = run("regressions", "--branch", "release/1", "--format", "json").json()

    assert (row["test_id"], row["verdict"]) == ("test_0", "persistent")
    assert (row["previous_sha"], row["commit_sha"]) == tuple(story.shas[99:101])
    assert said("regressions", "--branch", "release/1").startswith("1 slowdown on release/1.")
    assert "the last commit shared with main" in said("trend", "test_0", "--branch", "release/1")
    assert story.warehouse.trend("test_0", branch="release/1")["commit_sha"][-1] == story.shas[-1]


def test_main_is_no_side_branch_and_an_unknown_one_is_an_error(story):
    assert story.warehouse.regressions(branch="main").equals(story.warehouse.regressions())
    assert app_id("code") in story.warehouse.regressions(project=APP)["test_id"]
    assert "choose from release/1, main" in run("regressions", "--branch", "release/2").stderr
