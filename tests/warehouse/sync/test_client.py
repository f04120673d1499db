import time
from email.utils import formatdate

import pytest

from benchhouse.ingest.github import client as module
from benchhouse.ingest.github.client import Client, GitHubError, RateLimitError
from tests.warehouse.sync.server import TOKEN, Answer, refusal

PATH = "/repos/acme/lib"


class Clock:
    """Time that passes only in `sleep`, so that waits are counted and not sat through."""

    gmtime, strftime = time.gmtime, time.strftime
    slept = 0

    def time(self):
        return 1_000_000_000 + self.slept

    def sleep(self, seconds):
        self.slept += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(module, "time", clock := Clock())
    return clock


def connect(longest_wait_s=120):
    return Client(longest_wait_s)


def test_the_token_comes_from_either_variable_or_is_left_out(github, monkeypatch):
    connect().get(PATH)
    monkeypatch.delenv("GITHUB_TOKEN")
    connect().get(PATH)
    monkeypatch.setenv("GH_TOKEN", f"{TOKEN}\n")
    connect().get(PATH)
    sent = [request.headers.get("authorization") for request in github.requests]
    assert sent == [f"Bearer {TOKEN}", None, f"Bearer {TOKEN}"]
    assert github.requests[0].headers["x-github-api-version"] == "2022-11-28"


def test_server_errors_and_cut_replies_are_retried(github):
    cut_short = Answer(200, b"{", (("content-length", "100"),))
    github.answer_next(refusal(502), cut_short, refusal(503))
    assert connect().get(PATH).json()["full_name"] == "acme/lib"


def test_retries_are_bounded(github):
    github.intercept = lambda request: refusal(500, "Server Error")
    with pytest.raises(GitHubError, match=r"500 .* try again later"):
        connect().get(PATH)
    assert len(github.requests) == 4


def test_a_silent_server_times_out(github, monkeypatch):
    monkeypatch.setattr(module, "TIMEOUT_S", 0.02)
    github.intercept = lambda request: time.sleep(0.5)
    with pytest.raises(GitHubError, match=r"cannot reach 127\.0\.0\.1.*ReadTimeout"):
        connect().get(PATH)


@pytest.mark.parametrize(
    ("answers", "wait_s"),
    [
        ([refusal(429, retry_after=7)], 7),
        ([refusal(403, "secondary rate limit", retry_after=9)], 9),
        ([refusal(403, "You have exceeded a secondary rate limit"), refusal(429)], 60 + 120),
    ],
)
def test_a_short_rate_limit_is_waited_out(github, clock, answers, wait_s):
    github.answer_next(*answers)
    assert connect().get(PATH).status == 200
    assert clock.slept == wait_s


def test_a_reset_time_is_read_on_the_servers_clock():
    headers = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "5030"}
    assert module._stated_wait_s(headers | {"date": formatdate(5000, usegmt=True)}) == 30


def test_no_request_is_made_once_the_limit_is_spent(github):
    github.remaining = 1
    client = connect()
    client.get(PATH)
    with pytest.raises(RateLimitError, match=r"try again after \d{4}-\d\d-\d\d [\d:]{8} UTC"):
        client.get(PATH)
    assert len(github.requests) == 1


def test_endless_short_limits_end_in_an_error(github, clock):
    github.intercept = lambda request: refusal(429, retry_after=1)
    with pytest.raises(RateLimitError):
        connect().get(PATH)
    assert len(github.requests) == 5


def test_a_lack_of_permission_is_not_retried(github):
    github.answer_next(refusal(403, "Resource not accessible by integration"))
    with pytest.raises(GitHubError, match=r"not accessible.*the token must read"):
        connect().get(PATH)
    assert len(github.requests) == 1


def test_a_redirect_takes_the_token_to_the_same_server_only(github, elsewhere):
    github.answer_next(
        refusal(301, location=f"{github.url}/repositories/1"),
        refusal(302, location=elsewhere.url + PATH),
    )
    assert connect().get(PATH).status == 200
    assert "authorization" in github.requests[1].headers
    assert "authorization" not in elsewhere.requests[0].headers


def test_a_link_to_another_server_is_not_followed(github, elsewhere):
    github.answer_next(Answer(200, [], (("link", f'<{elsewhere.url}{PATH}>; rel="next"'),)))
    client = connect()
    with pytest.raises(GitHubError, match="another server"):
        client.get(client.get(PATH).next_url)
    assert elsewhere.requests == []


@pytest.mark.parametrize("token", [TOKEN, f"{TOKEN}\nmore", f"{TOKEN}é"])
def test_no_error_quotes_the_token(github, monkeypatch, token):
    monkeypatch.setenv("GITHUB_TOKEN", token)
    github.answer_next(refusal(401, f"Bad credentials: {TOKEN}"))
    with pytest.raises(GitHubError, match="GITHUB_TOKEN") as caught:
        connect().get(PATH)
    assert TOKEN not in str(caught.value)


def test_a_reply_has_a_size_limit(github):
    github.answer_next(Answer(200, bytes(2**20 + 1)))
    with pytest.raises(GitHubError, match="limit of 1 MB"):
        connect().get(PATH, size_limit=2**20)


def test_an_address_without_a_scheme_is_explained(github, monkeypatch):
    monkeypatch.setenv("GITHUB_API_URL", github.url.removeprefix("http://"))
    with pytest.raises(GitHubError, match="GITHUB_API_URL must be an address"):
        connect().get(PATH)
