"""Saved pages, comment bodies and Dr. CI."""

import re
from collections import Counter
from datetime import UTC, datetime

import pytest

from benchhouse.ingest.batch import Run
from benchhouse.ingest.bots.drci import is_drci, read_drci
from benchhouse.ingest.bots.tables import has_table
from benchhouse.ingest.github.versions import read_comment
from tests.ingest.reading import PAGES, figures, fixture, pick, read, read_text
from tests.support import DATA

PAGE = fixture("page.txt")


def commenter(header, *rows, title="Result of Benchmark Tests"):
    table = "\n".join(f"| {line} |" for line in (header, *rows))
    return f"##  \t {title}\n<details> <summary> Expand to view detailed results\n\n{table}\n"


def test_a_page_gives_a_run_for_each_table():
    found = read(PAGES / "page.txt")

    assert pick(found.runs, "project", "runner", "pr", "commit_sha", "base_sha", "run_at") == [
        ("acme/engine", "CPU", 42, "aaa1111", "bbb2222", None),
        ("acme/engine", "GPU", 42, "aaa1111", "bbb2222", None),
    ]
    assert pick(found.runs, "same_host", "is_off_main") == [(True, False)] * 2
    assert pick(found.pull_requests, "pr", "title") == [(42, "[Perf] Reuse the parser's buffer")]
    assert (found.warnings, found.rejects) == ([], [])


def test_values_are_exactly_as_printed():
    rows = read(PAGES / "page.txt").rows[:3]

    assert pick(rows, "line", "value", "baseline_value", "mean_s", "max_s", "original_unit") == [
        (35, 20.0, 25.0, 0.05, 0.1002, "Ops/s"),
        (36, 3042.2, 3042.2, 0.0003287, 0.000916, "KOps/s"),
        (37, 1_250_000.0, 990_123.4, 8e-7, 1.1e-6, "MOps/s"),
    ]


@pytest.mark.parametrize("dash", ["-", "\N{EN DASH}"])
def test_a_page_lists_failed_jobs_but_not_the_sev(dash):
    found = read_text(PAGE.replace(" - ", f" {dash} "))

    assert pick(found.ci_failures, "category", "job", "message") == [
        ("new", "Lint / python", "Process completed with exit code 1."),
        ("broken_trunk", "Docs / build (3.12)", None),
        ("broken_trunk", "Unit tests / windows", "test_paths.py::test_drive[C]"),
    ]


def test_dr_ci_markdown_gives_commits_time_and_finished_jobs():
    drci = read_drci(fixture("drci.md"))

    assert (drci.project, drci.pr, drci.base_sha) == ("acme/engine", 42, "bbb22222" + "0" * 32)
    assert drci.committed_at == datetime(2024, 4, 24, 23, 6, 40, tzinfo=UTC)
    assert drci.failures == (
        ("new", "Lint / python [strict]", "Process completed with exit code 1."),
        ("cancelled", "Wheels", None),
        ("flaky", "Unit tests (3.12)", "The process '/usr/bin/git' failed"),
        ("unstable", "Nightly / x86", None),
    )


@pytest.mark.parametrize(
    ("heading", "categories"),
    [
        ("<b>UNCLASSIFIED FAILURE</b> - DrCI could not classify the following", ["unclassified"]),
        ("<b>NEW FAILURES SUPPRESSED BY AI (non-blocking)</b> - The following", ["suppressed"]),
        ("<b>CRCR (non-blocking)</b> - The following", []),
    ],
)
@pytest.mark.parametrize("is_rendered", [False, True])
def test_only_new_failures_are_new(heading, categories, is_rendered):
    title = f"<details><summary>{heading} job:</summary><p>"
    title = re.sub("<.*?>", "", title) if is_rendered else title
    text = f"As of commit aaa1111:\nNEW FAILURE - The following job:\n* a (gh)\n{title}\n* b (gh)"
    assert [category for category, _, _ in read_drci(text).failures] == ["new", *categories]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (r"test\_step\[a\*b\]", "test_step[a*b]"),
        (r"test_step[a\|b]", "test_step[a|b]"),
        (r"test_step[\\\\d\w]", r"test_step[\\d\w]"),
        ("test_step[&lt;lambda&gt;]", "test_step[<lambda>]"),
        (r"`test\_step[a\|b]`", r"test\_step[a|b]"),
        ("**test_step**", "test_step"),
    ],
)
def test_a_name_in_markdown_is_the_name_on_the_page(written, shown):
    comment = commenter("Name | Ops", f"{written} | 2.5 Ops/s")
    page = f"Total Benchmarks: 1\nName\tOps\n{shown}\t2.5 Ops/s\n"
    for text in (comment, page):
        assert pick(read_text(text, pr=1).rows, "test_id") == [shown]


