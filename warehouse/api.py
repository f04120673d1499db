"""The Python API. Each method imports what it needs, as duckdb and polars are slow to load."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from benchhouse.config import load_config
from benchhouse.errors import BenchhouseError
from benchhouse.ingest.hints import Hints
from benchhouse.lookup import several
from benchhouse.progress import Progress

if TYPE_CHECKING:
    import polars as pl

    from benchhouse.gate import Check
    from benchhouse.load import Loaded
    from benchhouse.query import Rows
    from benchhouse.questions import Filters
    from benchhouse.sync import SyncReport

NO_HINTS = Hints()


class Warehouse:
    """One warehouse file. It holds no connection, so each call sees the newest data.

    `db` defaults to $BENCHHOUSE_DB, then the config file's, then benchhouse.duckdb.
    """

    def __init__(self, db: str | Path | None = None, *, config: str | Path | None = None) -> None:
        self._config = load_config(Path(config) if config else None, Path(db) if db else None)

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
        from benchhouse.ingestion import ingest

        return ingest(self._config, paths, hints, strict=strict, progress=progress)

    def sync(
        self,
        repository: str | None = None,
        *,
        reread: bool = False,
        progress: Progress | None = None,
    ) -> SyncReport:
        """Fetch what is new from one GitHub repository, or from every configured source."""
        from benchhouse.sync import sync

        return sync(self._config, repository, reread=reread, progress=progress)

    def rebuild(self, *, progress: Progress | None = None) -> None:
        """Apply the configured settings and analyse everything again."""
        from benchhouse.update import updating

        with updating(self._config, progress=progress, create=False, force=True):
            pass

    # Asking

    def query(self, sql: str) -> pl.DataFrame:
        """The result of read-only SQL."""
        from benchhouse.query import query

        return query(self._config, sql)

    def stream(self, sql: str) -> AbstractContextManager[Rows]:
        """The columns and rows of read-only SQL, for results too large to hold in memory."""
        from benchhouse.query import stream

        return stream(self._config, sql)

    def schema(self, view: str | None = None) -> pl.DataFrame:
        """The views, or one view's columns, with their descriptions."""
        from benchhouse.query import schema

        return schema(self.db, view)

    def regressions(self, **filters: Unpack[Filters]) -> pl.DataFrame:
        """The slowdowns of main that need action."""
        from benchhouse.questions import regressions

        return regressions(self.db, **filters)

    def incidents(self, **filters: Unpack[Filters]) -> pl.DataFrame:
        """The incidents that those slowdowns belong to."""
        from benchhouse.questions import incidents

        return incidents(self.db, **filters)

    def noise(
        self, *, project: str | None = None, runner: str | None = None, limit: int | None = None
    ) -> pl.DataFrame:
        """Each series' noise, noisiest first."""
        from benchhouse.questions import noise

        return noise(self.db, project=project, runner=runner, limit=limit)

    def trend(
        self,
        test: str,
        *,
        project: str | None = None,
        runner: str | None = None,
        metric: str | None = None,
    ) -> pl.DataFrame:
        """The trend lines of the tests that match a substring or a glob."""
        from benchhouse.questions import trend

        return trend(self.db, test, project=project, runner=runner, metric=metric)

    def check(
        self,
        path: str | Path | None = None,
        *,
        pr: int | None = None,
        hints: Hints = NO_HINTS,
        accept: str | Sequence[str] = (),
    ) -> Check:
        """Judge a stored pull request, or a file of results without storing it."""
        from benchhouse.gate import check

        hints, accept = replace(hints, pr=pr or hints.pr), several(accept)
        if path is None:
            if hints.pr is None:
                raise BenchhouseError("nothing to judge: give a file of results, or a pull request")
            return check(
                self._config, pr=hints.pr, project=hints.project, runner=hints.runner, accept=accept
            )
        from benchhouse.ingest.read import read_paths

        inputs = read_paths([path], hints, environ=os.environ, is_stored=False)
        return check(self._config, inputs=inputs, accept=accept)

    # Sharing

    def export(self, view_or_sql: str, out: str | Path, *, progress: Progress | None = None) -> int:
        """Write a view or a query to a .csv or .parquet file, and return its number of rows."""
        from benchhouse.export import export

        return export(self._config, view_or_sql, Path(out), progress)

    def export_all(
        self,
        directory: str | Path,
        file_format: Literal["csv", "parquet"] = "parquet",
        *,
        partition: bool = False,
        progress: Progress | None = None,
    ) -> dict[str, int]:
        """Write every view, and return the number of rows in each."""
        from benchhouse.export import export_all

        return export_all(self._config, Path(directory), file_format, partition, progress)

    def report(self, directory: str | Path) -> Path:
        """Write the static site, and return the path of its first page."""
        from benchhouse.report import write_report

        return write_report(self._config, Path(directory))

    # Triage

    def ack(
        self,
        incident: int,
        *,
        note: str | None = None,
        undo: bool = False,
        progress: Progress | None = None,
    ) -> pl.DataFrame:
        """Take an incident off the open list, and return it."""
        from benchhouse.triage import ack

        return ack(self._config, incident, note=note, undo=undo, progress=progress)

    def mute(
        self,
        pattern: str,
        *,
        project: str | None = None,
        note: str | None = None,
        undo: bool = False,
        progress: Progress | None = None,
    ) -> pl.DataFrame:
        """Keep the matching tests out of alerts and the gate, and return them."""
        from benchhouse.triage import mute

        return mute(self._config, pattern, project=project, note=note, undo=undo, progress=progress)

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
        from benchhouse.triage import alias

        return alias(self._config, old, new, project=project, undo=undo, progress=progress)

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
        from benchhouse.triage import annotate

        return annotate(
            self._config,
            runner=runner,
            commit=commit,
            project=project,
            note=note,
            undo=undo,
            progress=progress,
        )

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
        progress: Progress | None = None,
    ) -> pl.DataFrame:
        """Remove the matching runs from every view, and return them."""
        from benchhouse.triage import forget

        return forget(
            self._config,
            run_ids=several(run_ids),
            source=source,
            commit=commit,
            project=project,
            runner=runner,
            dry_run=dry_run,
            undo=undo,
            progress=progress,
        )
