"""JSON dumps of GitHub comments."""

import json
from datetime import UTC, datetime

import pytest

from tests.ingest.reading import fixture, pick, read_text

DRCI, TABLE = fixture("drci.md"), fixture("commenter.md")
BASE = "bbb22222" + "0" * 32


def comment(number, body, pr=42, day=1):
    return {
        "id": number,
        "issue_url": f"https://api.github.com/repos/acme/engine/issues/{pr}",
        "user": None,
        "updated_at": f"2024-05-0{day}T10:00:00Z",
        "body": body,
    }


COMMENTS = [comment(1, TABLE), comment(2, None), comment(3, DRCI), comment(4, TABLE, pr=43)]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(COMMENTS, indent=2),
        json.dumps(COMMENTS[:2]) + json.dumps(COMMENTS[2:]),
        json.dumps([COMMENTS[:2], COMMENTS[2:]]),
        "\n".join(map(json.dumps, COMMENTS)),
    ],
    ids=["array", "paginate", "slurp", "lines"],
)
def test_each_table_is_joined_with_its_own_pull_requests_dr_ci(text):
    found = read_text(text)

    assert pick(found.runs, "project", "runner", "pr", "base_sha", "source") == [
        ("acme/engine", "CPU", 42, BASE, "input#comment-1"),
        ("acme/engine", "CPU", 43, None, "input#comment-4"),
    ]
    assert found.runs[0].run_at == datetime(2024, 5, 1, 10, tzinfo=UTC)
    assert pick(found.rows, "pr", "value") == [(42, 20), (42, 3042.2), (43, 20), (43, 3042.2)]
    assert pick(found.ci_failures, "pr") == [42] * 4


def test_gh_pr_view_gives_the_title_too():
    view = {
        "comments": [{"body": TABLE, "createdAt": "2024-05-01T10:00:00Z"}],
        "title": "Reuse the buffer",
        "url": "https://github.com/acme/engine/pull/42",
    }
    found = read_text(view)

    assert pick(found.runs, "project", "pr") == [("acme/engine", 42)]
    assert pick(found.pull_requests, "pr", "title") == [(42, "Reuse the buffer")]


def test_without_links_the_pull_request_comes_from_dr_ci_or_the_flag():
    table = {"body": TABLE}

    assert pick(read_text({"comments": [table, {"body": DRCI}]}).runs, "pr") == [42]
    assert pick(read_text({"comments": [table]}, pr=5).runs, "pr") == [5]
    assert "pass --pr" in read_text({"comments": [table]}).errors[0]


def test_a_table_gets_the_version_of_dr_ci_nearest_in_time():
    rebased = DRCI.replace("bbb", "ccc")
    edits = [
        comment(3, rebased, day=5),
        comment(3, DRCI),
        comment(1, TABLE),
        comment(1, TABLE, day=5),
    ]

    assert [run.base_sha[:3] for run in read_text(edits).runs] == ["bbb", "ccc"]


def test_an_item_that_is_no_comment_is_rejected():
    found = read_text([comment(1, TABLE), 7])

    assert (len(found.runs), pick(found.rejects, "text")) == (1, ["7"])


def test_a_dump_without_bot_comments_says_so():
    found = read_text([comment(1, "Looks good.")])

    assert "no comment holds a benchmark table" in found.warnings[0]
