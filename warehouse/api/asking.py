"""The everyday questions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

if TYPE_CHECKING:
    import polars as pl

    from ..query.questions import Filters

from .handle import Handle


class Asking(Handle):
    def regressions(self, **filters: Unpack[Filters]) -> pl.DataFrame:
        """The slowdowns of main that need action."""
        from ..query.questions import regressions

        return regressions(self.db, **filters)

    def incidents(self, **filters: Unpack[Filters]) -> pl.DataFrame:
        """The incidents that those slowdowns belong to."""
        from ..query.questions import incidents

        return incidents(self.db, **filters)

    def noise(
        self, *, project: str | None = None, runner: str | None = None, limit: int | None = None
    ) -> pl.DataFrame:
        """Each series' noise, noisiest first."""
        from ..query.questions import noise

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
        from ..query.questions import trend

        return trend(self.db, test, project=project, runner=runner, metric=metric)
