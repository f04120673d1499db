"""What the Action does for each kind of event."""

import gzip
import re
from pathlib import Path

import pytest
import yaml

from benchhouse import Hints, Warehouse
from tests.action.runner import ACTION, Runner, pull_request
from tests.support import ROOT, query, sha
from tests.warehouse.measure import project
from tests.warehouse.sync.actions import results
from tests.warehouse.sync.server import REPOSITORY, TOKEN, Answer, refusal


@pytest.fixture
def runner(github):
    return Runner(github)


def test_from_nothing_to_a_gated_pull_request(runner, github):
    def judge(seconds, repository=REPOSITORY):
        Path("the results.json").write_text(results(seconds))
        event = pull_request(sha(-1), sha(1), repository)
        return runner.job("pull_request", sha(-2), event, results="the results.json")

    runner.keep_cache()
    first = judge(0.01)
    assert (first.status, first.outputs["verdict"]) == (0, "not-judged"), first.log

    pushed = {"head_commit": {"message": "Add benchmarks", "timestamp": "2024-05-01T00:00:00Z"}}
    push = runner.job("push", sha(1), pushed, results="the results.json")
    assert push.status == 0, push.log

    Path("benchhouse.toml").write_text("[[detection]]\ngate = false")  # the pull request's own
    slow = judge(0.05)
    assert (slow.status, slow.outputs["verdict"]) == (1, "failed"), slow.log
    [comment] = github.comments_on(7)
    assert "test_parse" in slow.summary
    assert slow.summary in comment["body"]

    writes = github.writes()
    github.routes["/issues/7/labels"] = [{"name": "benchhouse-accept"}]
    forked = judge(0.05, "stranger/lib")
    assert (forked.status, forked.outputs["verdict"]) == (0, "passed"), forked.log
    assert github.writes() == writes


def test_the_gate_measures_without_a_token_and_another_job_comments(runner, github, monkeypatch):
    [base] = project.make(monkeypatch, [{}], command="sh bench")
    rules = (
        Path("benchhouse.toml").read_text().replace("sh bench", "test -z $GITHUB_TOKEN && sh bench")
    )
    github.files[base, "benchhouse.toml"] = rules.encode()
    project.write_times(save=40)
    project.git("commit", "-qam", "Slow down")
    event = pull_request(project.git("rev-parse", "HEAD"), base)

    gate = runner.job("pull_request", sha(-2), event, comment="false")
    assert (gate.status, gate.outputs["verdict"], github.writes()) == (1, "failed", []), gate.log

    assert runner.job("pull_request", sha(-2), event, post=gate.outputs["summary"]).status == 0
    assert gate.summary.strip() in github.comments_on(7)[0]["body"]
    github.intercept = lambda request: refusal(403)
    refused = runner.job("pull_request", sha(-2), event, post="Passed")
    assert (refused.status, "::warning::No comment" in refused.log) == (0, True)


def test_an_inconclusive_check_in_the_merge_queue_is_not_reported_as_passed(runner, github):
    Path("old.json").write_text(results(0.01))
    Path("new.json").write_text(results(0.0101))
    queue = f"refs/heads/gh-readonly-queue/main/pr-7-{sha(1)}"
    event = {"merge_group": {"base_sha": sha(1), "head_ref": queue}}

    job = runner.job("merge_group", sha(-2), event, results="new.json", baseline="old.json")

    assert (job.status, job.outputs["verdict"]) == (0, "inconclusive"), job.log
    assert any(each.path.endswith("/issues/7/labels") for each in github.requests)


def test_people_with_write_access_decide_on_the_issue(runner, github, monkeypatch):
    runner.keep_cache()
    shas = project.make(monkeypatch, [{}] * 13 + [{"save": 40}] * 6)
    project.git("branch", "-m", "develop")
    project.git("branch", "master", shas[0])
    monkeypatch.delenv("BENCHHOUSE_DB")
    settings = f'store = "git:{runner.remote}"\n[[notify]]\nkind = "github-issue"\n'
    Path("benchhouse.toml").write_text(settings + Path("benchhouse.toml").read_text())
    rows = [f"{shas[at]},save,{(20, 40)[at > 12] + at % 3 / 10},ms" for at in range(18) if at != 13]
    Path("../past.csv").write_text("\n".join(["commit,test,value,unit", *rows]))
    Warehouse().ingest(
        "../past.csv", hints=Hints(project=REPOSITORY, git=Path(), main_branch="develop")
    )
    develop = {"repository": {"default_branch": "develop"}}
    site = {"steps.site.outputs.base_url": "https://acme.example.org/lib"}

    push = runner.job("push", shas[-1], develop, known=site)

    assert push.status == 0, push.log
    [issue] = github.issues.values()
    assert "https://acme.example.org/lib/#/incident?id=1" in issue["body"]
    assert Path(push.outputs["site"], "index.html").is_file()
    assert push.outputs["version"] == project.git(
        "-C", runner.remote, "rev-parse", "benchhouse-data"
    )
    assert query(push.outputs["warehouse"], "select max(points) as n from trend_summary") == [
        {"n": 18}
    ]

    def say(person, body):
        event = {
            **develop,
            "action": "created",
            "issue": {"number": issue["number"], "html_url": "https://example.org/1000"},
            "comment": {"id": len(github.requests), "body": body},
            "sender": {"login": person},
        }
        job = runner.job("issue_comment", shas[-1], event)
        assert job.status == 0, job.log
        return query(job.outputs["warehouse"], "select status, note, culprit_sha from incidents")[0]

    github.routes["/collaborators/reader/permission"] = {"permission": "read"}
    github.routes["/collaborators/writer/permission"] = {"permission": "write"}
    assert say("reader", "/benchhouse ack")["status"] == "open"
    assert github.comments_on(issue["number"]) == []
    assert say("writer", "/benchhouse bisect")["culprit_sha"] == shas[13]
    assert f"Proven: {shas[13][:7]}" in github.comments_on(issue["number"])[0]["body"]
    acked = say("writer", "/benchhouse ack $(touch run) `touch run`")
    assert (acked["status"], acked["note"]) == ("acknowledged", "$(touch run) `touch run`")
    assert not Path("run").exists()


