"""Recording what people decide."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from benchhouse.ingest.progress import Progress

from ..query.lookup import several

if TYPE_CHECKING:
    import polars as pl


from .handle import Handle


class Triage(Handle):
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
        from ..triage.decisions import ack

        details = {"note": note, "owner": owner, "link": link, "cause": cause}
        return ack(self._config, incident, details, undo=undo, progress=progress)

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
        from ..triage.decisions import mute

        return mute(
            self._config,
            pattern,
            project=project,
            metric=metric,
            note=note,
            undo=undo,
            progress=progress,
        )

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
        from ..triage.decisions import alias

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
        from ..triage.decisions import annotate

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
        from ..triage.decisions import forget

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
