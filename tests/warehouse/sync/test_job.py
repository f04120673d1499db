"""The whole job: several sources, limits, failures and what it prints."""

import base64
import shutil
from pathlib import Path

import pytest

from benchhouse import Warehouse
from benchhouse.config import load_config
from benchhouse.ingest.github import fetch
from tests.support import ROOT, query, run, run_ok, sha, write_history
from tests.warehouse.sync.bodies import data_js, dr_ci, table
from tests.warehouse.sync.server import DR_CI, REPOSITORY, TOKEN, Answer, refusal

DB = Path("benchhouse.duckdb")
DATA_JS = ("gh-pages", "dev/bench/data.js")


def rows(sql):
    return [tuple(row.values()) for row in query(DB, sql)]


def post_pull_requests(github, count):
    for number in range(1, count + 1):
        github.pull(number)
        github.comment(number, dr_ci(number, sha(-number), sha(number // 50)), author=DR_CI)
        github.comment(number, table(1000 + number))
        github.comment(number, "Looks good.", author="a-person")


def test_a_backfill_takes_a_request_for_each_hundred_pull_requests_or_comments(github):
    post_pull_requests(github, 500)
    run_ok("sync", REPOSITORY)
    assert rows("select count(*), count(distinct pr), count(base_sha) from runs") == [(500,) * 3]
    assert rows("select status, requests, runs from sync_log") == [
        ("ok", len(github.requests), 500)
    ]
    assert len(github.requests) == 2 + 5 + 16


def test_a_long_rate_limit_saves_progress_and_the_next_sync_resumes(github):
    post_pull_requests(github, 150)
    github.remaining = 6
    stopped = run("sync", REPOSITORY)
    assert stopped.status == 2
    assert "try again after" in stopped.stderr
    [(saved,)] = rows("select count(*) from runs")
    assert 0 < saved < 150

    github.remaining = 6
    run_ok("sync", REPOSITORY)
    assert rows("select count(*), count(base_sha) from runs") == [(150, 150)]
    assert rows("select status, runs from sync_log") == [
        ("ok", 150 - saved),
        ("rate_limited", saved),
    ]


def test_positions_are_stored_with_their_rows_an_instalment_at_a_time(github, monkeypatch):
    post_pull_requests(github, 60)
    monkeypatch.setattr(fetch, "BYTES_PER_INSTALMENT", 1)

    def interrupt_once_there_is_a_warehouse(stage, *_):
        if stage == "Reading comments" and DB.exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Warehouse().sync(REPOSITORY, progress=interrupt_once_there_is_a_warehouse)
    assert rows("select count(*) from runs") == [(33,)]
    run_ok("sync", REPOSITORY)
    assert rows("select count(*), count(base_sha) from runs") == [(60, 60)]


def test_pull_requests_of_a_renamed_repository_are_followed(github):
    github.name = "acme/library"
    github.pull(1, title="Cache the parser", merged_as=sha(5))
    github.pull(2, base="stack/1")
    github.comment(2, dr_ci(2, sha(2), sha(1)), author=DR_CI)
    github.comment(2, table(101))
    assert "is now acme/library" in run_ok("sync", REPOSITORY).stderr
    assert rows(
        "select project, title, state, merged_at, merge_sha from pull_requests order by pr"
    ) == [
        (REPOSITORY, "Cache the parser", "merged", "2024-06-01T00:10:00", sha(5)),
        (REPOSITORY, "Tidy up", "open", None, None),
    ]
    assert rows("select order_basis from runs") == [("off_main",)]


def test_data_js_is_fetched_when_it_changes_and_a_regression_is_announced_once(github):
    github.files[DATA_JS] = data_js([100] * 20) + b" " * 2**21
    assert run_ok("sync", REPOSITORY).stdout == "acme/lib: added 20 runs and 20 results\n"
    before = DB.read_bytes()
    assert run_ok("sync", "ACME/Lib").stdout == "ACME/Lib: nothing new\n"
    assert 304 in github.statuses
    assert DB.read_bytes() == before

    github.files[DATA_JS] = data_js([100] * 20 + [70] * 8)
    added, announced = run_ok("sync", REPOSITORY).stdout.splitlines()
    assert added == "acme/lib: added 8 runs and 8 results"
    assert announced.startswith(f"New persistent regression in acme/lib since {sha(20)[:7]}")
    assert "test_parse -" in announced
    assert run_ok("sync", REPOSITORY).stdout == "acme/lib: nothing new\n"


@pytest.mark.parametrize("is_large", [False, True])
def test_a_server_that_offers_less_is_still_synced(github, is_large):
    """It has no page for the repository, no pull requests, no ETags and no raw files."""
    file = {"encoding": "base64", "content": base64.encodebytes(data_js([100] * 2)).decode()}
    stub = {"encoding": "none", "content": "", "sha": "5b"}
    answers = {
        "": refusal(404),
        "/pulls": refusal(404),
        "/contents/dev/bench/data.js": Answer(200, stub if is_large else file),
        "/git/blobs/5b": Answer(200, file),
    }
    github.intercept = lambda request: answers.get(request.path.removeprefix("/repos/acme/lib"))
    github.comment(1, table(101))
    outcome = run_ok("sync", REPOSITORY)
    assert outcome.stdout == "acme/lib: added 3 runs and 4 results\n"
    assert "pull requests were not found" in outcome.stderr
    before = DB.read_bytes()
    run_ok("sync", REPOSITORY)
    assert DB.read_bytes() == before


def test_a_burst_of_changes_that_is_listed_again_leaves_the_file_alone(github):
    for number in range(1, 151):
        github.pull(number, later_s=0)
    run_ok("sync", REPOSITORY)
    before = DB.read_bytes()
    assert run_ok("sync", REPOSITORY).stdout == "acme/lib: nothing new\n"
    assert DB.read_bytes() == before


def test_one_failing_source_does_not_stop_the_others(github):
    github.files[DATA_JS] = data_js([100])[:-9]
    github.comment(1, table(101))
    Path("job/nightly").mkdir(parents=True)
    write_history("job/nightly/runs.csv", {"test_a": [1, 1]}, project="acme/nightly")
    Path("job/benchhouse.toml").write_text(
        'db = "../benchhouse.duckdb"\n'
        'repository = [{name = "acme/gone"}, {name = "acme/lib"}]\n'
        'folder = [{path = "nightly"}]\n'
        'export = [{path = "bad.csv", query = "rnus"}, {path = "out/runs.csv", query = "runs"}]\n'
    )
    outcome = run("sync", "--config", "job/benchhouse.toml")
    assert outcome.status == 2
    assert outcome.stderr.count("error: ") == 3
    assert rows("select source, status, runs from sync_log order by started_at") == [
        ("acme/gone", "failed", 0),
        ("acme/lib", "failed", 1),
        (str(Path("job/nightly")), "ok", 2),
        (str(Path("job/bad.csv")), "failed", 0),
    ]
    assert len(Path("job/out/runs.csv").read_text().splitlines()) == 1 + 3
    assert rows("select stream from store.sync_positions where stream like '%data.js'") == []


@pytest.mark.parametrize("cause", ["token", "repository", "network"])
def test_a_failure_is_one_line_and_is_logged_without_the_token(github, sample_copy, cause):
    if cause == "token":
        github.answer_next(refusal(401, f"Bad credentials: {TOKEN}"))
    if cause == "network":
        github.close()
    outcome = run("sync", "acme/missing", "--db", sample_copy)
    assert (outcome.status, outcome.stdout) == (2, "")
    [line] = [line for line in outcome.stderr.splitlines() if not line.startswith("Analysing")]
    assert cause in line
    [logged] = query(sample_copy, "from sync_log")
    assert line == f"error: {logged['message']}"
    assert TOKEN not in line
    assert TOKEN.encode() not in sample_copy.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ([], "nothing to sync"),
        (["lib"], "OWNER/REPO"),
        (["acme/.."], "OWNER/REPO"),
        (["--reread"], "there is no warehouse"),
        ([REPOSITORY, "--db", "missing/x.duckdb"], "create the folder"),
    ],
)
def test_a_mistake_costs_no_request_and_creates_nothing(github, arguments, remedy):
    outcome = run("sync", *arguments)
    assert outcome.status == 2
    assert remedy in outcome.stderr
    assert github.requests == []
    assert list(Path().iterdir()) == []


def test_a_repository_without_benchmarks_gets_advice():
    assert "found no data.js and no bot's table" in run_ok("sync", REPOSITORY).stderr
    assert not DB.exists()


def test_an_empty_folder_is_no_failure():
    Path("inbox").mkdir()
    Path("benchhouse.toml").write_text('folder = [{path = "inbox"}]')
    assert run_ok("sync").stdout == "inbox: nothing new\n"


def test_the_example_config_is_valid():
    shutil.copy(ROOT / "docs/examples/benchhouse.toml", ".")
    config = load_config()
    assert all([config.repositories, config.folders, config.exports, config.detection])
