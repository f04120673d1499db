"""Writing views and queries to CSV and Parquet.

Files are written whole in a hidden folder beside their destination and then renamed into place,
so a failure leaves the previous export as it was.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyConnection, DuckDBPyRelation
from duckdb.sqltypes import DuckDBPyType

from benchhouse import query
from benchhouse.errors import BenchhouseError
from benchhouse.ingest.spreadsheet import FORMULA_START, escape
from benchhouse.store import reading

FILE_FORMATS = ("csv", "parquet")
PARTITION_COLUMNS = ("project", "runner")
# Lists the files that `export_all` wrote, which are the only ones it replaces or removes.
MANIFEST = ".benchhouse-export.json"

_VIEW_NAME = re.compile(r"[\w.-]+")


def export(db: Path, view_or_sql: str, out: Path) -> int:
    """Write one file, and return its number of rows."""
    file_format = out.suffix.lower().removeprefix(".")
    if file_format not in FILE_FORMATS:
        raise BenchhouseError(f"cannot tell what to write to {out}; end it in .csv or .parquet")
    target = out.resolve()
    _refuse_unreplaceable(target, db)
    with reading(db) as connection, _staging(connection, target.parent) as staging:
        staged = staging / f"rows.{file_format}"
        with query.errors_explained(connection):
            rows = _copy(connection, _source(connection, view_or_sql), staged, file_format)
        staged.replace(target)
    return rows


def export_all(
    db: Path, directory: Path, file_format: str = "parquet", partition: bool = False
) -> dict[str, int]:
    """Write every view as VIEW.ext, or partitioned under VIEW/, and count its rows."""
    if file_format not in FILE_FORMATS:
        raise BenchhouseError(f"cannot export as {file_format}; choose csv or parquet")
    if directory.exists() and not directory.is_dir():
        raise BenchhouseError(f"{directory} is a file; name a folder for the views")
    write = _write_folder if partition else _write_file
    with reading(db) as connection, _staging(connection, directory) as staging:
        rows = {
            view: write(connection, view, staging, file_format)
            for view in query.view_names(connection)
        }
        _publish(staging, directory, file_format, db)
    return rows


@contextmanager
def _staging(connection: DuckDBPyConnection, directory: Path) -> Iterator[Path]:
    """A private folder in `directory`, and from now on the only one that SQL can touch."""
    created = [folder for folder in (directory, *directory.parents) if not folder.exists()]
    try:
        directory.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".benchhouse-", dir=directory.resolve()) as staging:
            connection.execute(
                f"set allowed_directories = [{_literal(staging)}];"
                "set enable_external_access = false; set lock_configuration = true"
            )
            yield Path(staging)
    except BaseException:
        _remove_if_empty(created)
        raise


def _source(connection: DuckDBPyConnection, view_or_sql: str) -> DuckDBPyRelation:
    name = view_or_sql.strip()
    return query.relation(connection, f"from {name}" if _VIEW_NAME.fullmatch(name) else name)


def _write_file(connection: DuckDBPyConnection, view: str, staging: Path, file_format: str) -> int:
    source = connection.sql(f"from v1.{query.quoted(view)}")
    return _copy(connection, source, staging / f"{view}.{file_format}", file_format)


def _write_folder(
    connection: DuckDBPyConnection, view: str, staging: Path, file_format: str
) -> int:
    source, folder = connection.sql(f"from v1.{query.quoted(view)}"), staging / view
    folder.mkdir()
    keys = [column for column in PARTITION_COLUMNS if column in source.columns]
    if keys and (rows := _copy(connection, source, folder, file_format, keys)):
        return rows
    # An empty view has no partitions, but its readers still need a file with its columns.
    return _copy(connection, source, folder / f"data_0.{file_format}", file_format)


def _copy(
    connection: DuckDBPyConnection,
    source: DuckDBPyRelation,
    path: Path,
    file_format: str,
    partition_by: Sequence[str] = (),
) -> int:
    columns = query.positional_columns(source)
    if file_format == "csv":
        cells = [
            column if name in partition_by else _csv_cell(column, kind)
            for name, (column, kind) in zip(source.columns, columns, strict=True)
        ]
        rows = query.projected(source, cells, [escape(name) for name in source.columns])
    else:
        rows = query.projected(source, [_parquet_value(*column) for column in columns])
    partitioning = f", partition_by ({', '.join(partition_by)})" if partition_by else ""
    copy = (
        f"copy ({rows.sql_query()}) to {_literal(str(path))} (format {file_format}{partitioning})"
    )
    [(count,)] = query.interruptibly(
        connection, lambda sql: connection.execute(sql).fetchall(), copy
    )
    return int(count)


def _csv_cell(column: str, kind: DuckDBPyType) -> str:
    if kind.id in query.NUMBER_TYPES or kind.id.startswith(("boolean", "date", "time")):
        return column
    text = f"to_json({column})" if kind.id in query.NESTED_TYPES else column
    return rf"regexp_replace({text}::varchar, {_literal(FORMULA_START)}, '''\0')"


def _parquet_value(column: str, kind: DuckDBPyType) -> str:
    # Any sum of integers is a HUGEINT, which Parquet would round to a double.
    return f"{column}::decimal(38, 0)" if kind.id == "hugeint" else column


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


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
