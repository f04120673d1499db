"""Judging a change before it lands, and comparing any two."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.hints import Hints

from ..config.detection import named_metrics
from ..query.lookup import several

if TYPE_CHECKING:
    from ..query.compare import Comparison
    from ..query.gate import Check

from .handle import NO_HINTS, Handle


class Gating(Handle):
    def check(
        self,
        path: str | Path | None = None,
        *,
        pr: int | None = None,
        hints: Hints = NO_HINTS,
        accept: str | Sequence[str] = (),
    ) -> Check:
        """Judge a stored pull request, or a file or folder of results without storing it."""
        from benchhouse.ingest.read import read_paths

        from ..query.gate import check
        from ..query.submission import submit_files, submit_pull_request
        from ..store.connecting import exists, require
        from ..store.update import analysed

        pr = pr or hints.pr
        if path is None:
            if pr is None:
                raise BenchhouseError("nothing to judge: give a file of results, or a pull request")
            require(self.db)
            submit = partial(submit_pull_request, pr=pr, project=hints.project, runner=hints.runner)
        else:
            extra_metrics = hints.extra_metrics + named_metrics(self._config.detection)
            of_head = replace(hints, pr=pr, baseline=None, git=None, extra_metrics=extra_metrics)
            of_base = replace(of_head, pr=None, commit=None, base=None, time=None, branch=None)
            baselines = [hints.baseline] if hints.baseline else []
            submit = partial(
                submit_files,
                inputs=read_paths([path], of_head, environ=os.environ, is_stored=False),
                baselines=read_paths(baselines, of_base, is_stored=False),
                branch=hints.branch,
            )
        with analysed(self._config) as connection:
            outcome = check(connection, submit, several(accept))
        if not (exists(self.db) or hints.baseline or outcome.results["judged_by"].count()):
            raise BenchhouseError(
                f"nothing to judge against: there is no warehouse at {self.db}; give --baseline,"
                " or let --against measure one"
            )
        return outcome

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
        from ..query.compare import compare, compare_pull_request
        from ..store.connecting import reading

        with reading(self.db) as connection:
            if before and after and pr is None:
                return compare(connection, before, after, project=project, runner=runner, at=at)
            if pr is not None and not (before or after or at):
                return compare_pull_request(connection, pr, project=project, runner=runner)
        raise BenchhouseError("name two things to compare, or else a pull request alone")
