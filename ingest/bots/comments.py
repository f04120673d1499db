"""Turns the comments on one pull request into runs and failed jobs."""

from collections import Counter
from collections.abc import Iterator

from ..batch import DEFAULT_NAME, CiFailure, Result, Run
from ..builder import BadRow, Finding
from ..context.shas import is_same_commit
from ..errors import InputError
from ..hints import NO_PULL_REQUEST
from ..source.decoding import clean
from ..source.document import Document
from ..source.limits import MEGABYTE, PAGE_LIMIT
from .drci import DrCi, is_drci
from .tables import Table, find_tables, has_table


def checked_body(source: str, body: str) -> str:
    if len(body) > PAGE_LIMIT:
        problem = f"a comment is larger than the limit of {PAGE_LIMIT // MEGABYTE} MB"
        raise InputError(source, problem)
    return clean(body)


def comment_findings(
    document: Document, text: str, run: Run, drci: DrCi, first_line: int = 1
) -> Iterator[Finding]:
    """A run like `run` for each table in the text, with its results, and Dr. CI's failed jobs.

    `drci` supplies what a table does not name, and may be from another comment.
    """
    run = run._replace(project=run.project or drci.project, pr=run.pr or drci.pr)
    if drci.failures and is_drci(text):
        project = run.project or document.hints.project or DEFAULT_NAME
        if pr := run.pr or document.hints.pr:
            yield from (CiFailure(project, pr, drci.commit_sha, *job) for job in drci.failures)
        elif not has_table(text):  # a table's run is asked for it if stored
            raise InputError(run.source, NO_PULL_REQUEST)
    for table in find_tables(text, first_line) if has_table(text) else ():
        commits = _commits(table, drci)
        yield run._replace(
            project=run.project or table.project,
            runner=table.runner or run.runner,
            commit_sha=commits.commit_sha,
            base_sha=commits.base_sha,
            committed_at=commits.committed_at,
            is_commit_inferred=table.commit_sha is None,
            same_host=table.same_host,
        )
        results: list[Result] = []
        for line, row in table.rows:
            try:
                results += table.results(line, row)
            except ValueError as error:
                yield BadRow(line, row, str(error))
        yield from _with_cut_names_apart(results)
        name = f"the {table.runner} table" if table.runner else "the table"
        if table.is_short:
            found, expected = len(table.rows), table.shown or table.announced
            problem = f"{name} has {found} of the {expected} rows that its bot announced"
            remedy = "save it again, expanded"
            yield BadRow(table.line, f"{expected - found} missing", f"{problem}; {remedy}")
        elif table.shown and table.announced:
            listed = f"the {table.shown} largest changes of {table.announced} benchmarks"
            document.warnings.append(f"{run.source}: {name} lists {listed}")


def _with_cut_names_apart(results: list[Result]) -> Iterator[Result]:
    """Tests whose names were cut to the same text go by their baseline, as `a[... (main 4.87)`.

    Their rank differs in each comment, so numbering them would put several tests in one series.
    """
    cut = Counter((each.test_id, each.metric) for each in results if each.test_id.endswith("..."))
    for each in results:
        if cut.get((each.test_id, each.metric), 0) > 1:
            each = each._replace(test_id=f"{each.test_id} (main {each.baseline_value or 0:g})")
        yield each


def _commits(table: Table, drci: DrCi) -> DrCi:
    """A table's own commits win, as Dr. CI may have moved on to a later push."""
    commit, base = table.commit_sha, table.base_sha
    if commit is None or base is None:
        return drci
    is_same_base = is_same_commit(drci.base_sha, base)
    return DrCi(
        commit_sha=drci.commit_sha if is_same_commit(drci.commit_sha, commit) else commit,
        base_sha=drci.base_sha if is_same_base else base,
        committed_at=drci.committed_at if is_same_base else None,
    )
