"""The action's own step, run as a runner would run it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import pytest
import yaml

from tests.support import ROOT, query, sha
from tests.warehouse.sync.actions import results
from tests.warehouse.sync.bodies import data_js
from tests.warehouse.sync.server import REPOSITORY, TOKEN

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
[STEP] = [step for step in ACTION["runs"]["steps"] if step.get("id") == "run"]


class Job(NamedTuple):
    status: int
    log: str
    outputs: dict
    summary: str


def run_job(event_name, commit, event=(), site="", **inputs):
    temp = Path(mkdtemp(dir=Path.cwd()))
    files = {f"GITHUB_{name}": temp / name for name in ("EVENT_PATH", "OUTPUT", "STEP_SUMMARY")}
    for file in files.values():
        file.touch()
    payload = {"repository": {"default_branch": "main"}, **dict(event)}
    files["GITHUB_EVENT_PATH"].write_text(json.dumps(payload))
    given = {name: each.get("default", "") for name, each in ACTION["inputs"].items()}
    values = {f"inputs.{name}": value for name, value in (given | inputs).items()}
    values |= {"inputs.token": TOKEN, "steps.site.outputs.base_url": site}
    environment = {
        **os.environ,
        **files,
        **{name: values[text.strip("${ }")] for name, text in STEP["env"].items()},
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "RUNNER_TEMP": temp,
        "GITHUB_ACTION_PATH": ROOT,
        "GITHUB_EVENT_NAME": event_name,
        "GITHUB_REPOSITORY": REPOSITORY,
        "GITHUB_SHA": commit,
        "GITHUB_REF": "refs/pull/7/merge" if event_name == "pull_request" else "refs/heads/main",
    }
    process = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", STEP["run"]],
        env=environment,
        capture_output=True,
        text=True,
    )
    outputs = dict(re.findall(r"(\w+)=(.*)", files["GITHUB_OUTPUT"].read_text()))
    summary = files["GITHUB_STEP_SUMMARY"].read_text()
    return Job(process.returncode, process.stdout + process.stderr, outputs, summary)


def judge(seconds, base, repository=REPOSITORY, **inputs):
    Path("the results.json").write_text(results(seconds))
    head = {"sha": sha(-1), "ref": "topic", "repo": {"full_name": repository}}
    event = {"pull_request": {"number": 7, "head": head, "base": {"sha": base, "ref": "main"}}}
    return run_job("pull_request", sha(-2), event, results="the results.json", **inputs)


def test_from_nothing_to_a_gated_pull_request(releases, github):
    first = judge(0.01, sha(0))
    assert (first.status, first.outputs["verdict"]) == (0, "not-judged")
    assert "::warning::" in first.log

    Path("results.json").write_text(results(0.01))
    pushed = {"head_commit": {"message": "Add benchmarks", "timestamp": "2024-05-01T00:00:00Z"}}
    push = run_job("push", sha(1), pushed, results="results.json")
    assert push.status == 0, push.log
    Path("saved.duckdb").write_bytes(releases.content("benchhouse-1.duckdb"))
    assert query("saved.duckdb", "select project, commit_sha from trends") == [
        {"project": REPOSITORY, "commit_sha": sha(1)}
    ]

    slow = judge(0.05, sha(1))
    assert (slow.status, slow.outputs["verdict"]) == (1, "failed"), slow.log
    [comment] = github.comments_on(7)
    assert "test_parse" in slow.summary
    assert slow.summary in comment["body"]

    writes = github.writes()
    forked = judge(0.05, sha(1), "stranger/lib", accept="test_dump\ntest_parse\n")
    assert (forked.status, forked.outputs["verdict"]) == (0, "passed"), forked.log
    assert github.writes() == writes


def test_a_schedule_syncs_notifies_and_reports(releases, github):
    pytest.importorskip("plotly")
    github.files["gh-pages", "dev/bench/data.js"] = data_js([100] * 30 + [50] * 6)
    Path("benchhouse.toml").write_text('[[notify]]\nkind = "github-issue"\nrepository = "acme/lib"')
    job = run_job("schedule", sha(35), site="https://acme.example.org/lib")
    assert job.status == 0, job.log
    [issue] = github.issues.values()
    assert "https://acme.example.org/lib/#/incident?id=1" in issue["body"]
    assert Path(job.outputs["site"], "index.html").is_file()
    Path("saved.duckdb").write_bytes(releases.content("benchhouse-2.duckdb"))
    assert query("saved.duckdb", "select number from store.deliveries") == [{"number": 1000}]


def test_the_guide_and_the_examples_use_exactly_the_inputs_that_there_are():
    guide = (ROOT / "docs/action.md").read_text()
    assert re.findall(r"^\| `(\w+)` \|", guide, re.MULTILINE) == list(ACTION["inputs"])
    for example in ("benchmarks", "benchhouse-sync"):
        [job] = yaml.safe_load((ROOT / f"docs/examples/{example}.yml").read_text())["jobs"].values()
        assert job["steps"][-1]["with"].keys() <= ACTION["inputs"].keys()
