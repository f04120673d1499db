"""The everyday questions."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING, Unpack

if TYPE_CHECKING:
    import polars as pl

    from ..query.charts import Chart, Matches
    from ..query.digest import Digest
    from ..query.explanation import Explanation
    from ..query.overview import BranchOverview, Overview
    from ..query.questions import Filters

from ..query.lookup import CAUSES, VERDICTS, listed
from .handle import Handle

__all__ = ["CAUSES", "VERDICTS", "Asking", "listed"]


class Asking(Handle):
    def regressions(self, **filters: Unpack[Filters]) -> pl.DataFrame:
        """The slowdowns of main that need action."""
        from ..query.questions import regressions

        return regressions(self.db, **filters)

    def incidents(self, **filters: Unpack[Filters]) -> pl.DataFrame:
        """The incidents that those slowdowns belong to."""
        from ..query.questions import incidents

        return incidents(self.db, **filters)

    def explain(self, incident: int) -> Explanation:
        """An incident with its evidence, its suspects and the next step."""
        from ..query.explanation import explain

        return explain(self.db, incident)

    def digest(self, since: date, *, project: str | None = None) -> Digest:
        """What is new, fixed, still open and faster, from that day on."""
        from ..query.digest import digest

        return digest(self.db, since, project)

    def noise(
        self, *, project: str | None = None, runner: str | None = None, limit: int | None = None
    ) -> pl.DataFrame:
        """Each series' noise, noisiest first."""
        return self._noise_ranking(project, runner, limit).drop("short_id")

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
        from ..query.questions import trend

        return trend(self.db, test, project=project, runner=runner, metric=metric, branch=branch)

    # The command line draws these. Their shapes follow its needs, so they are no part of the API.

    def _regressions_overview(self, filters: Filters) -> Overview | BranchOverview:
        from ..query.overview import overview

        return overview(self.db, filters)

    def _noise_ranking(
        self, project: str | None, runner: str | None, limit: int | None = None
    ) -> pl.DataFrame:
        from ..query.questions import noise

        return noise(self.db, project=project, runner=runner, limit=limit)

    def _charts(
        self,
        test: str,
        project: str | None,
        runner: str | None,
        metric: str | None,
        branch: str | None,
    ) -> list[Chart] | Matches:
        from ..query.charts import charts

        return charts(self.db, test, project, runner, metric, branch)
