"""Bots' comments, from the server to the warehouse."""

import json
from pathlib import Path

from benchhouse.ingest.github import versions
from tests.support import query, run_ok, sha
from tests.warehouse.store.batching import analysis_put_off
from tests.warehouse.sync.bodies import dr_ci, table
from tests.warehouse.sync.server import DR_CI, REPOSITORY

DB = Path("benchhouse.duckdb")


def sync(*options):
    return run_ok("sync", REPOSITORY, *options)


def rows(sql):
    return [tuple(row.values()) for row in query(DB, sql)]


def measured():
    return rows(
        "select pr, value, commit_sha, base_sha from results"
        " where test_name = 'test_parse' order by run_at"
    )


def test_each_edit_is_a_run_with_the_commit_that_it_measured(github):
    github.pull(7)
    report = github.comment(7, dr_ci(7, sha(1), sha(0), "lint"), author=DR_CI)
    results = github.comment(7, table(101), later_s=5)
    assert sync().stdout == "acme/lib: added 1 run and 2 results\n"

    github.edit(results, table(102), later_s=5)
    github.edit(report, dr_ci(7, sha(2), sha(0)), later_s=3000)
    with analysis_put_off():
        sync()
    github.edit(report, dr_ci(7, sha(3), sha(9)), later_s=5)  # a push that was never measured
    sync()

    assert measured() == [(7, 101, sha(1), sha(0)), (7, 102, sha(2), sha(0))]
    assert rows("select pr, category, job from ci_failures") == [(7, "new", "lint")]
    texts = rows(
        f"select body from store.comments where comment_id = {results} order by updated_at"
    )
    assert texts == [(table(101),), (table(102),)]

    before = DB.read_bytes()
    github.edit(results, f"Updated just now.\n\n{table(102)}")
    github.edit(report, dr_ci(7, sha(3), sha(9)) + "\n3 jobs pending")
    github.comment(7, "Thanks!", author="a-person")
    github.requests.clear()
    assert sync().stdout == "acme/lib: nothing new\n"
    assert len(github.requests) == 4
    assert DB.read_bytes() == before


def test_a_saved_copy_and_a_late_dr_ci_complete_one_run(github):
    Path("page.md").write_text(table(101))
    github.comment(7, table(101))
    with analysis_put_off():
        run_ok("ingest", "page.md", "--project", REPOSITORY, "--pr", 7)
        assert "no new runs" in sync().stdout
    github.comment(7, dr_ci(7, sha(1), sha(0)), author=DR_CI)
    sync()
    assert measured() == [(7, 101, sha(1), sha(0))]
    assert rows("select run_at from runs") == [("2024-06-01T00:10:00",)]


def test_only_configured_authors_count_and_bad_comments_are_rejected(github):
    github.comment(1, table(101))
    github.comment(2, table(102), author="Our-Bot")
    github.comment(3, table(103), author=None)
    github.comment(4, table(104), on="issues")
    github.comment(5, table(105).replace("105 Ops/s", "many").replace("2.5 K", "few ") + "\ud83d")
    github.comments[github.comment(6, table(106))]["issue_url"] = None
    assert "ignored tables by Our-Bot" in sync().stderr
    assert [row[:2] for row in measured()] == [(1, 101)]
    assert rows("select distinct source from rejects order by all") == [
        (REPOSITORY,),
        ("https://github.com/acme/lib/pull/5#issuecomment-5",),
    ]
    again = sync()
    assert again.stdout == "acme/lib: nothing new\n"
    assert "not stored" not in again.stderr

    Path("benchhouse.toml").write_text('[[repository]]\nname = "acme/lib"\nauthors = ["our-bot"]')
    sync()
    assert [row[:2] for row in measured()] == [(1, 101), (2, 102)]


def test_a_fixed_reader_reads_every_version_again_except_the_forgotten(github, monkeypatch):
    read_comment = versions.read_comment

    def faulty_reader(body, **where):
        if "103" in body:
            raise IndexError("a bug")
        return read_comment(body.replace("101", "1.01"), **where)

    with monkeypatch.context() as patch:
        patch.setattr(versions, "read_comment", faulty_reader)
        edited = github.comment(1, table(101))
        github.comment(2, table(102))
        with analysis_put_off():
            sync()
        github.edit(edited, table(103))
        assert "a bug" in sync().stderr
    assert [row[:2] for row in measured()] == [(1, 1.01), (2, 102)]
    with analysis_put_off():
        run_ok("forget", "--source", github.comments[2]["html_url"], "--yes")

    github.requests.clear()
    sync("--reread")
    assert github.requests == []
    assert [row[:2] for row in measured()] == [(1, 101), (1, 103)]
    assert rows("from rejects") == []

    github.comment(2, table(102))  # the forgotten run, posted anew
    sync()
    assert [row[:2] for row in measured()] == [(1, 101), (1, 103)]


def test_real_comments_sync_as_they_ingest(github, shared):
    for number, body in enumerate(sorted((shared / "data/comment-bodies").iterdir()), 1):
        github.comment(number, body.read_text(encoding="utf-8"))
    Path("dump.json").write_text(json.dumps(list(github.comments.values())))
    sync()
    assert "Nothing new" in run_ok("ingest", "dump.json").stdout
    assert rows("select count(distinct pr) from runs") == [(len(github.comments),)]
