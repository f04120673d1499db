"""`run`: measuring past commits into the warehouse."""

import random
import shutil
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from benchhouse.ingest.context.clone import require_history
from benchhouse.ingest.context.git import read_repository
from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.progress import Progress

from ..config import NO_HINTS, Config
from ..load.batches import Loaded, describe, load
from ..store import connecting
from ..store.update import Update, transact
from .bench import Bench, CommandError
from .checkouts import Repository

# If so many commits fail before any works, the command is at fault.
MOST_FIRST_FAILURES = 3
SUFFIX = ".%Y%m%dT%H%M%S%f"  # of a waiting run, which is named after its commit


@dataclass
class Backfill:
    project: str
    runner: str
    commits: int  # that were asked for
    known_commits: int = 0  # those that were measured already
    runs: int = 0  # that were added
    failures: list[CommandError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # such as which runs are off main
    _standing: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)


def run(
    config: Config,
    revisions: str,
    *,
    steps: int | None = None,
    repeats: int = 1,
    command: str | None = None,
    hints: Hints = NO_HINTS,
    progress: Progress | None = None,
) -> Backfill:
    """Measure a commit or a range of the current repository, and store the runs."""
    with Bench(config, command, hints, progress) as bench:
        return _backfill(bench, revisions, steps, repeats)


def _backfill(bench: Bench, revisions: str, steps: int | None, repeats: int) -> Backfill:
    require_history(bench.repository.root)  # storing needs it, and measuring takes long
    commits = _chosen(bench.repository, revisions, steps)
    # Storing takes longer than many a run, so results wait here. A killed process leaves them too.
    waiting = Path(f"{bench.config.db}.measured", quote(f"{bench.project} {bench.runner}", ""))
    sql = "select commit_sha from v1.runs where project = ? and runner = ? and pr is null"
    counts = Counter(
        sha for (sha,) in connecting.stored(bench.config, sql, bench.project, bench.runner)
    )
    counts.update(path.stem for path in waiting.glob("*"))
    wanted = [sha for sha in commits if counts[sha] < repeats]
    random.shuffle(wanted)  # in order, a host that slows down would look like a step in the history
    done = Backfill(bench.project, bench.runner, len(commits), len(commits) - len(wanted))
    started = time.monotonic()
    try:
        for number, sha in enumerate(wanted):
            minutes = (time.monotonic() - started) / max(number, 1) * (len(wanted) - number) / 60
            left = f", about {minutes:.0f} min left" if minutes >= 0.5 else ""
            bench.report(f"Measuring {sha[:7]}{left}", number, len(wanted))
            try:
                for _ in range(repeats - counts[sha]):
                    _measure_into(waiting, bench, sha)
            except CommandError as error:
                done.failures.append(error)
                has_any_worked = done.known_commits or len(done.failures) <= number
                if not has_any_worked and number + 1 >= min(MOST_FIRST_FAILURES, len(wanted)):
                    raise
            bench.release(sha)
    finally:
        _store(bench, waiting, done)
    return done


def _measure_into(waiting: Path, bench: Bench, sha: str) -> None:
    out, now = bench.record(sha), datetime.now(UTC)
    bench.read(out, sha, now)  # so that only what can be stored is kept
    waiting.mkdir(parents=True, exist_ok=True)
    Path(shutil.move(out, waiting.with_name("partial"))).replace(waiting / f"{sha}{now:{SUFFIX}}")


def _chosen(repository: Repository, revisions: str, steps: int | None) -> list[str]:
    old, dots, new = revisions.partition("..")
    if not dots:
        return [repository.commit(revisions)]
    if new.startswith("."):
        raise BenchhouseError(f"{revisions} has three dots; give a range as {old}.{new}")
    commits = repository.between(repository.commit(old or "HEAD"), repository.commit(new or "HEAD"))
    if not commits:
        raise BenchhouseError(f"there are no commits in {revisions}; the older one comes first")
    if not steps or steps >= len(commits):
        return commits
    stride = (len(commits) - 1) / max(steps - 1, 1)
    return [commits[-1 - round(step * stride)] for step in range(steps)]


def _store(bench: Bench, waiting: Path, done: Backfill) -> None:
    runs = [
        bench.read(file, file.stem, datetime.strptime(file.suffix, SUFFIX).replace(tzinfo=UTC))
        for file in sorted(waiting.glob("*"))
    ]
    if not (runs or connecting.exists(bench.config.db)):
        return
    history = [read_repository(bench.repository.root, bench.project)]  # it may have new tags

    def store(update: Update) -> Loaded:
        loaded = load(update.connection, [*runs, history])
        update.is_discarded = not loaded.changed
        update.afterwards = lambda connection: describe(connection, loaded, bench.project)
        return loaded

    loaded = transact(bench.config, store, bench.report)
    done.runs, done.notes, done._standing = loaded.runs, loaded.notes, loaded._standing
    shutil.rmtree(waiting, ignore_errors=True)
    with suppress(OSError):  # another runner's results may wait there too
        waiting.parent.rmdir()
