"""The stored versions of bots' comments, and reading them into runs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Batch, Reject
from benchhouse.ingest.bots.comments import read_comment
from benchhouse.ingest.bots.drci import DrCi, is_drci, read_drci
from benchhouse.ingest.errors import InputError
from benchhouse.ingest.github.items import Comment

from ..engine.frames import fetch, insert, registered
from ..engine.sqlfiles import sql_text

PULLS_PER_READ = 500  # bounds the text in memory
REJECT_LENGTH = 1000  # the whole text is in store.comments

Threads = dict[int, list[Comment]]  # by pull request, oldest first


def unseen(connection: DuckDBPyConnection, project: str, comments: list[Comment]) -> list[Comment]:
    """The versions that are not stored, leaving out edits that changed no figures."""
    stored = connection.execute(
        "select comment_id, body_digest from store.comments where project = ?", [project]
    ).fetchall()
    candidates = {(comment.comment_id, comment.body_digest): comment for comment in comments}
    for key in stored:
        candidates.pop(key, None)
    edited = {comment_id for comment_id, _ in stored}
    threads = _threads(
        connection, project, {each.pr for each in candidates.values() if each.comment_id in edited}
    )
    latest = {comment.comment_id: comment for comment in chain(*threads.values())}
    return [
        comment
        for comment in candidates.values()
        if comment.comment_id not in latest or _differs(latest[comment.comment_id], comment)
    ]


def add(connection: DuckDBPyConnection, project: str, comments: list[Comment]) -> Iterator[Batch]:
    """Store new versions. Yield what they say, and what they add to tables stored earlier."""
    threads = _threads(connection, project, {comment.pr for comment in comments})
    stored = set(chain(*threads.values()))
    for comment in comments:
        threads[comment.pr].append(comment)
    changed = [
        (comment, context)
        for thread in threads.values()
        for comment, context in _with_context(thread)
        if comment not in stored
    ]
    _save(connection, [comment for comment, _ in changed])
    return (_read(comment, context) for comment, context in changed)


def read_again(connection: DuckDBPyConnection, project: str) -> Iterator[Batch]:
    """Remove what was read from the project's comments, and yield what they say today."""
    index = fetch(connection, "select pr, url from store.comments where project = ?", [project])
    with registered(connection, "reread", index):
        connection.execute(sql_text("queries/drop_comment_runs"))
    return (
        _read(comment, context)
        for pulls in index.select("pr").unique().sort("pr").iter_slices(PULLS_PER_READ)
        for thread in _threads(connection, project, pulls["pr"]).values()
        for comment, context in _with_context(thread)
    )


def _with_context(thread: list[Comment]) -> Iterator[tuple[Comment, DrCi | None]]:
    """Pair each table with the version of Dr. CI's comment that names its commits.

    Both are edited in place at their own pace, and Dr. CI moves on to newer commits while a table
    stays. So a pairing is made once: with the version nearest in time, preferring one whose commit
    no earlier version of that table measured.
    """
    thread = sorted(thread, key=lambda comment: comment.updated_at)
    reports = {
        comment.body_digest: (comment.updated_at, report)
        for comment in thread
        if (report := _drci_report(comment)) and report.commit_sha
    }
    latest = {comment.comment_id: comment for comment in thread}
    measured: dict[int, set[str | None]] = defaultdict(set)
    for comment in thread:
        digest, commits = comment.drci_digest, measured[comment.comment_id]
        is_current_table = latest[comment.comment_id] is comment and not is_drci(comment.body)
        if digest is None and is_current_table and reports:
            *_, digest = min(
                (report.commit_sha in commits, abs(written_at - comment.updated_at), candidate)
                for candidate, (written_at, report) in reports.items()
            )
        context = reports[digest][1] if digest and digest in reports else None
        commits.add(context.commit_sha if context else None)
        yield comment._replace(drci_digest=digest), context


def _drci_report(comment: Comment) -> DrCi | None:
    try:
        return read_drci(comment.body) if is_drci(comment.body) else None
    except Exception:  # `_read` meets the same failure, and records it
        return None


def _read(comment: Comment, context: DrCi | None = None) -> Batch:
    try:
        return read_comment(
            comment.body,
            source=comment.url,
            project=comment.project,
            pr=comment.pr,
            updated_at=comment.updated_at,
            drci=context,
        )
    except Exception as error:  # no comment may block every later sync, even by a reader's bug
        reason = error.problem if isinstance(error, InputError) else f"unreadable: {error!r}"
        return Batch(rejects=[Reject(comment.url, None, comment.body[:REJECT_LENGTH], reason)])


def _differs(earlier: Comment, later: Comment) -> bool:
    facts = _facts(later)
    # If nothing can be read today, there is no telling what a fixed reader will find.
    return not any(facts) or facts != _facts(earlier)


def _facts(comment: Comment) -> tuple[object, ...]:
    batch = _read(comment)
    return (
        _drci_report(comment),
        [run.runner for run in batch.runs.values()],
        set(batch.results.drop("line").rows()),
        {reject.text for reject in batch.rejects},
    )


def _threads(connection: DuckDBPyConnection, project: str, pulls: Iterable[int]) -> Threads:
    threads: Threads = defaultdict(list)
    if numbers := list(pulls):
        rows = connection.execute(
            "from store.comments where project = ? and pr in (select unnest(?))"
            " order by updated_at, rowid",
            [project, numbers],
        ).fetchall()
        for comment in map(Comment._make, rows):
            threads[comment.pr].append(comment)
    return threads


def _save(connection: DuckDBPyConnection, comments: list[Comment]) -> None:
    if not comments:
        return
    schema = fetch(connection, "from store.comments limit 0").schema
    frame = pl.DataFrame(comments, schema=schema, orient="row")
    with registered(connection, "saved", frame):
        connection.execute(
            "delete from store.comments where (project, comment_id, body_digest) in"
            " (select project, comment_id, body_digest from saved)"
        )
    insert(connection, "store.comments", frame)
