"""Turns the comments on one pull request into runs and failed jobs."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from ..batch import DEFAULT_NAME, Batch, Result, Run
from ..builder import BadRow, BatchBuilder, Finding
from ..context.shas import is_same_commit
from ..errors import InputError
from ..screening import screen
from ..source.decoding import clean
from ..source.document import Document
from ..source.limits import MEGABYTE, PAGE_LIMIT
from .drci import DrCi, drci_report
from .tables import Table, find_tables, has_table


def read_comment(
    body: str,
    *,
    source: str,
    project: str,
    pr: int,
    updated_at: datetime | None = None,
    drci: DrCi | None = None,
) -> Batch:
    """One comment, ready to be stored. `drci` supplies the commits that a table does not name."""
    document, builder = Document.from_text(source, checked_body(source, body)), BatchBuilder(source)
    run = Run(source, project, DEFAULT_NAME, pr=pr, run_at=updated_at)
    for found in table_findings(document, document.text(), run, drci or DrCi()):
        builder.add(found)
    (batch,) = screen(document, [builder.build()])
    if own := drci_report(body):
        batch.ci_failures = own.ci_failures(project, pr)
    return batch


def checked_body(source: str, body: str) -> str:
    if len(body) > PAGE_LIMIT:
        problem = f"a comment is larger than the limit of {PAGE_LIMIT // MEGABYTE} MB"
        raise InputError(source, problem)
    return clean(body)


def table_findings(
    document: Document, text: str, run: Run, drci: DrCi, first_line: int = 1
) -> Iterator[Finding]:
    """A run like `run` for each table in the text, with its results."""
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
