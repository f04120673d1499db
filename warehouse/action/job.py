"""One job of a workflow: its inputs, its event, and running benchhouse in it."""

import json
import os
import secrets
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from benchhouse.ingest.github.client import Client

from ..config import Config

ACCEPTING_LABEL = "benchhouse-accept"


class Job:
    def __init__(self) -> None:
        self.repository = os.environ["GITHUB_REPOSITORY"]
        self.event_name = os.environ["GITHUB_EVENT_NAME"]
        self.event: dict[str, Any] = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        self.folder = Path(os.environ["RUNNER_TEMP"], "benchhouse")
        self.folder.mkdir(exist_ok=True)
        self.client = Client(Config().rate_limit_wait_s)
        self.api = f"/repos/{self.repository}"

    def get(self, path: str) -> Any:
        """What GitHub's API has at this path below the repository's."""
        return self.client.get(f"{self.api}/{path}", {"per_page": 100}).json()

    def input(self, name: str) -> str:
        return os.environ.get(f"INPUT_{name.upper()}", "").strip()

    def options(self, *names: str) -> list[str]:
        """The flags for those of these inputs that were given."""
        return [f"--{name}={self.input(name)}" for name in names if self.input(name)]

    def output(self, name: str, value: object) -> None:
        end = secrets.token_hex()
        with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as outputs:
            outputs.write(f"{name}<<{end}\n{value}\n{end}\n")

    def benchhouse(
        self, *arguments: str, environ: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        """No shell is involved, and -P keeps the checkout's own modules off the path."""
        command = [sys.executable, "-P", "-m", "benchhouse", *arguments]
        done = subprocess.run(command, env=environ, capture_output=True, encoding="utf-8")
        log(done.stderr + done.stdout)
        return done

    def is_accepted(self, pr: int) -> bool:
        return any(label["name"] == ACCEPTING_LABEL for label in self.get(f"issues/{pr}/labels"))


def log(text: str) -> None:
    """A test's name must not pass for a command to the runner."""
    resume = secrets.token_hex()
    print(f"::stop-commands::{resume}\n{text.rstrip()}\n::{resume}::", flush=True)


def warn(text: str) -> None:
    print(f"::warning::{' '.join(text.split()).replace('%', '%25')}", flush=True)
