"""Writing views and queries to CSV and Parquet.

Files are written whole in a hidden folder beside their destination and then renamed into place,
so a failure leaves the previous export as it was.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyConnection, DuckDBPyRelation
from duckdb.sqltypes import DuckDBPyType

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress
from benchhouse.ingest.values.spreadsheet import FORMULA_START, escape

from ..config import Config
from ..engine.quoting import identifier, literal
from ..store.connecting import confine, reading
from . import read_only

FILE_FORMATS = ("csv", "parquet")
PARTITION_COLUMNS = ("project", "runner")
# Lists the files that `export_all` wrote, which are the only ones it replaces or removes.
MANIFEST = ".benchhouse-export.json"

_VIEW_NAME = re.compile(r"[\w.-]+")


def export(config: Config, view_or_sql: str, out: Path, progress: Progress | None = None) -> int:
    """Write one file, and return its number of rows."""
    file_format = out.suffix.lower().removeprefix(".")
    if file_format not in FILE_FORMATS:
        raise BenchhouseError(f"cannot tell what to write to {out}; end it in .csv or .parquet")
    target = out.resolve()
    _refuse_unreplaceable(target, config.db)
    with _staging(config, target.parent, file_format, progress) as stage:
        rows = stage.write_query(view_or_sql, out.name)
        (stage.folder / out.name).replace(target)
    return rows


def export_all(
    config: Config,
    directory: Path,
    file_format: str = "parquet",
    partition: bool = False,
    progress: Progress | None = None,
) -> dict[str, int]:
    """Write every view as VIEW.ext, or partitioned under VIEW/, and count its rows."""
    if file_format not in FILE_FORMATS:
        raise BenchhouseError(f"cannot export as {file_format}; choose csv or parquet")
    if directory.exists() and not directory.is_dir():
        raise BenchhouseError(f"{directory} is a file; name a folder for the views")
    with _staging(config, directory, file_format, progress) as stage:
        views = read_only.view_names(stage.connection)
        rows = {view: stage.write_view(view, partition) for view in views}
        _publish(stage.folder, directory, file_format, config.db)
    return rows


@dataclass(frozen=True)
class _Stage:
    """Writes files into a private folder, which is the only one that its SQL can touch."""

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
        source = self.connection.sql(f"from v1.{identifier(view)}")
        if not partition:
            return self._copy(source, f"{view}.{self.file_format}")
        (self.folder / view).mkdir()
        keys = [column for column in PARTITION_COLUMNS if column in source.columns]
        if keys and (rows := self._copy(source, view, keys)):
            return rows
        # An empty view has no partitions, but its readers still need a file with its columns.
        return self._copy(source, f"{view}/data_0.{self.file_format}")

    def _copy(self, source: DuckDBPyRelation, name: str, partition_by: Sequence[str] = ()) -> int:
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


@contextmanager
def _staging(
    config: Config, directory: Path, file_format: str, progress: Progress | None
) -> Iterator[_Stage]:
    created = [folder for folder in (directory, *directory.parents) if not folder.exists()]
    with reading(config.db, memory_limit=config.memory_limit) as connection:
        # DuckDB tracks a query's progress only for its own bar.
        connection.execute("set enable_progress_bar = true; set enable_progress_bar_print = false")
        try:
            directory.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=".benchhouse-", dir=directory.resolve()) as folder:
                confine(connection, Path(folder))
                yield _Stage(connection, Path(folder), file_format, progress)
        except BaseException:
            _remove_if_empty(created)
            raise


def _as_written(
    source: DuckDBPyRelation, file_format: str, partition_by: Sequence[str]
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


def _publish(staging: Path, directory: Path, file_format: str, db: Path) -> None:
    """Move the staged files into `directory`, and remove those of this format that they outdate."""
    new = {path.relative_to(staging) for path in staging.rglob("*") if path.is_file()}
    old = _read_manifest(directory)
    for name in sorted(new):
        _refuse_unreplaceable(directory / name, db)
        if name not in old and (directory / name).exists():
            raise BenchhouseError(
                f"{directory / name} was not written by `export --all`, so it will not be "
                "replaced; move it, or name another folder"
            )
    stale = {name for name in old - new if name.suffix == f".{file_format}"}
    _write_manifest(staging, directory, old | new)  # first, in case the moves are cut short
    for name in new:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).replace(directory / name)
    for name in stale:
        (directory / name).unlink(missing_ok=True)
        _remove_if_empty([directory / folder for folder in name.parents[:-1]])
    _write_manifest(staging, directory, (old | new) - stale)


def _read_manifest(directory: Path) -> set[Path]:
    manifest = directory / MANIFEST
    if not manifest.exists():
        return set()
    try:
        names = {Path(name) for name in json.loads(manifest.read_bytes())}
    except (ValueError, TypeError):
        raise BenchhouseError(f"{manifest} is damaged; export to an empty folder") from None
    return {name for name in names if not name.anchor and ".." not in name.parts}


def _write_manifest(staging: Path, directory: Path, names: set[Path]) -> None:
    listing = json.dumps(sorted(name.as_posix() for name in names), indent=0)
    (staging / MANIFEST).write_text(listing, encoding="utf-8")
    (staging / MANIFEST).replace(directory / MANIFEST)


def _refuse_unreplaceable(target: Path, db: Path) -> None:
    if not target.exists():
        return
    if db.exists() and target.samefile(db):
        raise BenchhouseError(f"{target} is the warehouse itself; export to another file")
    if not target.is_file():
        raise BenchhouseError(f"{target} is not an ordinary file; export to another name")


def _remove_if_empty(folders: Sequence[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
