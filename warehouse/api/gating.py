"""Judging a change before it lands."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.hints import Hints

from ..query.lookup import several

if TYPE_CHECKING:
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
        """Judge a stored pull request, or a file of results without storing it."""
        from ..query.gate import check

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
