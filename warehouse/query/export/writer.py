"""Writing a view or a query as files in the staging folder."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection, DuckDBPyRelation
from duckdb.sqltypes import DuckDBPyType

from benchhouse.ingest.progress import Progress
from benchhouse.ingest.values.spreadsheet import FORMULA_START, escape

from ...engine.quoting import identifier, literal
from .. import read_only
from .partitions import Partitioning

_VIEW_NAME = re.compile(r"[\w.-]+")


@dataclass(frozen=True)
class Writer:
    """`folder` is the only one that the connection's SQL can touch."""

    connection: DuckDBPyConnection
    folder: Path
    file_format: str
    progress: Progress | None

    def write_query(self, view_or_sql: str, name: str) -> int:
        text = view_or_sql.strip()
        sql = f"from {text}" if _VIEW_NAME.fullmatch(text) else text
        with read_only.errors_explained(self.connection):
            return self._copy(read_only.relation(self.connection, sql), name)

    def write_view(self, view: str, partition: bool) -> int:
        published = f"v1.{identifier(view)}"
        source = self.connection.sql(f"from {published}")
        if not partition:
            return self._copy(source, f"{view}.{self.file_format}")
        (self.folder / view).mkdir()
        partitioning = Partitioning(self.connection, published)
        if partitioning.keys:
            keys = ", ".join(f"{sql} as {column}" for column, sql in partitioning.keys.items())
            if rows := self._copy(source.project(f"* replace ({keys})"), view, partitioning.keys):
                partitioning.name_folders(self.folder / view)
                return rows
        # An empty view has no partitions, but its readers still need a file with its columns.
        return self._copy(source, f"{view}/data_0.{self.file_format}")

    def _copy(self, source: DuckDBPyRelation, name: str, partition_by: Collection[str] = ()) -> int:
        def report() -> None:
            if self.progress:
                percent = max(int(self.connection.query_progress()), 0)
                self.progress(f"Writing {name}", percent, 100)

        rows = _as_written(source, self.file_format, partition_by)
        partitioning = f", partition_by ({', '.join(partition_by)})" if partition_by else ""
        copy = (
            f"copy ({rows.sql_query()}) to {literal(self.folder / name)}"
            f" (format {self.file_format}{partitioning})"
        )
        report()
        [(count,)] = read_only.interruptibly(
            self.connection, lambda sql: self.connection.execute(sql).fetchall(), copy, report
        )
        return int(count)


def _as_written(
    source: DuckDBPyRelation, file_format: str, partition_by: Collection[str]
) -> DuckDBPyRelation:
    columns = read_only.positional_columns(source)
    if file_format == "parquet":
        return read_only.projected(source, [_parquet_value(*column) for column in columns])
    cells = [
        column if name in partition_by else _csv_cell(column, kind)
        for name, (column, kind) in zip(source.columns, columns, strict=True)
    ]
    return read_only.projected(source, cells, [escape(name) for name in source.columns])


def _csv_cell(column: str, kind: DuckDBPyType) -> str:
    if kind.id in read_only.NUMBER_TYPES or kind.id.startswith(("boolean", "date", "time")):
        return column
    text = f"to_json({column})" if kind.id in read_only.NESTED_TYPES else column
    return rf"regexp_replace({text}::varchar, {literal(FORMULA_START)}, '''\0')"


def _parquet_value(column: str, kind: DuckDBPyType) -> str:
    # Any sum of integers is a HUGEINT, which Parquet would round to a double.
    return f"{column}::decimal(38, 0)" if kind.id == "hugeint" else column
