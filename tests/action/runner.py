"""The action's steps, run as a runner would, against a bare repository and the local server."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

import yaml

from tests.support import ROOT
from tests.warehouse.sync.server import REPOSITORY, TOKEN

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


class Job(NamedTuple):
    status: int
    log: str
    outputs: dict
    summary: str


class Runner:
    def __init__(self, github):
        self._server = Path("server").absolute()
        self.remote = self._server / REPOSITORY
        self.cache = None
        subprocess.run(["git", "init", "-q", "--bare", self.remote], check=True)
        github.routes |= {"/releases": [], "/issues/7/labels": []}

    def keep_cache(self):
        """Let jobs share this process's copy of the store, which spares each an analysis."""
        self.cache = Path(os.environ["XDG_CACHE_HOME"], "benchhouse")
        self.cache.mkdir(exist_ok=True)

    def job(self, event_name, commit, event=(), step="run", known=(), **inputs):
        """`known` has the outputs of earlier steps."""
        [step] = [each for each in ACTION["runs"]["steps"] if each.get("id") == step]
        temp = Path(mkdtemp(dir=self._server))
        (temp / "benchhouse").mkdir()
        (temp / "benchhouse/venv").symlink_to(sys.prefix)
        if self.cache:
            (temp / "benchhouse/benchhouse").symlink_to(self.cache)
        files = {f"GITHUB_{name}": temp / name for name in ("EVENT_PATH", "OUTPUT", "STEP_SUMMARY")}
        for file in files.values():
            file.touch()
        payload = {"repository": {"default_branch": "main"}, **dict(event)}
        files["GITHUB_EVENT_PATH"].write_text(json.dumps(payload))
        given = {name: each.get("default", "") for name, each in ACTION["inputs"].items()}
        values = {f"inputs.{name}": value for name, value in (given | inputs).items()}
        values |= {"inputs.token": TOKEN, "steps.site.outputs.base_url": "", **dict(known)}
        branch = payload["repository"]["default_branch"]
        environment = {
            **os.environ,
            **files,
            **{name: values[text.strip("${ }")] for name, text in step["env"].items()},
            "RUNNER_TEMP": temp,
            "GITHUB_EVENT_NAME": event_name,
            "GITHUB_SERVER_URL": self._server.as_uri(),
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_SHA": commit,
            "GITHUB_REF": "refs/pull/7/merge"
            if "pull_request" in payload
            else f"refs/heads/{branch}",
        }
        if queued := payload.get("merge_group"):
            environment["GITHUB_REF"] = queued["head_ref"]
        process = subprocess.run(
            ["bash", "-c", step["run"]], env=environment, capture_output=True, text=True
        )
        written = re.findall(r"(\w+)<<(\w+)\n(.*?)\n\2", files["GITHUB_OUTPUT"].read_text(), re.S)
        return Job(
            process.returncode,
            process.stdout + process.stderr,
            {name: value for name, _, value in written},
            files["GITHUB_STEP_SUMMARY"].read_text(),
        )


def pull_request(head, base, repository=REPOSITORY):
    head = {"sha": head, "ref": "topic", "repo": {"full_name": repository}}
    return {"pull_request": {"number": 7, "head": head, "base": {"sha": base, "ref": "main"}}}
