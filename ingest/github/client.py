"""Requests to GitHub's REST API, with timeouts, bounded retries and respect for rate limits."""

import json
import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from ..errors import BenchhouseError
from ..network import cause_of, session
from ..progress import Progress
from ..values.fields import text_at

DEFAULT_SERVER = "https://api.github.com"
API_VERSION = "2022-11-28"  # later ones drop a pull request's merge_commit_sha
# The default media type wraps a file in JSON, and leaves out the content of one over 1 MB.
RAW = {"Accept": "application/vnd.github.raw+json"}

TIMEOUT_S = 30.0
ATTEMPTS = 4
FIRST_RETRY_S = 0.5
RATE_LIMIT_DELAYS_S = (60.0, 120.0, 240.0, 480.0, 960.0)  # when GitHub does not say how long
WRITE_PAUSE_S = 1.0  # GitHub asks for this much between requests that change something
SIZE_LIMIT = 100 * 2**20


class GitHubError(BenchhouseError):
    """A request that failed for good."""

    status: int | None = None


class NotFoundError(GitHubError):
    """There is no such thing any more, or the token may not see it."""


class RateLimitError(GitHubError):
    """GitHub asks for a longer wait than is allowed."""


class PassingError(GitHubError):
    """A failure that may not happen again."""


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes
    next_url: str | None

    def json(self) -> Any:
        """None unless the content is JSON."""
        with suppress(ValueError, RecursionError):
            return json.loads(self.content)
        return None


class Client:
    """One token's requests, made one at a time as GitHub asks."""

    def __init__(
        self,
        longest_wait_s: float,
        progress: Progress = lambda *_: None,
        environ: Mapping[str, str] = os.environ,
    ) -> None:
        self.requests = 0
        self.token = (environ.get("GITHUB_TOKEN") or environ.get("GH_TOKEN", "")).strip()
        self._server = environ.get("GITHUB_API_URL", "").strip().rstrip("/") or DEFAULT_SERVER
        self._longest_wait_s = longest_wait_s
        self._progress = progress
        self._resume_at = self._written_at = 0.0
        self._http = session()
        self._http.auth = self._log_in  # which a redirect to another origin drops
        self._http.headers["Accept"] = "application/vnd.github+json"
        self._http.headers["X-GitHub-Api-Version"] = API_VERSION

    def get(
        self,
        target: str,
        query: Mapping[str, str | int] | None = None,
        headers: Mapping[str, str] | None = None,
        **limits: int,
    ) -> Reply:
        """A successful or 304 reply from a path of the API, or from the address in a `Link`."""
        return self._request("GET", target, params=query, headers=headers, **limits)

    def write(self, method: str, path: str, body: Mapping[str, object]) -> Reply:
        """A POST that fails may still have created something, and is not repeated."""
        time.sleep(max(self._written_at + WRITE_PAUSE_S - time.time(), 0))
        self._written_at = time.time()
        return self._request(method, path, 1 if method == "POST" else ATTEMPTS, json=body)

    def _request(self, method: str, target: str, attempts: int = ATTEMPTS, **options: Any) -> Reply:
        if not re.match("https?://", self._server):
            raise GitHubError(f"GITHUB_API_URL must be an address such as {DEFAULT_SERVER}")
        url = self._server + target if target.startswith("/") else target
        if url.lower().split("/")[:3] != self._server.lower().split("/")[:3]:
            raise GitHubError("the next page is on another server, and was not requested")
        return Retrying(
            retry=retry_if_exception_type(PassingError),
            stop=stop_after_attempt(attempts),
            wait=wait_exponential(FIRST_RETRY_S),
            reraise=True,
        )(self._send_within_limit, method, url, **options)

    def _log_in(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if not re.fullmatch(r"[!-~]*", self.token):
            raise GitHubError("GITHUB_TOKEN holds characters that no token has; set it again")
        request.headers.update({"Authorization": f"Bearer {self.token}"} if self.token else {})
        return request

    def _send_within_limit(self, method: str, url: str, **options: Any) -> Reply:
        for fallback_s in RATE_LIMIT_DELAYS_S:
            if (wait_s := self._resume_at - time.time()) > self._longest_wait_s:
                break
            if wait_s > 0:
                self._progress(f"Waiting {wait_s:.0f} s for the rate limit", 0, None)
                time.sleep(wait_s)
            reply = self._send(method, url, **options)
            stated_s = _stated_wait_s(reply.headers)
            is_limited = reply.status == 429 or (
                reply.status == 403 and (stated_s or b"rate limit" in reply.content.lower())
            )
            if is_limited or stated_s:
                self._resume_at = time.time() + (fallback_s if stated_s is None else stated_s)
            if reply.status in (200, 201, 304):
                return reply
            if not is_limited:
                raise self._refusal(method, reply)
        resume_at = time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(self._resume_at))
        remedy = "" if self.token else ", or set GITHUB_TOKEN for a higher limit"
        raise RateLimitError(f"stopped by GitHub's rate limit; try again after {resume_at}{remedy}")

    def _send(self, method: str, url: str, size_limit: int = SIZE_LIMIT, **options: Any) -> Reply:
        self.requests += 1
        content, (_, host, path, *_) = bytearray(), urlsplit(url)
        try:
            with self._http.request(method, url, timeout=TIMEOUT_S, stream=True, **options) as got:
                for chunk in got.iter_content(2**16):
                    content += chunk
                    if len(content) > size_limit:
                        raise GitHubError(f"{path} is over the limit of {size_limit >> 20} MB")
        except (OSError, ValueError) as error:
            remedy = "check the network, the proxy and GITHUB_API_URL"
            raise PassingError(f"cannot reach {host} ({cause_of(error)}); {remedy}") from None
        if got.request.method != method:  # a redirect has made a GET of it
            raise GitHubError(f"{path} has moved; use the repository's new name")
        next_url = got.links.get("next", {}).get("url")
        return Reply(got.status_code, got.headers, bytes(content), next_url)

    def _refusal(self, method: str, reply: Reply) -> GitHubError:
        said = " ".join((text_at(reply.json(), "message") or "no reason given").split())
        said = said.replace(self.token, "***") if self.token else said
        rights = "read actions, contents, issues and pull requests"
        if method != "GET":
            rights = "write issues and pull requests, which in a workflow run by a fork it cannot"
        kind, remedy = {
            401: (GitHubError, "; put a valid token in GITHUB_TOKEN"),
            403: (GitHubError, f"; the token must {rights}"),
            404: (NotFoundError, ""),
            410: (NotFoundError, ""),
            500: (PassingError, "; try again later"),
        }.get(min(reply.status, 500), (GitHubError, ""))
        error = kind(f"GitHub answered {reply.status} ({said[:200]}){remedy}")
        error.status = reply.status
        return error


def _stated_wait_s(headers: Mapping[str, str]) -> float | None:
    if (retry_after := headers.get("retry-after", "")).isdecimal():
        return float(retry_after)
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") != "0" or not reset.isdecimal():
        return None
    # The reset time is on GitHub's clock, which need not agree with this machine's.
    now = parsedate_to_datetime(headers["date"]).timestamp() if "date" in headers else time.time()
    return max(int(reset) - now, 1)
