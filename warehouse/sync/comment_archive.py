"""The stored versions of bots' comments, and reading them into runs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Batch
from benchhouse.ingest.github.items import Comment
from benchhouse.ingest.github.versions import read_thread, says_otherwise

from ..engine.frames import fetch, insert, registered
from ..engine.sqlfiles import sql_text

PULLS_PER_READ = 500  # bounds the text in memory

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
        if comment.comment_id not in latest or says_otherwise(latest[comment.comment_id], comment)
    ]


def add(connection: DuckDBPyConnection, project: str, comments: list[Comment]) -> Iterator[Batch]:
    """Store new versions. Yield what they say, and what they add to tables stored earlier."""
    threads = _threads(connection, project, {comment.pr for comment in comments})
    stored = set(chain(*threads.values()))
    for comment in comments:
        threads[comment.pr].append(comment)
    changed = [
        (comment, read)
        for thread in threads.values()
        for comment, read in read_thread(thread)
        if comment not in stored
    ]
    _save(connection, [comment for comment, _ in changed])
    return (read() for _, read in changed)


def read_again(connection: DuckDBPyConnection, project: str) -> Iterator[Batch]:
    """Remove what was read from the project's comments, and yield what they say today."""
    index = fetch(connection, "select pr, url from store.comments where project = ?", [project])
    with registered(connection, "reread", index):
        connection.execute(sql_text("queries/drop_comment_runs"))
    return (
        read()
        for pulls in index.select("pr").unique().sort("pr").iter_slices(PULLS_PER_READ)
        for thread in _threads(connection, project, pulls["pr"]).values()
        for _, read in read_thread(thread)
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
