"""Requests to GitHub's REST API, with timeouts, bounded retries and respect for rate limits."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any

import httpx

from ..errors import BenchhouseError
from ..network import USER_AGENT, NetworkSettingError, Transport, origin
from ..progress import Progress

DEFAULT_SERVER = "https://api.github.com"
API_VERSION = "2022-11-28"  # later ones drop a pull request's merge_commit_sha
TOKEN_VARIABLES = ("GITHUB_TOKEN", "GH_TOKEN")

TIMEOUT_S = 30.0
RETRY_DELAYS_S = (0.5, 1.0, 2.0)
RATE_LIMIT_DELAYS_S = (60.0, 120.0, 240.0, 480.0, 960.0)  # when GitHub does not say how long
WRITE_PAUSE_S = 1.0  # GitHub asks for this much between requests that change something
SIZE_LIMIT = 100 * 2**20


class GitHubError(BenchhouseError):
    """A request that failed for good."""


class NotFoundError(GitHubError):
    """There is no such thing, or the token may not see it."""


class GoneError(NotFoundError):
    """It was deleted, has expired, or is switched off."""


class ForbiddenError(GitHubError):
    """The token may not do this."""


class TooLargeError(GitHubError):
    """The reply is over the size limit."""


class RateLimitError(GitHubError):
    """GitHub asks for a longer wait than is allowed."""


class PassingError(GitHubError):
    """A failure that may not happen again."""


class TooSlowError(PassingError):
    """The server gave no whole reply in time. It may manage a smaller one."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    content: bytes
    next_url: str | None

    @property
    def is_modified(self) -> bool:
        return self.status != httpx.codes.NOT_MODIFIED

    def json(self) -> Any:
        """None unless the content is JSON."""
        with suppress(ValueError, RecursionError):
            return json.loads(self.content)
        return None

    def message(self) -> str:
        body = self.json()
        message = body.get("message") if isinstance(body, dict) else None
        return " ".join(str(message or httpx.codes.get_reason_phrase(self.status)).split())


