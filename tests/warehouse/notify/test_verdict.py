import pytest

from benchhouse import BenchhouseError, Warehouse
from tests.support import run_ok
from tests.warehouse.sync.bodies import table
from tests.warehouse.sync.server import BOT, REPOSITORY, TOKEN, refusal


def comment(text, **options):
    Warehouse().comment(text, **{"pr": 7, "project": REPOSITORY} | options)


def texts(github):
    return [each["body"].partition("-->\n")[2] for each in github.comments_on(7)]


@pytest.mark.parametrize("login", [BOT, "release-manager"])
def test_one_comment_is_kept_up_to_date_however_long_the_thread(github, login):
    github.login = login
    for _ in range(120):
        github.comment(7, "Looks good.", author="a-person")
    for text in ("failed", "passed", "passed"):
        comment(text)
    assert texts(github)[120:] == ["passed"]
    assert [method for method, _ in github.writes()] == ["POST", "PATCH"]


def test_a_copy_of_the_comment_by_someone_else_is_left_alone(github):
    comment("first")
    github.comments[1]["user"] = {"login": "a-person"}
    comment("second")
    assert texts(github) == ["first", "second"]


def test_each_runner_has_a_comment(github):
    for runner in ("CPU", "GPU --> 1", "CPU"):
        comment(f"on {runner}", runner=runner)
    assert texts(github) == ["on CPU", "on GPU --> 1"]


def test_a_workflow_names_the_pull_request(github, monkeypatch):
    with pytest.raises(BenchhouseError, match="pass --pr"):
        comment("passed", pr=None)
    monkeypatch.setenv("GITHUB_REPOSITORY", REPOSITORY)
    monkeypatch.setenv("GITHUB_REF", "refs/pull/7/merge")
    comment("passed", pr=None, project=None)
    assert texts(github) == ["passed"]


@pytest.mark.parametrize(
    ("answer", "remedy"),
    [
        (refusal(403, f"Not for {TOKEN}"), "the token must write"),
        (refusal(502), "try again later"),
        (refusal(301, location="/repositories/1/issues/7/comments"), "has moved"),
    ],
)
def test_a_post_that_fails_is_not_repeated(github, answer, remedy):
    github.intercept = lambda request: answer if request.method == "POST" else None
    with pytest.raises(BenchhouseError, match=remedy) as caught:
        comment("passed")
    assert TOKEN not in str(caught.value)
    assert len(github.writes()) == 1


def test_sync_does_not_take_a_verdict_for_results(github):
    github.pull(7)
    comment(table(101))
    assert run_ok("sync", REPOSITORY).stdout == "acme/lib: updated, with no new runs\n"
