"""Workflow runs and their artifacts, on the local server."""

import io
import json
import zipfile

from tests.warehouse.sync.server import Answer, refusal

OWN = {"id": 1, "full_name": "acme/lib"}
FORK = {"id": 2, "full_name": "stranger/lib"}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def results(seconds, commit=None):
    """pytest-benchmark's JSON for test_parse."""
    stats = {"mean": seconds, "stddev": seconds / 100, "rounds": 50, "ops": 1 / seconds}
    return json.dumps(
        {
            "machine_info": {"node": "runnervm1"},
            "commit_info": {"id": commit, "time": "2020-01-01T00:00:00+00:00"} if commit else {},
            "benchmarks": [{"name": "test_parse", "fullname": "test_parse", "stats": stats}],
            "datetime": "2024-06-01T00:00:00+00:00",
            "version": "5.1.0",
        }
    )


class Actions:
    """As on GitHub, a download is redirected to a server of another origin."""

    def __init__(self, github, storage):
        self._github, self._storage = github, storage
        self.artifacts = []
        github.routes["/actions/artifacts"] = self._listing("/actions/artifacts", lambda _: True)

    def run(self, commit, *, event="push", branch="main", head=OWN, pulls=(), status="completed"):
        key = len(self._github.routes)
        path, now = f"/actions/runs/{key}", self._github.now()
        self._github.routes[path] = {
            "id": key,
            "event": event,
            "status": status,
            "created_at": now,
            "head_branch": branch,
            "head_sha": commit,
            "head_commit": {"id": commit, "message": "Tidy up\n\nIt was untidy.", "timestamp": now},
            "repository": OWN,
            "head_repository": head,
            "pull_requests": list(pulls),
        }
        self._github.routes[f"{path}/artifacts"] = self._listing(
            f"{path}/artifacts", lambda artifact: artifact["workflow_run"]["id"] == key
        )
        return self._github.routes[path]

    def upload(self, run, name, files):
        key, content = len(self.artifacts) + 1, zipped(files) if type(files) is dict else files
        artifact = {
            "id": key,
            "name": name,
            "size_in_bytes": len(content),
            "expired": False,
            "created_at": self._github.now(),
            "workflow_run": {"id": run["id"]},
        }
        self.artifacts.append(artifact)
        self._storage.routes[f"/blobs/{key}"] = content
        moved = refusal(302, location=f"{self._storage.url}/repos/acme/lib/blobs/{key}")
        self._github.routes[f"/actions/artifacts/{key}/zip"] = lambda request: (
            Answer(410, {"message": "Artifact has expired"}) if artifact["expired"] else moved
        )
        return artifact

    def _listing(self, path, is_listed):
        return lambda request: self._github.page(
            list(filter(is_listed, reversed(self.artifacts))), path, request.query, "artifacts"
        )
