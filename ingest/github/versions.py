"""Reading the versions of a pull request's comments that successive syncs have seen."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter

from ..batch import Batch, Reject
from ..bots.comments import read_comment
from ..bots.drci import DrCi, drci_report
from ..bots.pairing import pair
from ..errors import InputError
from .items import Comment


def read_threads(comments: Iterable[Comment]) -> Iterator[tuple[Comment, Callable[[], Batch]]]:
    """Each version as it is to be stored, with a function that reads it. Give the oldest first."""
    by_pull = attrgetter("pr")
    for _, thread in groupby(sorted(comments, key=by_pull), by_pull):
        for comment, digest, drci in pair(list(thread)):
            yield comment._replace(drci_digest=digest), partial(_read, comment, drci)


def says_otherwise(earlier: Comment, later: Comment) -> bool:
    """Whether an edit changed any value or commit."""
    facts = _facts(later)
    # If nothing can be read today, there is no telling what a fixed reader will find.
    return not any(facts) or facts != _facts(earlier)


def _facts(comment: Comment) -> tuple[object, ...]:
    batch = _read(comment)
    return (
        drci_report(comment.body),
        [run.runner for run in batch.runs.values()],
        set(batch.results.drop("line").rows()),
        {reject.text for reject in batch.rejects},
    )


def _read(comment: Comment, drci: DrCi | None = None) -> Batch:
    try:
        return read_comment(
            comment.body,
            source=comment.url,
            project=comment.project,
            pr=comment.pr,
            updated_at=comment.updated_at,
            drci=drci,
        )
    except Exception as error:  # no comment may block every later sync, even by a reader's bug
        reason = error.problem if isinstance(error, InputError) else f"unreadable: {error!r}"
        return Batch(rejects=[Reject(comment.url, None, comment.body, reason).shortened()])
