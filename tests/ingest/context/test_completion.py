"""What flags and GitHub Actions' environment add to an input."""

from datetime import UTC, datetime

import pytest

from tests.ingest.reading import PAGES, pick, read, read_text, write

BARE = [{"name": "load", "unit": "ms", "value": 3}]
TABLE = "Total Benchmarks: 1\n| Name | Ops |\n| test_load | 2.5 Ops/s |\n"
REPORT = PAGES / "pytest-benchmark.json"
NOON = datetime(2024, 7, 1, 12, tzinfo=UTC)
PUSH = {"head_commit": {"timestamp": "2024-07-01T14:00:00+02:00", "message": "Speed up\n\nWhy."}}


def job(event, sha="c" * 40, ref="refs/heads/main"):
    path = write("event.json", {"repository": {"default_branch": "main"}, **event})
    return {
        "GITHUB_REPOSITORY": "acme/engine",
        "GITHUB_SHA": sha,
        "GITHUB_REF": ref,
        "GITHUB_EVENT_PATH": str(path),
    }


def pull_request(base_branch="main"):
    return {"number": 42, "head": {"sha": "d" * 40}, "base": {"sha": "e" * 40, "ref": base_branch}}


def test_flags_fill_what_a_file_lacks():
    found = read_text(BARE, project="p", runner="r", commit=" ABC1234\n", time=NOON)

    assert pick(found.runs, "project", "runner", "commit_sha", "run_at") == [
        ("p", "r", "abc1234", NOON)
    ]
    assert found.warnings == []


def test_a_tag_keeps_its_case():
    assert pick(read_text(BARE, commit="V1.0-RC", time=NOON).runs, "commit_sha") == ["V1.0-RC"]


def test_a_run_that_cannot_be_placed_is_refused():
    (error,) = read_text(BARE).errors

    assert all(flag in error for flag in ("--commit", "--time", "--pr"))


def test_git_alone_does_not_say_which_commit_was_measured(tmp_path):
    assert "pass --commit SHA as well as --git" in read_text(BARE, git=tmp_path).errors[0]


@pytest.mark.parametrize("hints", [{}, {"commit": "abc1234"}])
@pytest.mark.parametrize("content", [BARE, TABLE])
def test_a_run_that_is_only_judged_needs_no_place(content, hints):
    found = read_text(content, is_stored=False, **hints)

    assert (len(found.runs), found.errors, found.warnings) == (1, [], [])


def test_a_commit_without_a_time_is_kept_with_a_warning():
    found = read_text(BARE, commit="abc1234")

    assert len(found.runs) == 1
    assert "off the trend line until --time TIME or --git DIR" in found.warnings[0]


def test_a_flag_that_the_file_overrules_is_reported():
    found = read(REPORT, commit="abc1234", time=NOON)

    assert pick(found.runs, "commit_sha") == ["a" * 40]
    assert [warning.split(": ")[1].split()[0] for warning in found.warnings] == [
        "--commit",
        "--time",
    ]


def test_project_and_runner_win_over_inferred_names_but_never_merge_runners():
    found = read(PAGES / "data.js", project="fork", runner="ci")

    assert set(pick(found.runs, "project", "runner")) == {("fork", "CPU"), ("fork", "GPU")}
    assert pick(found.pull_requests, "project") == ["fork"]
    assert "--runner is not used" in found.warnings[0]


def test_a_name_in_a_column_or_a_bots_title_is_not_replaced():
    table = write("results.csv", "project,runner,test_id,ops\nown,box,t,1\n")
    found = read(table, PAGES / "commenter.md", project="p", runner="r", pr=1)

    assert pick(found.runs, "project", "runner") == [("own", "box"), ("p", "CPU")]


def test_pr_does_not_turn_a_history_into_a_pull_request():
    found = read(PAGES / "data.js", pr=7)

    assert pick(found.runs, "pr") == [None, 42, None]
    assert "runs of several commits" in found.warnings[0]


def test_a_pull_requests_own_commit_time_is_not_taken_for_its_bases():
    assert pick(read(REPORT, pr=7).runs, "pr", "committed_at") == [(7, None)]


def test_a_push_supplies_the_project_commit_time_and_title():
    (run,) = read_text(BARE, environ=job(PUSH)).runs

    assert (run.project, run.commit_sha, run.pr) == ("acme/engine", "c" * 40, None)
    assert (run.committed_at, run.commit_title, run.is_off_main) == (NOON, "Speed up", False)


def test_a_push_to_another_branch_is_off_main():
    found = read_text(BARE, environ=job(PUSH, ref="refs/heads/spike"))

    assert pick(found.runs, "branch", "is_off_main") == [("spike", True)]


@pytest.mark.parametrize(("base_branch", "stored"), [("main", None), ("stacked", "stacked")])
def test_a_pull_request_event_supplies_number_head_and_base(base_branch, stored):
    environ = job({"pull_request": pull_request(base_branch)}, ref="refs/pull/42/merge")
    found = read(write("bare.json", BARE), PAGES / "commenter.md", environ=environ)

    assert pick(found.runs, "pr", "commit_sha", "base_sha", "base_branch") == (
        [(42, "d" * 40, "e" * 40, stored)] * 2
    )


def test_a_report_of_the_trial_merge_is_the_pull_requests_run():
    (run,) = read(REPORT, environ=job({"pull_request": pull_request()}, sha="a" * 40)).runs

    assert (run.project, run.pr, run.commit_sha) == ("acme/engine", 42, "d" * 40)
    assert run.committed_at is None


