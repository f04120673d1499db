from pathlib import Path

import pytest

from benchhouse.ingest.github import artifact_files
from tests.support import query, run, run_ok, sha
from tests.warehouse.sync.actions import FORK, Actions, results, zipped
from tests.warehouse.sync.server import Answer

DB = Path("benchhouse.duckdb")


@pytest.fixture
def actions(github, elsewhere):
    configure("{runner}-*-json")
    return Actions(github, elsewhere)


def configure(pattern):
    Path("benchhouse.toml").write_text(
        f'[[repository]]\nname = "acme/lib"\nartifacts = "{pattern}"'
    )


def rows(sql):
    return [tuple(row.values()) for row in query(DB, sql)]


def pull(number, head, base):
    return {"number": number, "head": {"sha": head}, "base": {"sha": base, "ref": "main"}}


def upload_pair(actions, workflow, runner, baseline_s, head_s):
    """As pytorch/rl does, whose files both name the commit that the workflow checked out."""
    for side, seconds in {"baseline": baseline_s, "contender": head_s}.items():
        files = {
            f"{runner}/{side}.json": results(seconds, workflow["head_sha"]),
            f"{runner}/{side}-metadata.json": '{"device": "any"}',
        }
        actions.upload(workflow, f"{runner}-{side}-json", files)


def test_each_artifact_is_read_once_at_the_commit_of_its_workflow_run(actions, elsewhere):
    on_main, on_branch = actions.run(sha(1)), actions.run(sha(2), branch="topic")
    actions.upload(on_main, "CPU-all-json", {"out.json": results(0.5, commit=sha(99))})
    actions.upload(on_main, "wheels", {"lib.whl": "not wanted"})
    actions.upload(on_branch, "GPU-all-json", results(0.25).encode())  # uploaded unzipped
    outcome = run_ok("sync")
    assert (outcome.stdout, outcome.stderr) == ("acme/lib: added 2 runs and 2 results\n", "")
    assert rows("select project, runner, commit_sha, branch from runs order by runner") == [
        ("acme/lib", "CPU", sha(1), "main"),
        ("acme/lib", "GPU", sha(2), "topic"),
    ]
    assert rows("select commit_sha from trends") == [(sha(1),)]

    before = DB.read_bytes()
    assert run_ok("sync").stdout == "acme/lib: nothing new\n"
    assert DB.read_bytes() == before
    assert [request.headers.get("authorization") for request in elsewhere.requests] == [None] * 2


def test_a_pull_request_is_paired_with_its_own_runners_baseline_once_the_run_ends(actions):
    workflow = actions.run(
        sha(-1), event="pull_request", branch="topic", pulls=[pull(7, sha(-1), sha(1))]
    )
    workflow["status"] = "in_progress"
    actions.upload(workflow, "TPU-contender-json", {"TPU/contender.json": results(0.125)})
    upload_pair(actions, workflow, "CPU", 0.5, 1.0)
    actions.upload(actions.run(sha(0)), "CPU-all-json", {"out.json": results(0.5)})
    for _ in range(120):  # these put the position far past the unfinished run
        actions.upload(workflow, "logs", b"")
    assert "added 1 run" in run_ok("sync").stdout

    upload_pair(actions, workflow, "GPU", 0.25, 0.25)
    workflow["status"] = "completed"
    run_ok("sync")
    assert rows(
        "select runner, commit_sha, base_sha, value, baseline_value from results"
        " where pr = 7 order by runner"
    ) == [
        ("CPU", sha(-1), sha(1), 1, 2),
        ("GPU", sha(-1), sha(1), 4, 4),
        ("TPU", sha(-1), sha(1), 8, None),
    ]


