"""Running the user's commands in checkouts, and reading what they write."""

import os
import platform
import re
import shlex
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchhouse.ingest.batch import Batch
from benchhouse.ingest.errors import BenchhouseError, InputError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.progress import Progress
from benchhouse.ingest.read import read_paths
from benchhouse.ingest.stacks import read_stacks

from ..config import Config
from ..config.schema import Run, seconds
from ..store import connecting
from .checkouts import Repository

TAIL_LINES = 12

Measured = list[Batch]  # what one run of the command gave


class CommandError(BenchhouseError):
    """The user's command failed in one checkout."""

    def __init__(self, problem: str, output: str = "") -> None:
        super().__init__(problem)
        for line in output.rstrip().splitlines()[-TAIL_LINES:]:
            self.add_note(line)


class Bench:
    """A commit is named by its sha, and the working tree by None."""

    def __init__(
        self,
        settings: Run,
        hints: Hints,
        project: str | None,
        scratch: Path,
        progress: Progress | None,
        budget_s: float,
    ) -> None:
        self.repository = Repository()
        self.settings = settings
        self.project = project or self.repository.name()
        # A runner is a machine, so what is measured here joins no CI runner's trend by accident.
        self.runner = hints.runner or platform.node() or "local"
        self.pr = hints.pr
        self.report = progress or (lambda *_: None)
        self.runs = 0
        self._hints = replace(hints, project=None, runner=None, pr=None)
        self._scratch = scratch
        self._checkouts: dict[str | None, Path] = {}
        self._numbers = count(1)
        self._deadline = time.monotonic() + budget_s

    def has_time(self) -> bool:
        return time.monotonic() < self._deadline

    def measure(self, sha: str | None, tests: pl.DataFrame | None = None) -> Measured:
        """One run: of only these rows of a check, if `select` says how."""
        return self.read(self.record(sha, tests), sha, datetime.now(UTC))

    def record(self, sha: str | None, tests: pl.DataFrame | None = None) -> Path:
        """Run the command, and return the file or folder that it wrote."""
        self.runs += 1
        return self._output_of("command", self.settings.command + self._selection(tests), sha)

    def read(self, out: Path, sha: str | None, run_at: datetime) -> Measured:
        """The results, as a run of that commit here, whatever the tool made of its checkout."""
        try:
            batches = list(chain.from_iterable(read_paths([out], self._hints, is_stored=False)))
        except InputError as error:
            raise CommandError(f"what the command wrote at {_name(sha)} {error.problem}") from None
        facts = {
            "project": self.project, "runner": self.runner, "commit_sha": sha, "run_at": run_at,
            "source": f"run of {_name(sha)} at {run_at.isoformat()}", "same_host": True,
            "pr": None, "branch": None, "is_dirty": False, "is_off_main": False,
        }  # fmt: skip
        for batch in batches:
            batch.runs = {key: run._replace(**facts) for key, run in batch.runs.items()}  # type: ignore[arg-type]
        if not any(batch.results.height for batch in batches):
            raise CommandError(f"the command wrote no results at {_name(sha)}")
        return batches

    def profile(self, sha: str, tests: pl.DataFrame) -> pl.DataFrame:
        out = self._output_of("profile", f"{self.settings.profile}{self._selection(tests)}", sha)
        return read_stacks(out, f"the profile of {_name(sha)}")

    def release(self, sha: str) -> None:
        """Remove a checkout that is no longer needed, as builds can be large."""
        if folder := self._checkouts.pop(sha, None):
            shutil.rmtree(folder.parent, ignore_errors=True)

    def _selection(self, tests: pl.DataFrame | None) -> str:
        if tests is None or not self.settings.select:
            return ""
        names = sorted(set(tests["test_name"]))
        fields = {
            "ids": shlex.join(sorted(set(tests["test_id"]))),
            "names": shlex.quote(" or ".join(names)),
            "regex": shlex.quote(
                "|".join(re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", name) for name in names)
            ),
        }
        return " " + re.sub(
            r"\{(ids|names|regex)\}", lambda found: fields[found[1]], self.settings.select
        )

    def _output_of(self, role: str, command: str, sha: str | None) -> Path:
        out = self._scratch / f"out-{next(self._numbers)}"
        output = self._execute(role, command, sha, self._checkout(sha), out)
        if not out.exists() or (out.is_file() and not out.stat().st_size):
            raise CommandError(
                f"the {role} wrote nothing to $BENCHHOUSE_OUT at {_name(sha)}", output
            )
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
        log = self._scratch / "log"
        with log.open("wb") as file:
            process = subprocess.Popen(
                command, shell=True, cwd=folder, env=environ, start_new_session=True,
                stdin=subprocess.DEVNULL, stdout=file, stderr=file,
            )  # fmt: skip
        try:
            status = process.wait(seconds(self.settings.timeout))
            problem = f"exited with status {status}" if status else None
        except subprocess.TimeoutExpired:
            problem = f"was stopped after its timeout of {self.settings.timeout}"
        finally:
            with suppress(ProcessLookupError):  # its children too, which would disturb the next run
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        with log.open("rb") as file:
            file.seek(max(log.stat().st_size - 4000, 0))
            output = file.read().decode(errors="replace")
        if problem:
            raise CommandError(f"the {role} {problem} at {_name(sha)}", output)
        return output


def _name(sha: str | None) -> str:
    return sha[:7] if sha else "the working tree"


@contextmanager
def opened(
    config: Config,
    command: str | None,
    hints: Hints,
    progress: Progress | None,
    budget: float | str | None = None,
) -> Iterator[Bench]:
    """A bench, whose checkouts are removed afterwards. `command` overrides the config's."""
    settings = config.run
    if command:  # the file's `select` and `profile` suit only its own command
        stated = settings or Run(command)
        settings = Run(command, setup=stated.setup, timeout=stated.timeout)
    elif not settings:
        raise BenchhouseError(
            "say how to run the benchmarks: pass --command, or put `command` under [run] in"
            " benchhouse.toml. It must write its results to $BENCHHOUSE_OUT"
        )
    try:
        budget_s = seconds(budget) if budget else float("inf")
    except ValueError as error:
        raise BenchhouseError(f"--budget: {error}") from None
    with ExitStack() as closing:
        if threading.current_thread() is threading.main_thread():  # CI cancels a job with SIGTERM
            closing.callback(
                signal.signal,
                signal.SIGTERM,
                signal.signal(signal.SIGTERM, signal.default_int_handler),
            )
        scratch = closing.enter_context(
            TemporaryDirectory(prefix="benchhouse-", ignore_cleanup_errors=True)
        )
        project = hints.project or _only_project(config)
        yield Bench(settings, config.completing(hints), project, Path(scratch), progress, budget_s)


def _only_project(config: Config) -> str | None:
    if not connecting.exists(config.db):
        return None
    with connecting.reading(config.db) as connection:
        projects: Sequence[tuple[str]] = connection.sql(
            "select distinct project from store.runners"
        ).fetchall()
    return projects[0][0] if len(projects) == 1 else None
