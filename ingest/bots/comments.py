"""Turns the comments on one pull request into runs and failed jobs."""

from datetime import datetime

from ..batch import DEFAULT_NAME, Batch
from ..builder import BatchBuilder
from ..context.shas import is_same_commit
from ..errors import InputError
from ..screening import screen
from ..source.decoding import clean
from ..source.limits import MEGABYTE, PAGE_LIMIT
from .drci import DrCi, is_drci, read_drci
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
    body = checked_body(source, body)
    builder = BatchBuilder(source)
    add_tables(builder, body, project=project, pr=pr, drci=drci, run_at=updated_at)
    (batch,) = screen(source, [builder.build()])
    batch.runs = {
        key: run._replace(runner=run.runner or DEFAULT_NAME) for key, run in batch.runs.items()
    }
    if is_drci(body) and (own := read_drci(body)):
        batch.ci_failures = own.ci_failures(project, pr)
    return batch


def checked_body(source: str, body: str) -> str:
    if len(body) > PAGE_LIMIT:
        raise InputError(
            source, f"a comment is larger than the limit of {PAGE_LIMIT // MEGABYTE} MB"
        )
    return clean(body)


def add_tables(
    builder: BatchBuilder,
    text: str,
    *,
    project: str | None,
    pr: int | None,
    drci: DrCi | None,
    run_at: datetime | None = None,
    first_line: int = 1,
) -> None:
    """Adds a run for each table in the text."""
    if not has_table(text):
        return
    for table in find_tables(text, first_line):
        preamble = table.preamble
        commits = _commits(table, drci or DrCi())
        run = builder.add_run(
            project=project or preamble.project,
            runner=preamble.runner,
            pr=pr,
            commit_sha=commits.commit_sha,
            base_sha=commits.base_sha,
            committed_at=commits.committed_at,
            run_at=run_at,
            is_commit_inferred=preamble.commit_sha is None,
            same_host=preamble.same_host,
        )
        _add_rows(builder, table, run)
        _report_missing_rows(builder, table)


def _commits(table: Table, drci: DrCi) -> DrCi:
    """A table's own commits win, as Dr. CI may have moved on to a later push."""
    commit, base = table.preamble.commit_sha, table.preamble.base_sha
    if commit is None or base is None:
        return drci
    is_same_base = is_same_commit(drci.base_sha, base)
    return DrCi(
        commit_sha=drci.commit_sha if is_same_commit(drci.commit_sha, commit) else commit,
        base_sha=drci.base_sha if is_same_base else base,
        committed_at=drci.committed_at if is_same_base else None,
    )


def _add_rows(builder: BatchBuilder, table: Table, run: int) -> None:
    if (columns := table.columns) is None or not table.rows:
        return
    rows = [(line, table.cells(text, columns.count)) for line, text in table.rows]
    try:
        results = columns.results(rows, run)
    except ValueError:  # reading row by row is slower, but loses only the bad ones
        results = []
        for row, (line, text) in zip(rows, table.rows, strict=True):
            try:
                results += columns.results([row], run)
            except ValueError as error:
                builder.reject(line, text, str(error))
    for result in results:
        builder.add(result)


def _report_missing_rows(builder: BatchBuilder, table: Table) -> None:
    runner, announced = table.preamble.runner, table.preamble.announced
    name = f"the {runner} table" if runner else "the table"
    if table.is_short:
        expected = table.shown or announced or 0
        builder.reject(
            table.preamble.line,
            f"{expected - len(table.rows)} missing",
            f"{name} has {len(table.rows)} of the {expected} rows that its bot announced; "
            "save it again, expanded",
        )
    elif table.shown and announced:
        builder.warn(f"{name} lists the {table.shown} largest changes of {announced} benchmarks")
