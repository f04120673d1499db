"""The static site."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    pass

from .handle import Handle


class Reporting(Handle):
    def report(self, directory: str | Path) -> Path:
        """Write the static site, and return the path of its first page."""
        from ..report import write_report

        return write_report(self._config, Path(directory))