def test_a_workflow_run_event_describes_the_run_before_it():
    earlier = {"head_sha": "f" * 40, "head_branch": "main", **PUSH}
    forked = {**earlier, "head_repository": {"full_name": "fork/engine"}}

    (run,) = read_text(BARE, environ=job({"workflow_run": earlier})).runs
    assert (run.commit_sha, run.committed_at, run.is_off_main) == ("f" * 40, NOON, False)
    assert read_text(BARE, environ=job({"workflow_run": forked})).runs[0].is_off_main


@pytest.mark.parametrize(("trigger", "pr"), [("push", None), ("pull_request", 42)])
def test_what_started_a_workflow_run_decides_whether_it_is_a_pull_requests(trigger, pr):
    earlier = {"event": trigger, "head_sha": "f" * 40, "head_branch": "main", **PUSH}
    event = {"workflow_run": earlier | {"pull_requests": [pull_request()]}}

    (run,) = read_text(BARE, environ=job(event)).runs

    assert (run.pr, run.commit_sha, run.is_off_main) == (pr, "f" * 40, False)


@pytest.mark.parametrize(
    ("event", "branch", "is_off_main"),
    [
        ({"base_ref": None}, None, True),
        ({"base_ref": "refs/heads/release/1.0"}, "release/1.0", True),
        ({"release": {"target_commitish": "release/1.0"}}, "release/1.0", True),
        ({"base_ref": "refs/heads/main"}, "main", False),
    ],
)
def test_a_tag_is_off_main_unless_its_event_says_otherwise(event, branch, is_off_main):
    found = read_text(BARE, environ=job(PUSH | event, ref="refs/tags/v1.0.1"))

    assert pick(found.runs, "branch", "is_off_main") == [(branch, is_off_main)]


@pytest.mark.parametrize(
    ("commit", "expected"),
    [(None, (42, None)), ("d" * 40, (42, "d" * 40)), ("c" * 40, (None, "c" * 40))],
)
def test_a_comments_job_measured_the_pull_request_unless_it_stayed_on_main(commit, expected):
    environ = job({"issue": {"number": 42, "pull_request": {}}})

    found = read_text(BARE, environ=environ, commit=commit, time=NOON)

    assert pick(found.runs, "pr", "commit_sha") == [expected]


def test_a_pull_request_target_job_that_stayed_on_main_measured_main():
    environ = job({"pull_request": pull_request()}, sha="a" * 40)

    found = read(REPORT, environ=environ | {"GITHUB_EVENT_NAME": "pull_request_target"})

    assert pick(found.runs, "project", "pr", "commit_sha") == [("acme/engine", None, "a" * 40)]


def test_a_merge_queues_commit_names_its_pull_request_but_is_not_yet_on_main():
    ref = f"refs/heads/gh-readonly-queue/main/pr-42-{'e' * 40}"

    (run,) = read_text(BARE, environ=job({"merge_group": PUSH}, ref=ref)).runs

    assert (run.trailer_pr, run.is_off_main, run.committed_at) == (42, True, NOON)


def test_the_environment_is_never_kept_as_metadata():
    environ = job(PUSH) | {"GITHUB_TOKEN": "secret", "RUNNER_OS": "Linux"}

    (run,) = read_text(BARE, environ=environ, meta=(("cpu", "M2"),)).runs

    assert run.metadata == {"cpu": "M2"}


@pytest.mark.parametrize(
    ("given", "pr", "expected"),
    [
        ("refs/heads/spike", None, ("spike", None)),
        ("origin/release/1.0", None, ("release/1.0", None)),
        ("HEAD", None, (None, None)),
        ("spike", 7, ("spike", None)),
        ("release/1.0", 7, (None, "release/1.0")),
    ],
)
def test_the_branch_flag(given, pr, expected):
    found = read_text(BARE, commit="abc1234", time=NOON, branch=given, pr=pr)

    assert pick(found.runs, "branch", "base_branch") == [expected]


def test_the_ref_names_the_pull_request_when_the_event_is_missing():
    environ = job({}, ref="refs/pull/42/merge") | {"GITHUB_EVENT_PATH": "gone.json"}

    assert pick(read_text(BARE, environ=environ).runs, "pr") == [42]


def test_the_environment_leaves_other_commits_and_histories_alone():
    history = write("history.csv", "run_at,test_id,ops\n2024-01-01,t,1\n2024-01-02,t,2\n")
    paths = (REPORT, history, PAGES / "data.js", PAGES / "page.txt")

    assert read(*paths, environ=job({"pull_request": pull_request()})).runs == read(*paths).runs


def test_flags_win_over_the_environment():
    (run,) = read_text(BARE, environ=job(PUSH), project="p", commit="abc1234", time=NOON).runs

    assert (run.project, run.commit_sha, run.commit_title) == ("p", "abc1234", None)


@pytest.mark.parametrize(
    ("hosts", "base_time", "flag", "same_host"),
    [
        (("lab1", "lab1"), "2024-06-01T12:00", None, True),
        (("lab1", "lab2"), "2024-07-01T11:50", None, False),
        (("lab1", ""), "2024-07-01T11:50", None, None),
        (("lab1", "lab1"), "2024-07-01T11:50", False, False),
        (("runnervm1", "runnervm1"), "2024-07-01T11:50", None, True),
        (("runnervm1", "runnervm1"), "2024-06-01T12:00", None, None),
    ],
)
def test_host_names_say_whether_one_host_measured_both_sides(hosts, base_time, flag, same_host):
    def report(host, time):
        benchmark = {"fullname": "test_a", "stats": {"mean": 1}}
        return {"machine_info": {"node": host}, "datetime": time, "benchmarks": [benchmark]}

    base = write("base.json", report(hosts[1], base_time))
    found = read_text(report(hosts[0], NOON.isoformat()), pr=1, baseline=base, same_host=flag)

    assert pick(found.runs, "same_host") == [same_host]