class Client:
    """One token's requests, made one at a time as GitHub asks."""

    def __init__(
        self, environ: Mapping[str, str], longest_wait_s: float, progress: Progress
    ) -> None:
        self.requests = 0
        run_id = environ.get("GITHUB_RUN_ID", "")
        self.workflow_run = int(run_id) if run_id.isdecimal() else None  # that this process is in
        self._variable = next((name for name in TOKEN_VARIABLES if environ.get(name)), None)
        self._token = environ[self._variable].strip() if self._variable else ""
        self._server = environ.get("GITHUB_API_URL", "").strip().rstrip("/") or DEFAULT_SERVER
        self._longest_wait_s = longest_wait_s
        self._progress = progress
        self._resume_at = self._written_at = 0.0
        # httpx drops the Authorization header when a redirect leads to another origin.
        self._http = httpx.Client(
            transport=Transport(),
            timeout=TIMEOUT_S,
            follow_redirects=True,
            headers={
                "Accept": "application/vnd.github+json",
                "User-Agent": USER_AGENT,
                "X-GitHub-Api-Version": API_VERSION,
            },
        )

    @property
    def has_token(self) -> bool:
        return bool(self._token)

    def close(self) -> None:
        self._http.close()

    def get(
        self,
        target: str,
        query: Mapping[str, str | int] | None = None,
        headers: Mapping[str, str] | None = None,
        *,
        can_ask_for_less: bool = False,
    ) -> Reply:
        """A successful or 304 reply from a path of the API, or from the address in a `Link`."""
        request = self._http.build_request(
            "GET", self._url(target), params=query, headers={**self._login(), **(headers or {})}
        )
        return self._send_with_retries(request, can_ask_for_less)

    def download(self, path: str, file: Path) -> None:
        """Write a release's asset, of any size, to a file that is whole or absent."""
        headers = {**self._login(), "Accept": "application/octet-stream"}
        partial = file.with_suffix(".partial")
        try:
            request = self._http.stream("GET", self._url(path), headers=headers)
            with request as response, partial.open("wb") as out:
                out.writelines(response.raise_for_status().iter_bytes())
        except httpx.HTTPError as error:  # whose text may hold a signed address
            raise GitHubError(f"cannot download {path} ({type(error).__name__})") from None
        partial.replace(file)

    def post(self, path: str, body: Mapping[str, object]) -> Reply:
        """Create something. A request that fails may still have done so, and is not repeated."""
        return self._send_within_limits(self._write("POST", path, body))

    def patch(self, path: str, body: Mapping[str, object]) -> Reply:
        return self._send_with_retries(self._write("PATCH", path, body))

    def _write(self, method: str, path: str, body: Mapping[str, object]) -> httpx.Request:
        time.sleep(max(self._written_at + WRITE_PAUSE_S - time.time(), 0))
        self._written_at = time.time()
        return self._http.build_request(method, self._url(path), json=body, headers=self._login())

    def _send_with_retries(self, request: httpx.Request, can_ask_for_less: bool = False) -> Reply:
        for retries, delay_s in enumerate(RETRY_DELAYS_S):
            try:
                return self._send_within_limits(request)
            except PassingError as error:
                if can_ask_for_less and retries and isinstance(error, TooSlowError):
                    raise
                time.sleep(delay_s)
        return self._send_within_limits(request)

    def _url(self, target: str) -> str:
        server = origin(self._server)
        if server is None:
            raise GitHubError(f"GITHUB_API_URL must be an address such as {DEFAULT_SERVER}")
        if target.startswith("/"):
            return self._server + target
        if origin(target) != server:
            raise GitHubError("the next page is on another server, and was not requested")
        return target

    def _login(self) -> dict[str, str]:
        # The HTTP library would refuse such a header too, but would quote it in its error.
        if not re.fullmatch(r"[!-~]*", self._token):
            raise GitHubError(f"{self._variable} holds characters that no token has; set it again")
        return {"Authorization": f"Bearer {self._token}"} if self._token else {}

    def _send_within_limits(self, request: httpx.Request) -> Reply:
        for fallback_s in RATE_LIMIT_DELAYS_S:
            self._wait_for_limit()
            reply = self._send(request)
            is_limited = _is_rate_limited(reply)
            if is_limited or reply.headers.get("x-ratelimit-remaining") == "0":
                stated_s = _stated_wait_s(reply.headers)
                self._resume_at = time.time() + (fallback_s if stated_s is None else stated_s)
            if not is_limited:
                self._refuse_failure(request, reply)
                return reply
        raise self._rate_limit_error()

    def _wait_for_limit(self) -> None:
        wait_s = self._resume_at - time.time()
        if wait_s > self._longest_wait_s:
            raise self._rate_limit_error()
        while (left_s := self._resume_at - time.time()) > 0:
            self._progress("Waiting for the rate limit", int(wait_s - left_s), int(wait_s) + 1)
            time.sleep(min(left_s, 1))

    def _rate_limit_error(self) -> RateLimitError:
        resume_at = datetime.fromtimestamp(self._resume_at, UTC)
        return RateLimitError(
            "stopped by GitHub's rate limit; progress is saved, so sync again after "
            f"{resume_at:%Y-%m-%d %H:%M:%S} UTC"
            + ("" if self._token else ", or set GITHUB_TOKEN for a higher limit")
        )

    def _send(self, request: httpx.Request) -> Reply:
        self.requests += 1
        try:
            response = self._http.send(request, stream=True)
            try:
                content = _read_bounded(response)
            finally:
                response.close()
        except NetworkSettingError as error:
            raise GitHubError(str(error)) from None
        except httpx.HTTPError as error:
            cause = self._redacted(str(error) or type(error).__name__)
            was_reached = isinstance(error, httpx.ReadTimeout | httpx.RemoteProtocolError)
            raise (TooSlowError if was_reached else PassingError)(
                f"cannot reach {request.url.netloc.decode()} ({cause}); "
                "check the network and GITHUB_API_URL"
            ) from None
        if response.request.method != request.method:  # a redirect has made a GET of it
            raise GitHubError(f"{request.url.path} has moved; use the repository's new name")
        next_url = response.links.get("next", {}).get("url")
        return Reply(response.status_code, response.headers, content, next_url)

    def _refuse_failure(self, request: httpx.Request, reply: Reply) -> None:
        if reply.status in (httpx.codes.OK, httpx.codes.CREATED, httpx.codes.NOT_MODIFIED):
            return
        answer = f"GitHub answered {reply.status} ({self._redacted(reply.message())[:200]})"
        if reply.status >= httpx.codes.INTERNAL_SERVER_ERROR:
            # GitHub gives up on a request after ten seconds, with any of these.
            raise TooSlowError(f"{answer}; try again later")
        if reply.status in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
            raise (GoneError if reply.status == httpx.codes.GONE else NotFoundError)(answer)
        if reply.status == httpx.codes.UNAUTHORIZED:
            raise GitHubError(f"{answer}; put a valid token in {self._variable or 'GITHUB_TOKEN'}")
        if reply.status == httpx.codes.FORBIDDEN:
            raise ForbiddenError(f"{answer}; the token must {_permission_for(request)}")
        raise GitHubError(answer)

    def _redacted(self, text: str) -> str:
        return text.replace(self._token, "***") if self._token else text


def _permission_for(request: httpx.Request) -> str:
    if request.method != "GET":
        return "write issues and pull requests, which in a workflow run by a fork it cannot"
    if "/actions/" in request.url.path:
        return "read actions"
    return "read contents, issues and pull requests"


def _read_bounded(response: httpx.Response) -> bytes:
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > SIZE_LIMIT:
            raise TooLargeError(
                f"{response.url.path} is over GitHub's limit of {SIZE_LIMIT >> 20} MB; "
                "clone it and use `benchhouse ingest`"
            )
    return bytes(content)


def _is_rate_limited(reply: Reply) -> bool:
    return reply.status == httpx.codes.TOO_MANY_REQUESTS or (
        reply.status == httpx.codes.FORBIDDEN
        and (_stated_wait_s(reply.headers) is not None or "rate limit" in reply.message().lower())
    )


def _stated_wait_s(headers: httpx.Headers) -> float | None:
    if (retry_after := headers.get("retry-after", "")).isdecimal():
        return float(retry_after)
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(int(reset) - _server_time(headers), 1)
    return None


def _server_time(headers: httpx.Headers) -> float:
    """The reset time is on GitHub's clock, which need not agree with this machine's."""
    with suppress(ValueError):
        return parsedate_to_datetime(headers.get("date", "")).timestamp()
    return time.time()
