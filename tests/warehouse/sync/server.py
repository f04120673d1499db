"""A local server that answers as GitHub's REST API is documented to."""

import hashlib
import json
import re
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

REPOSITORY = "acme/lib"
TOKEN = "ghs_0nlyF0rTheseTests"
BOT = "github-actions[bot]"
DR_CI = "pytorch-bot[bot]"


class Request(NamedTuple):
    path: str
    query: dict
    headers: dict
    method: str = "GET"
    content: bytes = b""

    def json(self):
        return json.loads(self.content)


class Answer(NamedTuple):
    status: int
    body: object = b""
    headers: tuple = ()


def refusal(status, message="", **headers):
    named = tuple((name.replace("_", "-"), str(value)) for name, value in headers.items())
    return Answer(status, {"message": message}, named)


class GitHub:
    """One repository. `intercept(request)` may change it, or answer in its place."""

    def __init__(self):
        self.name = REPOSITORY
        self.login = BOT  # whose the token is
        self.comments, self.issues, self.pulls, self.files = {}, {}, {}, {}
        # Further endpoints: a path below the repository's gives a body, or a function of a request.
        self.routes = {}
        self.requests, self.statuses = [], []
        self.remaining = 1000
        self.intercept = lambda request: None
        self._clock = datetime(2024, 6, 1, tzinfo=UTC)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.github = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def now(self, later_s=600):
        self._clock += timedelta(seconds=later_s)
        return f"{self._clock:%Y-%m-%dT%H:%M:%SZ}"

    def pull(self, number, *, base="main", merged_as=None, title="Tidy up", later_s=600):
        now = self.now(later_s)
        self.pulls[number] = {
            "number": number,
            "title": title,
            "state": "closed" if merged_as else "open",
            "merged_at": now if merged_as else None,
            "merge_commit_sha": merged_as or "f" * 40,
            "base": {"ref": base},
            "updated_at": now,
        }

    def comment(self, number, body, *, author=BOT, on="pull", later_s=600):
        key = len(self.comments) + 1
        self.comments[key] = {
            "id": key,
            "issue_url": f"{self.url}/repos/{self.name}/issues/{number}",
            "html_url": f"https://github.com/{self.name}/{on}/{number}#issuecomment-{key}",
            "user": {"login": author} if author else None,
        }
        self.edit(key, body, later_s)
        return key

    def edit(self, key, body, later_s=600):
        now = self.now(later_s)
        self.comments[key] |= {"body": body, "updated_at": now}
        if pull := self.pulls.get(int(self.comments[key]["issue_url"].rpartition("/")[2])):
            pull["updated_at"] = now

    def issue(self, title, body, *, author, labels=()):
        number = 1000 + len(self.issues)
        self.issues[number] = {
            "number": number,
            "title": title,
            "body": body,
            "state": "open",
            "labels": list(labels),
            "user": {"login": author},
            "created_at": self.now(),
        }
        return self.issues[number]

    def comments_on(self, number):
        return [each for each in self.comments.values() if each["issue_url"].endswith(f"/{number}")]

    def writes(self):
        return [(each.method, each.path) for each in self.requests if each.method != "GET"]

    def answer_next(self, *answers):
        waiting = list(answers)
        self.intercept = lambda request: waiting.pop(0) if waiting else None

    def respond(self, request):
        self.requests.append(request)
        answer = self.intercept(request) or self._within_limit(request)
        self.statuses.append(answer.status)
        return answer

    def _within_limit(self, request):
        if request.headers.get("authorization") not in (None, f"Bearer {TOKEN}"):
            return refusal(401, "Bad credentials")
        answer = self._route(request) if self.remaining else refusal(403, "API rate limit exceeded")
        self.remaining -= self.remaining > 0 and answer.status != 304
        limit = (
            ("x-ratelimit-remaining", str(self.remaining)),
            ("x-ratelimit-reset", str(int(time.time()) + 3600)),
        )
        return answer._replace(headers=answer.headers + limit)

    def _route(self, request):
        if request.path == "/user":
            if self.login == BOT:
                return refusal(403, "Resource not accessible by integration")
            return Answer(200, {"login": self.login})
        name, rest = re.fullmatch(
            r"/(?:repos/([^/]+/[^/]+)|repositories/1)(.*)", request.path
        ).groups()
        if name and name.lower() != self.name:
            if name != REPOSITORY:
                return refusal(404, "Not Found")
            moved = f"{self.url}/repositories/1{rest}?{urlencode(request.query)}"
            return refusal(301, "Moved Permanently", location=moved)
        if rest in self.routes:
            route = self.routes[rest]
            return route(request) if callable(route) else Answer(200, route)
        if request.method != "GET":
            return self._write(request.method, rest, request.json())
        if rest == "/issues":
            state = request.query.get("state", "open")
            listed = [item for item in self.issues.values() if state in ("all", item["state"])]
            return self.page(listed[::-1], rest, request.query)
        if match := re.fullmatch(r"/issues/(\d+)/comments", rest):
            return self.page(self.comments_on(match[1]), rest, request.query)
        if rest == "":
            return Answer(200, {"full_name": self.name, "default_branch": "main"})
        if rest == "/issues/comments":
            since = request.query.get("since", "")
            listed = [item for item in self.comments.values() if item["updated_at"] >= since]
            return self.page(listed, rest, request.query)
        if rest == "/pulls":
            state = request.query.get("state", "open")
            listed = [item for item in self.pulls.values() if state in ("all", item["state"])]
            return self.page(listed, rest, request.query)
        return self._file(rest.removeprefix("/contents/"), request)

    def _write(self, method, rest, fields):
        if len(fields.get("body", "")) > 65536 or len(fields.get("title", "")) > 256:
            return refusal(422, "Validation Failed")
        match method, rest.split("/")[1:]:
            case "POST", ["issues"]:
                return Answer(201, self.issue(**fields, author=self.login))
            case "PATCH", ["issues", number] if int(number) in self.issues:
                self.issues[int(number)] |= fields
                return Answer(200, self.issues[int(number)])
            case "POST", ["issues", number, "comments"]:
                key = self.comment(number, fields["body"], author=self.login)
                return Answer(201, self.comments[key])
            case "PATCH", ["issues", "comments", key]:
                self.edit(int(key), fields["body"])
                return Answer(200, self.comments[int(key)])
        return refusal(404, "Not Found")

    def page(self, items, rest, query, key=None):
        if query.get("sort") == "updated":
            items.sort(key=lambda item: item["updated_at"], reverse=query["direction"] == "desc")
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        following = f"{self.url}/repositories/1{rest}?{urlencode(query | {'page': page + 1})}"
        link = (("link", f'<{following}>; rel="next"'),) if page * size < len(items) else ()
        shown = items[(page - 1) * size : page * size]
        return Answer(200, {key: shown} if key else shown, link)

    def _file(self, path, request):
        content = self.files.get((request.query.get("ref", "main"), path))
        if content is None:
            return refusal(404, "Not Found")
        etag = f'"{hashlib.sha1(content).hexdigest()}"'
        if request.headers.get("if-none-match") == etag:
            return Answer(304)
        if ".raw" not in request.headers["accept"]:  # as for any file of over 1 MB
            return Answer(200, {"encoding": "none", "content": ""})
        return Answer(200, content, (("etag", etag),))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        sent = self.rfile.read(int(headers.get("content-length", 0)))
        request = Request(address.path, dict(parse_qsl(address.query)), headers, self.command, sent)
        status, body, extra = self.server.github.respond(request)
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"content-length": str(len(content))} | dict(extra)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PATCH = do_DELETE = do_GET

    def log_message(self, *_):
        pass
