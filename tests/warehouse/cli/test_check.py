"""What `check` prints, and its exit status."""

import csv
import re
from dataclasses import replace

import polars as pl
import pytest
from markdown_it import MarkdownIt

from benchhouse import BenchhouseError, Warehouse
from benchhouse.cli.render.check import COMMENT_LIMIT, comment
from tests.support import run, run_ok, sha, write_history
from tests.warehouse.sync.conftest import github  # noqa: F401

DAYS = 30
LEVELS = {f"test_steady[{n}]": 100 for n in range(12)} | {"test_a": 100, "test_b": 100}
SLOWER = LEVELS | {"test_a": 70, "test_b": 40, "test_spiky": 80}


def write_pr(path, values, pr):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["project", "runner", "pr", "base_sha", "test_id", "ops", "baseline_ops"])
        for test_id, ops in values.items():
            writer.writerow(["acme/lib", "CPU", pr, sha(DAYS - 1), test_id, ops, 100])
    return path


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("check")
    series = {test_id: [level] * DAYS for test_id, level in LEVELS.items()}
    series["test_spiky"] = [100, 70, 100, 120, 80] * (DAYS // 5)
    history = write_history(folder / "main.csv", series)
    run_ok("ingest", "--db", folder / "w.duckdb", history, write_pr(folder / "pr.csv", SLOWER, 7))
    return folder / "w.duckdb"


@pytest.fixture(scope="module")
def failure(db):
    return Warehouse(db).check(pr=7)


@pytest.fixture(autouse=True)
def default_db(db, monkeypatch):
    monkeypatch.setenv("BENCHHOUSE_DB", str(db))


def rendered(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def test_a_regression_fails_and_is_listed_worst_first():
    outcome = run("check", "--pr", 7)
    assert outcome.status == 1
    assert outcome.stdout.startswith("Failed: 2 credible regressions.\n")
    assert re.findall(r"(-\d+\.\d%) (test_\w+)", outcome.stdout) == [
        ("-60.0%", "test_b"),
        ("-30.0%", "test_a"),
    ]
    assert "15 results: 2 regressions, 1 inconclusive, 12 unchanged." in outcome.stdout


def test_each_slowdown_must_be_accepted():
    assert run("check", "--pr", 7, "--accept", "test_a").status == 1
    outcome = run_ok("check", "--pr", 7, "--accept", "test_a", "--accept", "*_b")
    assert outcome.stdout.startswith("Inconclusive: a slowdown cannot be ruled out in 1 of 15")


def test_it_takes_the_clone_that_ingest_takes():
    assert run("check", "--pr", 7, "--git", ".").status == 1


def test_the_api_takes_a_lone_pattern_whole():
    assert Warehouse().check(pr=7, accept="test_a").results["verdict"][0] == "regression"


@pytest.mark.parametrize(("values", "status"), [(LEVELS, 0), (SLOWER, 1)])
def test_a_file_is_judged_without_being_stored(db, tmp_path, values, status):
    before = db.read_bytes()
    outcome = run("check", write_pr(tmp_path / "new.csv", values, 8), "--format", "csv")
    assert outcome.status == status
    assert len(list(csv.DictReader(outcome.stdout.splitlines()))) == len(values)
    assert db.read_bytes() == before


def test_a_suite_that_is_slower_than_its_baseline_fails_only_on_one_host(tmp_path):
    for name, ops in [("main", 100), ("pr", 70)]:
        rows = "".join(f"{test_id},{ops}\n" for test_id in LEVELS)
        (tmp_path / f"{name}.csv").write_text(f"test_id,ops\n{rows}")
    command = ["check", "pr.csv", "--baseline", "main.csv"]
    outcome = run(*command, "--same-host")
    assert outcome.status == 1
    assert outcome.stdout.startswith("Failed: the whole suite is slower.\n")
    assert "14 results: 14 suite_wide.\nIf that is intended, pass --accept '*'." in outcome.stdout
    assert "which may be the host" in run_ok(*command, "--separate-hosts").stdout
    assert "whole suite accepted" in run_ok(*command, "--same-host", "--accept", "*").stdout


def test_the_api_gives_a_file_the_pull_request_that_it_is_told(tmp_path):
    (tmp_path / "pr.csv").write_text("test_id,ops\ntest_a,100\n")
    assert Warehouse().check("pr.csv", pr=8).suites["pr"].to_list() == [8]
    with pytest.raises(BenchhouseError, match="give a file of results"):
        Warehouse().check()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give --against REV, a FILE of results, or --pr NUMBER"),
        (["--pr", 99], "99"),
        (["--pr", 7, "--commit", "abcdef0"], "only --project and --runner go with --pr"),
        (["missing.json"], "missing.json"),
    ],
)
def test_nothing_to_judge_is_an_error_and_never_a_pass(arguments, message):
    outcome = run("check", *arguments)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_the_comment_leads_with_the_verdict_and_folds_the_noise_away():
    outcome = run("check", "--pr", 7, "--format", "markdown")
    assert outcome.status == 1
    visible, _, folded = rendered(outcome.stdout).partition("<details>")
    assert visible.startswith("<h3>Benchmarks failed: 2 credible regressions</h3>")
    assert re.findall("<code>(test_.*?)</code>", visible) == ["test_b", "test_a"]
    assert re.findall("<td><code>(test_.*?)</code>", folded) == ["test_spiky"]


@pytest.mark.parametrize(
    "name",
    ["@octocat #1 :tada:", "a|b\\|c", "`a`` [x](http://x.test)", "</details><img src=x>", "a\n# b"],
)
def test_a_name_stays_text_in_its_own_cell(failure, name):
    results = failure.results.head(1).with_columns(short_id=pl.lit(name), reason=pl.lit(name))
    page = rendered(comment(replace(failure, results=results, warnings=[name])))
    assert page.count("</td>") == 5
    assert not re.search("<(a|img|h1|/details)", page)
    outside_code = re.sub("<code>.*?</code>", "", page)
    assert not re.search(r"@\w|#\d|:\w+:|://", outside_code)


def test_a_huge_comment_keeps_the_worst_and_counts_the_rest(failure):
    many = pl.concat([failure.results] * 2000).with_columns(
        short_id=pl.format("test_{}_{}", pl.int_range(pl.len()), pl.lit("é" * 400))
    )
    text = comment(replace(failure, results=many, warnings=["é" * 1000] * 100))
    assert COMMENT_LIMIT * 0.9 < len(text.encode()) <= COMMENT_LIMIT
    assert "`test_0_" in text
    listed = text.partition("<details>")[0].count("| `test_")
    assert f"{4000 - listed:,} more not shown." in text
    assert text.endswith("</details>\n")


def test_one_comment_follows_the_verdict_and_a_refusal_never_hides_it(github, monkeypatch):  # noqa: F811
    github.pull(7)

    assert run("check", "--pr", 7, "--comment").status == 1
    assert run("check", "--pr", 7, "--comment", "--accept", "*").status == 0

    [posted] = github.comments_on(7)
    assert "### Benchmarks passed: no credible regression. 3 slowdowns accepted" in str(posted)
    monkeypatch.delenv("GITHUB_TOKEN")
    outcome = run("check", "--pr", 7, "--comment")
    assert (outcome.status, outcome.stdout[:7]) == (1, "Failed:")
    assert outcome.stderr.startswith("warning: ")
    assert run("check", "--pr", 7, "--comment", "--accept", "*").status == 0
