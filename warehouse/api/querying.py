"""People's own SQL, and exports."""

from __future__ import annotations

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from benchhouse.ingest.progress import Progress

if TYPE_CHECKING:
    import polars as pl

    from ..query.read_only import Params, Rows

from .handle import Handle


class Querying(Handle):
    def query(self, sql: str, params: Params = None) -> pl.DataFrame:
        """The result of read-only SQL. `params` fill `?` from a list, or `$name` from a dict."""
        from ..query.read_only import query

        return query(self._config, sql, params)

    def stream(self, sql: str, params: Params = None) -> AbstractContextManager[Rows]:
        """The columns and rows of read-only SQL, for results too large to hold in memory."""
        from ..query.read_only import stream

        return stream(self._config, sql, params)

    def schema(self, view: str | None = None) -> pl.DataFrame:
        """The views, or one view's columns, with their descriptions."""
        from ..query.read_only import schema

        return schema(self.db, view)

    def export(self, view_or_sql: str, out: str | Path, *, progress: Progress | None = None) -> int:
        """Write a view or a query to a .csv or .parquet file, and return its number of rows."""
        from ..query.export import export

        return export(self._config, view_or_sql, out, progress)

    def export_all(
        self,
        directory: str | Path,
        file_format: Literal["csv", "parquet"] = "parquet",
        *,
        partition: bool = False,
        progress: Progress | None = None,
    ) -> dict[str, int]:
        """Write every view and a backup, and return the number of rows in each view."""
        from ..query.export import export_all

        return export_all(self._config, directory, file_format, partition, progress)
