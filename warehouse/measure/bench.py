"""Running the user's commands in checkouts, and reading what they write."""

import math
import os
import platform
import re
import shlex
import shutil
import signal
import subprocess
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import polars as pl

from benchhouse.ingest.batch import Batch
from benchhouse.ingest.errors import BenchhouseError, InputError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.progress import Progress
from benchhouse.ingest.read import read_paths
from benchhouse.ingest.stacks import read_stacks

from ..config import Config
from ..config.schema import Run, seconds
from ..store.connecting import stored
from .checkouts import Repository

TAIL_LINES = 12
TAIL_BYTES = 4000

Measured = list[Batch]  # what one run of the command gave


class CommandError(BenchhouseError):
    """The user's command failed in one checkout."""

    def __init__(self, problem: str, output: str = "") -> None:
        super().__init__(problem)
        for line in output.rstrip().splitlines()[-TAIL_LINES:]:
            self.add_note(line)


class Bench(ExitStack[None]):
    """Checkouts, which are removed at the end of a `with`. None names the working tree."""

    def __init__(
        self,
        config: Config,
        command: str | None,
        hints: Hints,
        progress: Progress | None,
        budget: float | str | None = None,
    ) -> None:
        super().__init__()
        self.config, self.settings = config, _settings(config.run, command)
        try:
            self._deadline = time.monotonic() + (seconds(budget) if budget else math.inf)
        except ValueError as error:
            raise BenchhouseError(f"--budget: {error}") from None
        self.repository = Repository()
        known = [name for (name,) in stored(config, "select distinct project from v1.runs")]
        self.project = hints.project or (known[0] if len(known) == 1 else self.repository.name())
        # A runner is a machine, so what is measured here joins no CI runner's trend by accident.
        self.runner = hints.runner or platform.node() or "local"
        self.report = progress or (lambda *_: None)
        self.runs = 0
        self._hints = replace(config.completing(hints), project=None, runner=None, pr=None)
        self._checkouts: dict[str | None, Path] = {}
        self._numbers = count(1)
        if threading.current_thread() is threading.main_thread():  # CI cancels a job with SIGTERM
            handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
            self.callback(signal.signal, signal.SIGTERM, handler)
        scratch = TemporaryDirectory(prefix="benchhouse-", ignore_cleanup_errors=True)
        self._scratch = Path(self.enter_context(scratch))

    def has_time(self) -> bool:
        return time.monotonic() < self._deadline

    def measure(self, sha: str | None, tests: pl.DataFrame | None = None) -> Measured:
        """One run: of only these rows of a check, if `select` says how."""
        return self.read(self.record(sha, tests), sha, datetime.now(UTC))

    def record(self, sha: str | None, tests: pl.DataFrame | None = None) -> Path:
        """Run the command, and return the file or folder that it wrote."""
        self.runs += 1
        return self._output_of("command", sha, tests)

    def read(self, out: Path, sha: str | None, run_at: datetime) -> Measured:
        """The results, as a run of that commit here, whatever the tool made of its checkout."""
        try:
            batches = list(chain.from_iterable(read_paths([out], self._hints, is_stored=False)))
        except InputError as error:
            raise CommandError(f"what the command wrote at {_name(sha)} {error.problem}") from None
        if not any(batch.results.height for batch in batches):
            raise CommandError(f"the command wrote no results at {_name(sha)}")
        return relabelled(
            batches, project=self.project, runner=self.runner, commit_sha=sha, run_at=run_at,
            source=f"run of {_name(sha)} at {run_at.isoformat()}", same_host=True,
            pr=None, branch=None, is_dirty=False, is_off_main=False,
        )  # fmt: skip

    def profile(self, sha: str, tests: pl.DataFrame) -> pl.DataFrame:
        return read_stacks(self._output_of("profile", sha, tests), f"the profile of {_name(sha)}")

    def release(self, sha: str) -> None:
        """Remove a checkout that is no longer needed, as builds can be large."""
        if folder := self._checkouts.pop(sha, None):
            shutil.rmtree(folder.parent, ignore_errors=True)

    def _output_of(self, role: str, sha: str | None, tests: pl.DataFrame | None) -> Path:
        """What the `command` or the `profile` wrote."""
        command, out = getattr(self.settings, role), self._scratch / f"out-{next(self._numbers)}"
        if tests is not None and self.settings.select:
            command += f" {_selection(self.settings.select, tests)}"
        output = self._execute(role, command, sha, self._checkout(sha), out)
        if not out.exists() or (out.is_file() and not out.stat().st_size):
            problem = f"the {role} wrote nothing to $BENCHHOUSE_OUT at {_name(sha)}"
            raise CommandError(problem, output)
        return out

    def _checkout(self, sha: str | None) -> Path:
        if sha not in self._checkouts:
            # Paths of one length, as even that can change a program's speed.
            folder = self._scratch / f"{next(self._numbers):06}" / self.repository.root.name
            folder.parent.mkdir()
            self.repository.check_out(sha, folder)
            if self.settings.setup:
                self._execute("setup", self.settings.setup, sha, folder, folder.parent / "out")
            self._checkouts[sha] = folder
        return self._checkouts[sha]

    def _execute(self, role: str, command: str, sha: str | None, folder: Path, out: Path) -> str:
        environ = {name: text for name, text in os.environ.items() if not name.startswith("GIT_")}
        environ |= {"BENCHHOUSE_OUT": str(out), "BENCHHOUSE_SOURCE": str(self.repository.root)}
        with TemporaryFile(dir=self._scratch) as log:
            process = subprocess.Popen(
                command, shell=True, cwd=folder, env=environ, start_new_session=True,
                stdin=subprocess.DEVNULL, stdout=log, stderr=log,
            )  # fmt: skip
            try:
                status = process.wait(seconds(self.settings.timeout))
                problem = f"exited with status {status}" if status else None
            except subprocess.TimeoutExpired:
                problem = f"was stopped after its timeout of {self.settings.timeout}"
            finally:
                with suppress(ProcessLookupError):  # its children would disturb the next run
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()
            log.seek(max(log.seek(0, os.SEEK_END) - TAIL_BYTES, 0))
            output = log.read().decode(errors="replace")
        if problem:
            raise CommandError(f"the {role} {problem} at {_name(sha)}", output)
        return output


def _name(sha: str | None) -> str:
    return sha[:7] if sha else "the working tree"


def relabelled(run: Measured, **facts: Any) -> Measured:
    return [
        replace(batch, runs={key: each._replace(**facts) for key, each in batch.runs.items()})
        for batch in run
    ]


def _settings(stated: Run | None, command: str | None) -> Run:
    if command:  # the file's `select` and `profile` suit only its own command
        return Run(command, stated.setup, timeout=stated.timeout) if stated else Run(command)
    if not stated:
        raise BenchhouseError(
            "say how to run the benchmarks: pass --command, or put `command` under [run] in"
            " benchhouse.toml. It must write its results to $BENCHHOUSE_OUT"
        )
    return stated


def _selection(template: str, tests: pl.DataFrame) -> str:
    names = sorted(set(tests["test_name"]))
    # Not re.escape, whose backslashes before spaces and hyphens other languages refuse.
    escaped = (re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", name) for name in names)
    fields = {
        "ids": shlex.join(sorted(set(tests["test_id"]))),
        "names": shlex.quote(" or ".join(names)),
        "regex": shlex.quote("|".join(escaped)),
    }
    return re.sub(r"\{(ids|names|regex)\}", lambda found: fields[found[1]], template)