def test_nothing_of_a_forks_counts_as_main(github, actions):
    actions.upload(actions.run(sha(1)), "CPU-all-json", {"out.json": results(0.5)})
    github.pull(8)
    github.pulls[8] |= pull(8, sha(-8), sha(1))
    from_its_main = actions.run(sha(-8), event="pull_request", head=FORK)
    upload_pair(actions, from_its_main, "CPU", 0.01, 0.02)
    history = "project,commit_sha,run_at,test_id,ops\n" + "".join(
        f"acme/lib,{sha(n)},2024-06-0{n},test_parse,9\n" for n in (2, 3)
    )
    actions.upload(from_its_main, "CPU-history-json", {"history.csv": history})
    for workflow in (
        actions.run(sha(1), head=FORK),
        actions.run(sha(1), head=None),
        actions.run(sha(1), event="issue_comment"),
        actions.run(sha(-9), event="pull_request", head=FORK),
    ):
        actions.upload(workflow, "CPU-all-json", {"out.json": results(0.01, sha(1))})

    outcome = run_ok("sync")

    assert rows("select commit_sha, value from trends") == [(sha(1), 2)]
    assert rows("select pr, branch, baseline_value from results where pr is not null") == [
        (8, "stranger:main", 100)
    ]
    assert rows("select count(*) from runs") == [(2,)]
    assert outcome.stderr.count("are left out") == 4
    assert "several commits" in outcome.stderr


def test_an_expired_artifact_is_a_note_and_a_bad_one_a_reject(github, actions, monkeypatch):
    monkeypatch.setattr(artifact_files, "UNPACKED_LIMIT", 2**20)
    actions.upload(actions.run(sha(1)), "CPU-old-json", {"a.json": results(1)})["expired"] = True
    workflow = actions.run(sha(2))
    gone = actions.upload(workflow, "CPU-gone-json", b"")
    github.routes[f"/actions/artifacts/{gone['id']}/zip"] = lambda request: Answer(410)
    actions.upload(workflow, "CPU-huge-json", b"")["size_in_bytes"] = 2**30
    actions.upload(workflow, "CPU-bomb-json", {"a.json": " " * 2**21})
    actions.upload(workflow, "CPU-many-json", dict.fromkeys(map(str, range(1001)), ""))
    actions.upload(workflow, "CPU-cut-json", zipped({"a.json": results(1)})[:-30])
    actions.upload(workflow, "CPU-none-json", {"README": "Nothing here."})
    actions.upload(workflow, "CPU-good-json", {"../../a.json": results(1)})

    outcome = run_ok("sync")

    assert outcome.stdout.splitlines() == [
        "acme/lib: 2 artifacts had expired, and could not be read",
        "acme/lib: added 1 run and 1 result",
    ]
    reasons = " ".join(reason for (reason,) in rows("select reason from rejects"))
    for part in ("over 100 MB", "over 1 MB", "1,000 files", "damaged", "no benchmark files"):
        assert part in reasons
    assert run_ok("sync") == (0, "acme/lib: nothing new\n", "")


def test_a_failed_download_holds_up_no_other_and_is_tried_again(actions, elsewhere):
    for index in (1, 2):
        actions.upload(actions.run(sha(index)), "CPU-all-json", {"a.json": results(index)})
    elsewhere.intercept = lambda request: Answer(503) if request.path.endswith("/2") else None
    assert run("sync").status == 2
    assert rows("select commit_sha from runs") == [(sha(1),)]
    elsewhere.intercept = lambda request: None
    assert run_ok("sync").stdout == "acme/lib: added 1 run and 1 result\n"


def test_a_file_that_was_also_ingested_is_one_run(actions):
    Path("out.json").write_text(results(1, sha(1)))
    run_ok("ingest", "out.json", "--project", "acme/lib", "--runner", "CPU")
    actions.upload(actions.run(sha(1)), "CPU-all-json", {"out.json": results(1, sha(1))})
    run_ok("sync")
    assert rows("select count(*) from runs") == [(1,)]


def test_two_machines_under_one_runner_are_pointed_out(actions):
    configure("bench-*")
    workflow = actions.run(sha(1))
    for name, seconds in {"bench-linux": 1, "bench-macos": 2}.items():
        actions.upload(workflow, name, {"out.json": results(seconds)})
    assert "put {runner} in the pattern" in run_ok("sync").stderr


def test_a_backfill_stops_where_everything_expired_long_ago(github, actions):
    workflow = actions.run(sha(1))
    for _ in range(350):
        actions.upload(workflow, "logs", b"")["expired"] = True
    assert "found no artifact named {runner}-*-json" in run_ok("sync").stderr
    assert [each.path for each in github.requests].count("/repos/acme/lib/actions/artifacts") == 1


def test_a_pattern_with_an_unknown_field_is_refused(github):
    configure("bench-{os}")
    assert "benchhouse.toml:3: artifacts must hold" in run("sync").stderr
