"""Loading files, and analysing them again."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchhouse.ingest.hints import Hints
from benchhouse.ingest.progress import Progress

if TYPE_CHECKING:
    from ..load.batches import Loaded

from .handle import NO_HINTS, Handle


class Loading(Handle):
    def ingest(
        self,
        *paths: str | Path,
        hints: Hints = NO_HINTS,
        strict: bool = False,
        progress: Progress | None = None,
    ) -> Loaded:
        """Load files and folders. Unreadable ones are listed in `errors`, or raise if `strict`."""
        from ..load.files import ingest

        return ingest(self._config, paths, hints, strict=strict, progress=progress)

    def _overview(self) -> dict[str, Any]:
        """What the `ingest` command says it found: the open incidents, and the longest history."""
        from ..engine.frames import fetch
        from ..engine.sqlfiles import sql_text
        from ..store.connecting import reading

        with reading(self.db) as connection:
            return fetch(connection, sql_text("queries/findings")).row(0, named=True)

    def rebuild(self, *, progress: Progress | None = None) -> None:
        """Apply the configured settings and analyse everything again."""
        from ..store.update import updating

        with updating(self._config, progress=progress, create=False, force=True):
            pass
