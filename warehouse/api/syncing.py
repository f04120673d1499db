"""The scheduled job."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchhouse.ingest.progress import Progress

if TYPE_CHECKING:
    from ..sync.job import SyncReport

from .handle import Handle


class Syncing(Handle):
    def sync(
        self,
        repository: str | None = None,
        *,
        reread: bool = False,
        progress: Progress | None = None,
    ) -> SyncReport:
        """Fetch what is new from one GitHub repository, or from every configured source."""
        from ..sync.job import sync

        return sync(self._config, repository, reread=reread, progress=progress)