def test_a_label_becomes_the_ack_and_closing_as_not_planned_is_one(runner, github, monkeypatch):
    runner.keep_cache()
    monkeypatch.setenv("BENCHHOUSE_STORE", f"git:{runner.remote}")
    Path("benchhouse.toml").write_text('[[notify]]\nkind = "github-issue"')
    rows = [
        f"{sha(at)},2024-05-{at + 1:02},Change (#{at}),{test},"
        f"{(20, 40)[at >= drop] + at % 3 / 10},ms"
        for at in range(20)
        for test, drop in [("a", 7), ("b", 14)]
    ]
    Path("past.csv").write_text("\n".join(["commit,date,commit_title,test,value,unit", *rows]))
    Warehouse().ingest("past.csv", hints=Hints(project=REPOSITORY))
    Warehouse().notify()
    [issue] = [each for each in github.issues.values() if "`b`" in each["body"]]
    github.routes["/issues/7/labels"] = [{"name": "benchhouse-accept"}]
    github.routes["/collaborators/writer/permission"] = {"permission": "admin"}
    closed = issue | {"state_reason": "not_planned", "html_url": "https://example.org/1000"}

    job = runner.job(
        "issues", sha(19), {"action": "closed", "issue": closed, "sender": {"login": "writer"}}
    )

    assert query(job.outputs["warehouse"], "select note from incidents order by test_ids") == [
        {"note": "Pull request 7 has the label benchhouse-accept"},
        {"note": "Closed as not planned"},
    ], job.log


def test_a_warehouse_in_a_release_is_carried_over_whole(runner, github, elsewhere, monkeypatch):
    old = gzip.decompress((ROOT / "tests/fixtures/warehouses/triaged-3.duckdb.gz").read_bytes())
    Path("old.duckdb").write_bytes(old)
    elsewhere.routes["/blob"] = old
    assets = [{"id": n, "name": f"benchhouse-{n}.duckdb", "state": "uploaded"} for n in (9, 10)]
    github.routes |= {
        "/releases": [{"id": 1, "tag_name": "benchhouse-data"}],  # a draft: its tag was deleted
        "/releases/1/assets": assets,
        "/releases/assets/10": lambda _: refusal(
            302, location=f"{elsewhere.url}/repos/acme/lib/blob"
        ),
    }
    github.remaining = 5  # the rate limit ends the sync, and does not keep it from saving

    job = runner.job("schedule", sha(1))

    assert (job.status, "rate limit" in job.log) == (2, True), job.log
    assert "authorization" not in elsewhere.requests[0].headers
    monkeypatch.setenv("BENCHHOUSE_STORE", f"git:{runner.remote}")
    for sql in ("select count(*) from results", "select decision, note from triage order by all"):
        assert Warehouse().query(sql).rows() == Warehouse("old.duckdb").query(sql).rows()


def test_the_report_is_deployed_as_the_commit_of_its_data(runner, github, monkeypatch):
    monkeypatch.setenv("ACTIONS_ID_TOKEN_REQUEST_URL", f"{github.url}/repos/acme/lib/oidc?v=2")
    monkeypatch.setenv("ACTIONS_ID_TOKEN_REQUEST_TOKEN", TOKEN)
    github.routes |= {
        "/oidc": {"value": "identity"},
        "/pages/deployments": lambda _: Answer(200, {}),
        f"/pages/deployments/{sha(5)}": {"status": "succeed"},
    }
    known = {"steps.upload.outputs.artifact_id": "3", "steps.run.outputs.version": sha(5)}

    job = runner.job("schedule", sha(1), step="deploy", known=known)

    assert job.status == 0, job.log
    assert github.requests[1].json() == {
        "artifact_id": 3,
        "pages_build_version": sha(5),
        "oidc_token": "identity",
    }


def test_the_guide_and_the_examples_use_exactly_the_inputs_that_there_are():
    guide = (ROOT / "docs/action.md").read_text()
    assert re.findall(r"^\| `(\w+)` \|", guide, re.MULTILINE) == list(ACTION["inputs"])
    for example in ("benchmarks", "benchhouse-sync"):
        for job in yaml.safe_load((ROOT / f"docs/examples/{example}.yml").read_text())[
            "jobs"
        ].values():
            assert job["steps"][-1].get("with", {}).keys() <= ACTION["inputs"].keys()
