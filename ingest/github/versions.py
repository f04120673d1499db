"""Reading the versions of a pull request's comments that successive syncs have seen."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter

from ..batch import DEFAULT_NAME, Batch, Reject, Run
from ..bots.comments import checked_body, comment_findings
from ..bots.drci import DrCi, drci_report, is_drci
from ..builder import build_batch
from ..errors import InputError
from ..screening import screen
from ..source.document import Document
from .items import Comment


def read_threads(comments: Iterable[Comment]) -> Iterator[tuple[Comment, Callable[[], Batch]]]:
    """Each version as it is to be stored, with a function that reads it."""
    in_order = sorted(comments, key=attrgetter("pr", "updated_at"))
    for _, thread in groupby(in_order, attrgetter("pr")):
        for comment, drci in _paired(list(thread)):
            yield comment, partial(_read, comment, drci)


def _paired(thread: list[Comment]) -> Iterator[tuple[Comment, DrCi | None]]:
    """Each version, with the version of Dr. CI's comment that names its commits.

    Both are edited in place at their own pace, and Dr. CI moves on to newer commits while a table
    stays. So a pairing is made once: with the version nearest in time, preferring one whose commit
    no earlier version of that table measured.
    """
    reports = {
        version.body_digest: (version.updated_at, report)
        for version in thread
        if (report := drci_report(version.body)) and report.commit_sha
    }
    latest = {version.comment_id: version for version in thread}
    measured: dict[int, set[str | None]] = defaultdict(set)
    for version in thread:
        digest, commits = version.drci_digest, measured[version.comment_id]
        is_current_table = latest[version.comment_id] is version and not is_drci(version.body)
        if digest is None and is_current_table and reports:
            *_, digest = min(
                (report.commit_sha in commits, abs(written_at - version.updated_at), candidate)
                for candidate, (written_at, report) in reports.items()
            )
        partner = reports[digest][1] if digest and digest in reports else None
        commits.add(partner.commit_sha if partner else None)
        yield version._replace(drci_digest=digest), partner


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


def read_comment(body: str, *, run: Run, drci: DrCi | None) -> Batch:
    """Each table as a run like `run`. `drci` supplies the commits that a table does not name."""
    document = Document.from_text(run.source, checked_body(run.source, body))
    drci = drci_report(body) or drci or DrCi()
    findings = comment_findings(document, document.text(), run, drci)
    (batch,) = screen(document, [build_batch(findings, run.source, document.hints)])
    return batch


def _read(comment: Comment, drci: DrCi | None = None) -> Batch:
    run = Run(comment.url, comment.project, DEFAULT_NAME, pr=comment.pr, run_at=comment.updated_at)
    try:
        return read_comment(comment.body, run=run, drci=drci)
    except Exception as error:  # no comment may block every later sync, even by a reader's bug
        reason = error.problem if isinstance(error, InputError) else f"unreadable: {error!r}"
        return Batch(rejects=[Reject(comment.url, None, comment.body, reason).shortened()])
