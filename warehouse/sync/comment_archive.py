"""The stored versions of bots' comments, and reading them into runs."""

from collections.abc import Iterable, Iterator

from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Batch
from benchhouse.ingest.github.items import Comment
from benchhouse.ingest.github.versions import read_threads, says_otherwise
from benchhouse.ingest.progress import Progress

from ..config import Config
from ..engine.frames import fetch, registered
from ..engine.sqlfiles import sql_text
from ..store.connecting import stored
from ..store.rows import put

PULLS_PER_READ = 500  # bounds the text in memory

_VERSIONS = """
from store.comments where project = ? and pr in (select unnest(?::integer[]))
order by updated_at, rowid
"""


def unseen(config: Config, project: str, comments: list[Comment]) -> list[Comment]:
    """The versions that are not stored, leaving out edits that changed no values."""
    rows = stored(config, _VERSIONS, project, [each.pr for each in comments]) if comments else []
    known = list(map(Comment._make, rows))
    latest = {comment.comment_id: comment for comment in known}
    return [
        comment
        for comment in _other_than(known, comments)
        if comment.comment_id not in latest or says_otherwise(latest[comment.comment_id], comment)
    ]


def add(
    connection: DuckDBPyConnection, project: str, comments: list[Comment], progress: Progress
) -> Iterator[list[Batch]]:
    """Store new versions. Yield what they say, and what they add to tables stored earlier."""
    known = _versions(connection, project, (comment.pr for comment in comments))
    changed = dict(read_threads(known + _other_than(known, comments)))
    for comment in known:
        changed.pop(comment, None)
    put(connection, "store.comments", list(changed), "project, comment_id, body_digest")
    for done, read in enumerate(changed.values(), 1):
        progress("Reading comments", done, len(changed))
        yield [read()]


def read_again(connection: DuckDBPyConnection, project: str) -> Iterator[list[Batch]]:
    """Remove what was read from the project's comments, and yield what they say today."""
    index = fetch(connection, "select pr, url from store.comments where project = ?", [project])
    with registered(connection, "reread", index):
        connection.execute(sql_text("sync/drop_comment_runs"))
    for pulls in index.select("pr").unique().sort("pr").iter_slices(PULLS_PER_READ):
        for _, read in read_threads(_versions(connection, project, pulls["pr"])):
            yield [read()]


def _versions(connection: DuckDBPyConnection, project: str, pulls: Iterable[int]) -> list[Comment]:
    return list(map(Comment._make, connection.execute(_VERSIONS, [project, [*pulls]]).fetchall()))


def _other_than(known: list[Comment], comments: list[Comment]) -> list[Comment]:
    versions = {(comment.comment_id, comment.body_digest): comment for comment in comments}
    for comment in known:
        versions.pop((comment.comment_id, comment.body_digest), None)
    return list(versions.values())