def test_the_title_is_found_under_a_mirror_sites_banner():
    banner = "engine\nengine copied to clipboard\nPublished\n2 hours ago •\nacme\nacme\n"

    assert read_text(banner + PAGE).pull_requests == read_text(PAGE).pull_requests


def test_joined_pages_keep_their_own_pull_requests():
    second = PAGE.replace("engine/42", "engine/43").replace("bbb2222", "ccc3333")
    found = read_text(PAGE + second)

    assert pick(found.runs, "pr", "base_sha") == [(42, "bbb2222")] * 2 + [(43, "ccc3333")] * 2
    assert found.rows[4].line == PAGE.count("\n") + 35


def test_a_link_to_another_pull_request_is_not_taken_for_the_pages_own():
    found = read_text("Like hud.pytorch.org/pr/acme/engine/7 and #8\n" + PAGE)

    assert pick(found.runs, "pr") == [42, 42]


def test_tables_are_found_after_a_long_description():
    assert figures(read_text("Some words.\n" * 10_000 + PAGE)) == figures(read_text(PAGE))


def test_a_persons_own_table_is_no_run():
    found = read_text(PAGE + "\n[someone]\n\nName\tMean\ntest_parse\t1.0000ms\n")

    assert (len(found.rows), found.rejects) == (4, [])


@pytest.mark.parametrize(
    ("printed", "damaged", "reason"),
    [
        ("20.0000 Ops/s", "20.0000 ms", "'20.0000 ms' is not a rate"),
        ("20.0000 Ops/s", "-20.0000 Ops/s", "is not a rate"),
        ("50.0000ms", "50,0000ms", "'50,0000ms' is not a time"),
        ("50.0000ms\t", "", "expected 6 cells but found 5"),
        ("50.0000ms\t", "50.0000ms\t1ms\t", "expected 6 cells but found 7"),
    ],
)
def test_a_bad_row_is_rejected_and_the_rest_kept(printed, damaged, reason):
    found = read_text(PAGE.replace(printed, damaged))

    (reject,) = found.rejects
    assert (reject.line, len(found.rows), found.warnings) == (35, 3, [])
    assert reason in reject.reason


def test_a_table_with_fewer_rows_than_announced_is_reported():
    found = read_text(PAGE.replace("Total Benchmarks: 3", "Total Benchmarks: 5"))

    assert len(found.rows) == 4
    assert pick(found.rejects, "line", "text") == [(28, "2 missing")]
    assert "the CPU table has 3 of the 5 rows" in found.rejects[0].reason


def test_a_table_that_was_saved_collapsed_is_reported():
    found = read_text(PAGE[: PAGE.rindex("Name\t")])

    assert pick(found.runs, "runner") == ["CPU"]
    assert found.rejects[0].line == 41
    assert "the GPU table has 0 of the 1 rows" in found.rejects[0].reason


def test_a_stray_line_does_not_end_a_table():
    body = commenter("Name | Mean", "test_a | 1.0ms", "test_b | 2.0ms")

    assert len(read_text(body.replace("| test_b", "oops\n| test_b"), pr=1).rows) == 2
    assert len(read_text(PAGE.replace("test_lex[empty]", "oops\ntest_lex[empty]")).rows) == 4


def test_a_repeated_name_is_kept_apart_and_reported():
    found = read_text(PAGE.replace("test_lex[small]", "test_parse"))

    assert pick(found.rows[:2], "test_id", "value") == [
        ("test_parse", 20.0),
        ("test_parse #2", 3042.2),
    ]
    assert "test_parse appears more than once" in found.warnings[0]


def test_a_page_saved_as_html_is_refused_with_the_remedy():
    assert "save the page as text" in read_text("<!DOCTYPE html>\n" + PAGE).errors[0]


@pytest.mark.parametrize("name", ["commenter.md", "ranked.md"])
def test_a_body_needs_its_pull_request(name):
    assert "pass --pr NUMBER" in read(PAGES / name, commit="abc1234").errors[0]
    assert set(pick(read(PAGES / name, pr=7).runs, "pr")) == {7}


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        (
            "Name | Mean | Mean on Repo `HEAD` | Change",
            "t | 50.0ms | 40.0ms | $1$",
            [("ops", 20, 25)],
        ),
        ("Ops | Name", "2.5 KOps/s | t", [("ops", 2500, None)]),
        ("Name | Min", "t | 2.0ms", [("min_time", 0.002, None)]),
        (
            "Name | Ops | Median | Median on Repo `HEAD` | Change",
            "t | 9.0 Ops/s | 0.1s | 0.2s | $1$",
            [("ops", 9, None), ("median_ops", 10, 5)],
        ),
    ],
)
def test_the_columns_decide_the_metric(header, row, expected):
    found = read_text(commenter(header, row), pr=1)

    assert pick(found.rows, "metric", "value", "baseline_value") == expected


