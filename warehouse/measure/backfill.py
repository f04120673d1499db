"""`run`: measuring past commits into the warehouse."""

import random
import shutil
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from benchhouse.ingest.context.git import read_repository
from benchhouse.ingest.errors import BenchhouseError

from ..config import Config
from ..load.batches import load
from ..store import connecting
from ..store.remote import repeated
from ..store.update import updating
from .bench import Bench, CommandError

# If so many commits fail before any works, the command is at fault.
MOST_FIRST_FAILURES = 3


@dataclass
class Backfill:
    project: str
    runner: str
    commits: int  # that were asked for
    known_commits: int = 0  # those that were measured already
    runs: int = 0  # that were added
    failures: list[CommandError] = field(default_factory=list)


def backfill(
    config: Config, bench: Bench, revisions: str, steps: int | None, repeats: int
) -> Backfill:
    commits = _chosen(bench, revisions, steps)
    # Storing takes longer than many a run, so results wait here. A killed process leaves them too.
    waiting = config.db.with_name(f"{config.db.name}.measured") / quote(
        f"{bench.project} {bench.runner}", ""
    )
    counts = _stored_counts(config, bench) + Counter(path.stem for path in waiting.glob("*"))
    wanted = [sha for sha in commits if counts[sha] < repeats]
    # In order, a host that slows down would look like a step in the history.
    random.shuffle(wanted)
    done = Backfill(bench.project, bench.runner, len(commits), len(commits) - len(wanted))
    started = time.monotonic()
    try:
        for number, sha in enumerate(wanted):
            minutes = (time.monotonic() - started) / max(number, 1) * (len(wanted) - number) / 60
            left = f", about {minutes:.0f} min left" if minutes >= 0.5 else ""
            bench.report(f"Measuring {sha[:7]}{left}", number, len(wanted))
            try:
                for _ in range(repeats - counts[sha]):
                    out, now = bench.record(sha), datetime.now(UTC)
                    bench.read(out, sha, now)
                    waiting.mkdir(parents=True, exist_ok=True)
                    partial = shutil.move(out, waiting.with_name("partial"))
                    Path(partial).replace(waiting / f"{sha}.{now:%Y%m%dT%H%M%S%f}")
            except CommandError as error:
                done.failures.append(error)
                is_hopeless = (
                    len(done.failures) > number >= min(MOST_FIRST_FAILURES, len(wanted)) - 1
                )
                if is_hopeless and not done.known_commits:
                    raise
            finally:
                bench.release(sha)
    finally:
        done.runs = _store(config, bench, waiting)
    return done


def _chosen(bench: Bench, revisions: str, steps: int | None) -> list[str]:
    repository = bench.repository
    old, dots, new = revisions.partition("..")
    if not dots:
        return [repository.commit(revisions)]
    commits = repository.between(repository.commit(old or "HEAD"), repository.commit(new or "HEAD"))
    if not commits:
        raise BenchhouseError(f"there are no commits in {revisions}; the older one comes first")
    if not steps or steps >= len(commits):
        return commits
    return [
        commits[-1 - round(step * (len(commits) - 1) / max(steps - 1, 1))] for step in range(steps)
    ]


def _stored_counts(config: Config, bench: Bench) -> Counter[str]:
    if not connecting.exists(config.db):
        return Counter()
    with connecting.reading(config.db) as connection:
        sql = "select commit_sha from v1.runs where project = ? and runner = ? and pr is null"
        return Counter(
            sha for (sha,) in connection.execute(sql, [bench.project, bench.runner]).fetchall()
        )


@repeated
def _store(config: Config, bench: Bench, waiting: Path) -> int:
    files = sorted(waiting.glob("*"))
    if not files:
        return 0
    runs = [
        bench.read(file, file.stem, datetime.strptime(f"{file.suffix}Z", ".%Y%m%dT%H%M%S%f%z"))
        for file in files
    ]
    with updating(config, progress=bench.report) as update:
        added = load(
            update.connection, [*runs, [read_repository(bench.repository.root, bench.project)]]
        ).runs
    shutil.rmtree(waiting)
    if not any(waiting.parent.iterdir()):
        waiting.parent.rmdir()
    return added
