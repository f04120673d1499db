"""Writing a view or a query as files in the staging folder."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from duckdb import DuckDBPyConnection, DuckDBPyRelation
from duckdb.sqltypes import DuckDBPyType

from benchhouse.ingest.progress import Progress
from benchhouse.ingest.values.spreadsheet import FORMULA_START, escape

from ...engine.quoting import identifier, literal
from .. import read_only

PARTITION_COLUMNS = ("project", "runner")
LONGEST_NAME = 255  # of a folder, in bytes
# DuckDB percent-encodes every byte of a value, so 28 Chinese characters overflow a folder's name.
# Such a value is written under a stand-in.
STAND_IN = f"if(length('{{0}}=' || url_encode({{0}})) > {LONGEST_NAME}, sha256({{0}}), {{0}})"


@dataclass(frozen=True)
class Writer:
    """`folder` is the only one that the connection's SQL can touch."""

    connection: DuckDBPyConnection
    folder: Path
    file_format: str
    progress: Progress | None

    def write_query(self, view_or_sql: str, name: str) -> int:
        text = view_or_sql.strip()
        sql = f"from {text}" if re.fullmatch(r"[\w.-]+", text) else text
        with read_only.errors_explained(self.connection):
            return self._copy(read_only.relation(self.connection, sql), name)

    def write_view(self, view: str, partition: bool) -> int:
        source = self.connection.sql(f"from v1.{identifier(view)}")
        if not partition:
            return self._copy(source, f"{view}.{self.file_format}")
        (self.folder / view).mkdir()
        keys = [column for column in self._true_names if column in source.columns]
        stand_ins = ", ".join(f"{STAND_IN.format(key)} as {key}" for key in keys)
        if keys and (rows := self._copy(source.project(f"* replace ({stand_ins})"), view, keys)):
            for folder in sorted((self.folder / view).rglob("*=*"), reverse=True):  # inner first
                column, _, value = folder.name.partition("=")
                if name := self._true_names[column].get(value):
                    folder.rename(folder.with_name(name))
            return rows
        # An empty view has no partitions, but its readers still need a file with its columns.
        return self._copy(source, f"{view}/data_0.{self.file_format}")

    @cached_property
    def _true_names(self) -> dict[str, dict[str, str]]:
        """For each column to partition by, its stand-ins' folders, with only ASCII encoded as in
        Hive. A column with a value that is too long even so stays inside the files."""
        found = {}
        for column in PARTITION_COLUMNS:
            sql = f"select {STAND_IN.format(column)} as key, {column} from store.runners"
            names = {
                key: f"{column}={''.join(quote(c, '') if c.isascii() else c for c in value)}"
                for key, value in self.connection.sql(f"{sql} where key != {column}").fetchall()
            }
            if all(len(name.encode()) <= LONGEST_NAME for name in names.values()):
                found[column] = names
        return found

    def _copy(self, source: DuckDBPyRelation, name: str, partition_by: Sequence[str] = ()) -> int:
        def report() -> None:
            if self.progress:
                percent = max(int(self.connection.query_progress()), 0)
                self.progress(f"Writing {name}", percent, 100)

        def cell(column: str, kind: DuckDBPyType) -> str:
            if self.file_format == "csv" and column not in map(identifier, partition_by):
                return _csv_cell(column, kind)
            # Any sum of integers is a HUGEINT, which Parquet would round to a double.
            return f"{column}::decimal(38, 0)" if kind.id == "hugeint" else column

        rows = read_only.converted(source, cell, escape if self.file_format == "csv" else str)
        options = f", partition_by ({', '.join(partition_by)})" if partition_by else ""
        target = f"{literal(self.folder / name)} (format {self.file_format}{options})"
        copy = f"copy ({rows.sql_query()}) to {target}"
        report()
        [(count,)] = read_only.interruptibly(
            self.connection, lambda: self.connection.execute(copy).fetchall(), report
        )
        return int(count)


def _csv_cell(column: str, kind: DuckDBPyType) -> str:
    if kind.id in read_only.NUMBER_TYPES or kind.id.startswith(("boolean", "date", "time")):
        return column
    text = f"to_json({column})" if kind.id in read_only.NESTED_TYPES else column
    return rf"regexp_replace({text}::varchar, {literal(FORMULA_START)}, '''\0')"