def test_rounds_and_stddev_give_samples_and_spread():
    body = commenter("Name | Mean | Stddev | Rounds", "test_a[x|y] | 0.5s | 50.0ms | 100")

    assert pick(read_text(body, pr=1).rows, "test_id", "mean_s", "spread", "samples") == [
        ("test_a[x|y]", 0.5, pytest.approx(0.2), 100)
    ]


@pytest.mark.parametrize(
    ("title", "runner"),
    [("Result of Benchmark Tests", "default"), ("Nightly on arm64", "Nightly on arm64")],
)
def test_the_title_names_the_runner(title, runner):
    found = read_text(commenter("Name | Mean", "t | 1.0s", title=title), pr=1)

    assert pick(found.runs, "runner") == [runner]


def test_a_ranked_comment_has_its_baseline_first():
    found = read(PAGES / "ranked.md", pr=42)

    assert pick(found.runs, "project", "runner", "commit_sha", "base_sha", "same_host") == [
        ("acme/engine", runner, "aaa11111", "bbb22222", None) for runner in ("CPU", "GPU")
    ]
    assert pick(found.rows[:4], "test_id", "baseline_value", "value", "status") == [
        ("bench/test_a.py::test_lex[small]", 701.61, 3042, "ok"),
        ("bench/test_a.py::test_parse[a-very-long-...", 1_250_000, 9.5, "ok"),
        ("bench/test_a.py::test_new", None, 12, "ok"),
        ("bench/test_a.py::test_gone", 12, None, "skipped"),
    ]
    (note,) = found.warnings
    assert note.endswith("the CPU table lists the 4 largest changes of 9 benchmarks")


def test_a_ranked_comment_says_when_it_gives_medians_from_separate_hosts():
    body = (
        fixture("ranked.md")
        .replace("Higher ops/sec is better.", "Rates use inverse median round duration.")
        .replace("5%: 0.\n", "5%: 0.\nEach revision was measured on a separate pinned runner.\n")
    )
    found = read_text(body, pr=42)

    assert set(pick(found.rows, "metric")) == {"median_ops"}
    assert pick(found.runs, "same_host") == [None, False]


def test_tests_whose_names_are_cut_to_one_text_never_share_an_id():
    def ids_by_baseline(*rows):
        header = "Compared 3 benchmarks.\n| Benchmark | main ops | PR ops | Change |\n"
        cells = (f"| `a.py::test_b[{name}...` | {base} | 9 | +1% |\n" for name, base in rows)
        found = read_text(header + "".join(cells), pr=1)
        return dict(pick(found.rows, "baseline_value", "test_id"))

    first = ids_by_baseline(("x", 48.67), ("x", 26.82), ("y", 5))
    second = ids_by_baseline(("x", 26.5), ("x", 48.1), ("y", 5.1))

    assert first == {
        48.67: "a.py::test_b[x... (main 48.67)",
        26.82: "a.py::test_b[x... (main 26.82)",
        5: "a.py::test_b[y...",
    }
    assert {*first.values()} & {*second.values()} == {"a.py::test_b[y..."}


def test_a_tables_own_commits_win_over_dr_cis():
    drci = read_drci(fixture("drci.md"))

    def run_of(body):
        return read_comment(body, run=Run("url", "acme/engine", pr=42), drci=drci).runs[0]

    same, older = run_of(fixture("ranked.md")), run_of(fixture("ranked.md").replace("bbb", "ccc"))
    assert (same.base_sha, same.committed_at) == (drci.base_sha, drci.committed_at)
    assert (older.base_sha, older.committed_at) == ("ccc22222", None)


@pytest.mark.parametrize(("name", "test"), [("commenter.md", has_table), ("drci.md", is_drci)])
def test_a_quoted_comment_is_not_the_bots(name, test):
    assert test(fixture(name))
    assert not test("".join(f"> {line}\n" for line in fixture(name).splitlines()))


def test_the_sample_pages_hold_what_their_bots_announced():
    found = read(DATA)

    assert Counter(pick(found.rows, "pr")) == {2119: 185, 2170: 185, 2308: 185, 3252: 154}
    assert Counter(pick(found.ci_failures, "pr")) == {2119: 27, 2170: 5, 2308: 2, 3252: 14}
    assert (len(found.runs), found.rejects, found.errors) == (7, [], [])


def test_the_sample_pages_equal_the_pages_they_were_cut_from(shared):
    sample, original = read(DATA), read(shared / "data" / "threads")

    assert figures(sample) == figures(original)
    assert sample.ci_failures == original.ci_failures
    assert sample.pull_requests == original.pull_requests


def test_every_real_comment_body_is_read_whole(shared):
    found = read(shared / "data" / "comment-bodies", pr=1)

    assert list(Counter(pick(found.rows, "source")).values()) == [91, 91, 94, 91, 120, 120, 120]
    assert (found.rejects, found.errors) == ([], [])
