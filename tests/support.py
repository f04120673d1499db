"""Helpers for the tests: running the command line, and writing input for it."""

import csv
import hashlib
import json
import math
import os
import random
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner

from benchhouse.cli import main

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "data"
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "benchhouse"]
FIRST_RUN_AT = datetime(2024, 1, 1, tzinfo=UTC)


class Outcome(NamedTuple):
    status: int
    stdout: str
    stderr: str

    def json(self):
        assert self.status == 0, self.stderr
        return json.loads(self.stdout)


def run(*args, stdin=None, env=None):
    """Run the command line in this process."""
    result = CliRunner().invoke(
        main, list(map(str, args)), input=stdin, env=env, catch_exceptions=False
    )
    return Outcome(result.exit_code, result.stdout, result.stderr)


def run_ok(*args, **options):
    """Like `run`, for a command that must succeed."""
    outcome = run(*args, **options)
    assert outcome.status == 0, outcome.stderr
    return outcome


def run_process(*args, stdin="", env=None, cwd=None):
    """Run the command line as a process of its own."""
    process = subprocess.run(
        [*COMMAND, *map(str, args)],
        input=stdin,
        env=os.environ | (env or {}),
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    return Outcome(process.returncode, process.stdout, process.stderr)


def query(db, sql):
    """The rows of a query, as dicts of JSON values."""
    return run("query", "--db", db, "--format", "json", sql).json()


def sha(index):
    """The commit that `write_history` gives the run at `index`."""
    return hashlib.sha1(f"commit {index}".encode()).hexdigest()


def write_history(path, series, *, project="acme/lib", runner="CPU", noise=0.01, seed=0, start=0):
    """Write {test: [ops, ...]} as a long CSV of daily runs of main, and return its path.

    Each value gets seeded relative `noise`, and None leaves the test out of that run. The first
    run is of commit `sha(start)`.
    """
    generator = random.Random(f"{seed} {runner} {start}")
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["project", "runner", "commit_sha", "run_at", "test_id", "ops"])
        for test_id, values in series.items():
            for index, value in enumerate(values, start):
                if value is not None:
                    run_at = (FIRST_RUN_AT + timedelta(days=index)).isoformat()
                    ops = value * math.exp(generator.gauss(0, noise))
                    writer.writerow([project, runner, sha(index), run_at, test_id, ops])
    return Path(path)
