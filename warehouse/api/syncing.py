"""The scheduled job, and telling people."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchhouse.ingest.progress import Progress

if TYPE_CHECKING:
    from ..notify.job import NotifyReport
    from ..sync.job import SyncReport

from .handle import Handle


class Syncing(Handle):
    def sync(
        self,
        repository: str | None = None,
        *,
        reread: bool = False,
        notify: bool = True,
        progress: Progress | None = None,
    ) -> SyncReport:
        """Fetch what is new from one GitHub repository, or from every configured source."""
        from ..sync.job import sync

        return sync(self._config, repository, reread=reread, notifies=notify, progress=progress)

    def notify(self, *, dry_run: bool = False, progress: Progress | None = None) -> NotifyReport:
        """Deliver new events to each configured target. Failures are listed in `errors`."""
        from ..notify.job import notify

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
        from ..notify.verdict import post_verdict

        post_verdict(self._config, text, pr, project, runner)
