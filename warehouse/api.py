"""The Python API. Each method imports what it needs, as duckdb and polars are slow to load."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.progress import Progress

from .config import load_config
from .query.lookup import CAUSES, VERDICTS, listed, several

if TYPE_CHECKING:
    import polars as pl

    from .load.batches import Loaded
    from .measure.backfill import Backfill
    from .measure.bisection import Bisection
    from .notify.job import NotifyReport
    from .query.compare import Comparison
    from .query.explanation import Explanation
    from .query.gate import Check
    from .query.questions import Digest, Filters, Histories, Overview
    from .query.read_only import Params, Rows
    from .sync.job import SyncReport

__all__ = ["CAUSES", "VERDICTS", "Warehouse", "listed"]

NO_HINTS = Hints()


class Warehouse:
    """One warehouse file. It holds no connection, so each call sees the newest data.

    `db` defaults to $BENCHHOUSE_DB, then the config file's, then benchhouse.duckdb. A
    configured `store` is fetched now, and before each change. What an update
    does to open incidents and stored rules goes to the logger `benchhouse`.
    """

    def __init__(self, db: str | Path | None = None, *, config: str | Path | None = None) -> None:
        self._config = load_config(Path(config) if config else None, Path(db) if db else None)
        if self._config.store:
            from .store.remote import synced

            with synced(self._config):
                pass

    def __repr__(self) -> str:
        return f"Warehouse({str(self.db)!r})"

    @property
    def db(self) -> Path:
        return self._config.db

    # Loading

    def ingest(
        self,
        *paths: str | Path,
        hints: Hints = NO_HINTS,
        strict: bool = False,
        progress: Progress | None = None,
    ) -> Loaded:
        """Load files and folders. Unreadable ones are listed in `errors`, or raise if `strict`."""
        from .load.files import ingest

        return ingest(self._config, paths, hints, strict=strict, progress=progress)

    def sync(
        self,
        repository: str | None = None,
        *,
        reread: bool = False,
        notify: bool = True,
        progress: Progress | None = None,
    ) -> SyncReport:
        """Fetch what is new from one GitHub repository, or from every configured source."""
        from .sync.job import sync

        return sync(self._config, repository, reread=reread, notifies=notify, progress=progress)

    def rebuild(self, *, progress: Progress | None = None) -> None:
        """Apply the configured settings and analyse everything again."""
        from .store.update import rebuild

        rebuild(self._config, progress)

    # Measuring

    def run(
        self,
        revisions: str,
        *,
        steps: int | None = None,
        repeats: int = 1,
        command: str | None = None,
        hints: Hints = NO_HINTS,
        progress: Progress | None = None,
    ) -> Backfill:
        """Measure a commit or a range of the current repository, and store the runs."""
        from .measure.backfill import backfill
        from .measure.bench import Bench

        with Bench(self._config, command, hints, progress) as bench:
            return backfill(bench, revisions, steps, repeats)

    def bisect(
        self,
        old: int | str,
        new: str | None = None,
        *,
        test: str = "",
        command: str | None = None,
        budget: float | str = "2h",
        hints: Hints = NO_HINTS,
        progress: Progress | None = None,
    ) -> Bisection:
        """Find the commit that caused an incident, or a change in `test` between two revisions."""
        from .measure.bench import Bench
        from .measure.bisection import bisect

        with Bench(self._config, command, hints, progress, budget) as bench:
            return bisect(bench, old, new, test)

    def check(
        self,
        path: str | Path | None = None,
        *,
        pr: int | None = None,
        hints: Hints = NO_HINTS,
        accept: str | Sequence[str] = (),
        against: str | None = None,
        command: str | None = None,
        budget: float | str = "10m",
        progress: Progress | None = None,
    ) -> Check:
        """Judge a stored pull request, files of results, or the working tree `against` a commit."""
        if against is None:
            from .query.submission import check_given

            return check_given(self._config, path, pr or hints.pr, hints, several(accept))
        from .measure.against import check_against
        from .measure.bench import Bench

        with Bench(self._config, command, hints, progress, budget) as bench:
            return check_against(bench, against, pr or hints.pr, several(accept))

    # Asking

    def regressions(self, **filters: Unpack[Filters]) -> pl.DataFrame:
        """The slowdowns of main that need action."""
        from .query.questions import regressions

        return regressions(self.db, filters)

    def incidents(self, **filters: Unpack[Filters]) -> pl.DataFrame:
        """The incidents that those slowdowns belong to."""
        from .query.questions import incidents

        return incidents(self.db, filters)

    def explain(self, incident: int | str) -> Explanation:
        """An incident, or the improvement at a commit, with its evidence and its suspects."""
        from .query.explanation import explain

        return explain(self.db, incident)

    def digest(self, since: date, *, project: str | None = None) -> Digest:
        """What is new, fixed, still open and faster, from that day on."""
        from .query.questions import digest

        return digest(self.db, since, project)

    def noise(
        self, *, project: str | None = None, runner: str | None = None, limit: int | None = None
    ) -> pl.DataFrame:
        """Each series' noise, noisiest first."""
        from .query.questions import noise

        return noise(self.db, project, runner)[:limit]

    def trend(
        self,
        test: str,
        *,
        project: str | None = None,
        runner: str | None = None,
        metric: str | None = None,
        branch: str | None = None,
    ) -> pl.DataFrame:
        """The trend lines of the tests that match a substring or a glob."""
        from .query.questions import trend

        return trend(self.db, test, metric, project=project, runner=runner, branch=branch)

    def compare(
        self,
        before: str | None = None,
        after: str | None = None,
        *,
        pr: int | None = None,
        project: str | None = None,
        runner: str | None = None,
        at: str | None = None,
    ) -> Comparison:
        """What changed between two tags, branches, shas, dates or runners, or in a pull request."""
        from .query.compare import compare, compare_pull_request
        from .store.connecting import reading

        with reading(self.db) as connection:
            if before and after and pr is None:
                return compare(connection, before, after, project=project, runner=runner, at=at)
            if pr is not None and not (before or after or at):
                return compare_pull_request(connection, pr, project=project, runner=runner)
        raise BenchhouseError("name two things to compare, or else a pull request alone")

    def query(self, sql: str, params: Params = None) -> pl.DataFrame:
        """The result of read-only SQL. `params` fill `?` from a list, or `$name` from a dict."""
        from .query.read_only import query

        return query(self._config, sql, params)

    def stream(self, sql: str, params: Params = None) -> AbstractContextManager[Rows]:
        """The columns and rows of read-only SQL, for results too large to hold in memory."""
        from .query.read_only import stream

        return stream(self._config, sql, params)

    def schema(self, view: str | None = None) -> pl.DataFrame:
        """The views, or one view's columns, with their descriptions."""
        from .query.read_only import schema

        return schema(self.db, view)

    # Sharing

    def export(self, view_or_sql: str, out: str | Path, *, progress: Progress | None = None) -> int:
        """Write a view or a query to a .csv or .parquet file, and return its number of rows."""
        from .query.export import export

        return export(self._config, view_or_sql, out, progress)

    def export_all(
        self,
        directory: str | Path,
        file_format: Literal["csv", "parquet"] = "parquet",
        *,
        partition: bool = False,
        progress: Progress | None = None,
    ) -> dict[str, int]:
        """Write every view and a backup, and return the number of rows in each view."""
        from .query.export import export_all

        return export_all(self._config, directory, file_format, partition, progress)

    def report(self, directory: str | Path, *, project: str | None = None) -> Path:
        """Write the static site, of one project or all, and return the path of its first page."""
        from .query.lookup import require_runner
        from .report import write_report
        from .store.connecting import reading

        with reading(self.db, memory_limit=self._config.memory_limit) as connection:
            require_runner(connection, project, None)
            return write_report(connection, Path(directory), project)

    def notify(self, *, dry_run: bool = False, progress: Progress | None = None) -> NotifyReport:
        """Deliver new events to each configured target. Failures are listed in `errors`."""
        from .notify.job import notify

        return notify(self._config, dry_run=dry_run, progress=progress)

    def comment(
        self,
        text: str,
        *,
        pr: int | None = None,
        project: str | None = None,
        runner: str | None = None,
    ) -> None:
        """Post Markdown on a pull request, in place of what was last posted for this runner."""
        from .notify.github import post_verdict

        post_verdict(self._config, text, pr, project, runner)

    # Deciding

    def ack(
        self,
        incident: int,
        *,
        note: str | None = None,
        owner: str | None = None,
        link: str | None = None,
        cause: str | None = None,
        undo: bool = False,
        progress: Progress | None = None,
    ) -> pl.DataFrame:
        """Take an incident off the open list, and return it. `cause` overrides the guess."""
        from .triage.decisions import ack

        details = {"note": note, "owner": owner, "link": link, "cause": cause}
        return ack(self._config, progress, incident, details, undo)

    def mute(
        self,
        pattern: str,
        *,
        project: str | None = None,
        metric: str | None = None,
        note: str | None = None,
        undo: bool = False,
        progress: Progress | None = None,
    ) -> pl.DataFrame:
        """Keep the matching tests out of alerts and the gate, and return them."""
        from .triage.decisions import mute

        return mute(self._config, progress, pattern, project, metric, note, undo)

    def alias(
        self,
        old: str,
        new: str,
        *,
        project: str | None = None,
        undo: bool = False,
        progress: Progress | None = None,
    ) -> pl.DataFrame:
        """Join a renamed test's history, and return the alias."""
        from .triage.decisions import alias

        return alias(self._config, progress, old, new, project, undo)

    def annotate(
        self,
        *,
        runner: str,
        commit: str,
        project: str | None = None,
        note: str | None = None,
        undo: bool = False,
        progress: Progress | None = None,
    ) -> pl.DataFrame:
        """Record a known change of hardware or dependencies, and return the annotation."""
        from .triage.decisions import annotate

        return annotate(self._config, progress, runner, commit, project, note, undo)

    def forget(
        self,
        *,
        run_ids: str | Sequence[str] = (),
        source: str | None = None,
        commit: str | None = None,
        project: str | None = None,
        runner: str | None = None,
        dry_run: bool = False,
        undo: bool = False,
        erase: bool = False,
        progress: Progress | None = None,
    ) -> pl.DataFrame:
        """Remove and return the matching runs: from every view or, with `erase`, from the file."""
        from .triage.forgetting import Selection, forget

        selection = Selection(several(run_ids), source, commit, project, runner)
        return forget(self._config, progress, selection, dry_run, undo, erase)

    # The command line draws these. Their shapes follow its needs, so they are no part of the API.

    def _overview(self, **filters: Unpack[Filters]) -> Overview:
        from .query.questions import overview

        return overview(self.db, filters)

    def _histories(self, **options: Any) -> Histories:
        from .query.questions import histories

        return histories(self.db, **options)
