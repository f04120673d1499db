"""Writing views and queries to CSV and Parquet, on disk or in an object store.

Files are written whole in a staging folder and then put in place, so a failure leaves the previous
export as it was.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

import duckdb

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress
from benchhouse.ingest.source.object_store import is_address

from ...config import Config
from ...store.backup import BACKUP_FILE, write_backup
from ...store.connecting import confine, reading
from ..read_only import view_names
from .destinations import Folder, Prefix
from .writer import Writer

FILE_FORMATS = ("csv", "parquet")
# Lists the files that `export_all` wrote, which are the only ones it replaces or removes.
MANIFEST = ".benchhouse-export.json"
UNFINISHED = "_UNFINISHED.txt"

Destination = Folder | Prefix


def export(
    config: Config, view_or_sql: str, out: str | Path, *, progress: Progress | None = None
) -> int:
    """Write a view or a query to a .csv or .parquet file, and return its number of rows."""
    file_format = Path(out).suffix.lower().removeprefix(".")
    if file_format not in FILE_FORMATS:
        raise BenchhouseError(f"cannot tell what to write to {out}; end it in .csv or .parquet")
    destination: Destination
    if is_address(out):
        prefix, _, name = str(out).rpartition("/")
        destination = Prefix(prefix)
    else:
        target = Path(out).resolve()
        destination, name = Folder(target.parent), target.name
    _refuse_unreplaceable(config, destination, name)
    with _writing(config, destination, file_format, progress) as writer:
        rows = writer.write_query(view_or_sql, name)
        destination.put(writer.folder / name, name)
    return rows


def export_all(
    config: Config,
    directory: str | Path,
    file_format: str = "parquet",
    *,
    partition: bool = False,
    progress: Progress | None = None,
) -> dict[str, int]:
    """Write the backup, and every view as VIEW.ext or partitioned under VIEW/. Count their rows."""
    if file_format not in FILE_FORMATS:
        raise BenchhouseError(f"cannot export as {file_format}; choose csv or parquet")
    if Path(directory).is_file():
        raise BenchhouseError(f"{directory} is a file; name a folder for the views")
    destination = Prefix(str(directory)) if is_address(directory) else Folder(Path(directory))
    with _writing(config, destination, file_format, progress) as writer:
        write_backup(writer.connection, writer.folder / BACKUP_FILE)
        rows = {view: writer.write_view(view, partition) for view in view_names(writer.connection)}
        _publish(config, writer, destination)
    return rows


@contextmanager
def _writing(
    config: Config, destination: Destination, file_format: str, progress: Progress | None
) -> Iterator[Writer]:
    with (
        reading(config.db, memory_limit=config.memory_limit) as connection,
        destination.staging() as folder,
    ):
        # DuckDB tracks a query's progress only for its own bar.
        connection.execute("set enable_progress_bar = true; set enable_progress_bar_print = false")
        confine(connection, folder)
        try:
            yield Writer(connection, folder, file_format, progress)
        except duckdb.IOException as error:
            problem = str(error).splitlines()[0]
            raise BenchhouseError(f"cannot write to {destination.place}: {problem}") from error


def _refuse_unreplaceable(config: Config, destination: Destination, name: str) -> None:
    if isinstance(destination, Folder) and (target := destination.place / name).exists():
        if config.db.exists() and target.samefile(config.db):
            raise BenchhouseError(f"{target} is the warehouse itself; export to another file")
        if not target.is_file():
            raise BenchhouseError(f"{target} is not an ordinary file; export to another name")


def _publish(config: Config, writer: Writer, destination: Destination) -> None:
    """Put the staged files in place, and remove those of this format that they outdate."""
    staging = writer.folder
    new = {path.relative_to(staging).as_posix() for path in staging.rglob("*") if path.is_file()}
    old = _read_manifest(destination)
    for name in sorted(new):
        _refuse_unreplaceable(config, destination, name)
        if name not in old and destination.has(name):
            raise BenchhouseError(
                f"{destination.place}/{name} was not written by `export --all`, so it will not be "
                "replaced; move it, or name another folder"
            )
    stale = {name for name in old - new if name.endswith(f".{writer.file_format}")}
    _write_manifest(staging, destination, old | new)  # first, in case the moves are cut short
    # Cut short, the folder has the mark, and some files of one export: never some of each.
    (staging / UNFINISHED).write_text("`benchhouse export --all` did not finish; run it again.\n")
    destination.put(staging / UNFINISHED, UNFINISHED)
    for name in (old & new | stale) - {BACKUP_FILE}:
        destination.remove(name)
    for done, name in enumerate(sorted(new)):
        if writer.progress:
            writer.progress("Putting files in place", done, len(new))
        destination.put(staging / name, name)
    destination.remove(UNFINISHED)
    _write_manifest(staging, destination, (old | new) - stale)


def _read_manifest(destination: Destination) -> set[str]:
    if not destination.has(MANIFEST):
        return set()
    try:
        paths = [PurePosixPath(name) for name in json.loads(destination.read(MANIFEST))]
    except (ValueError, TypeError):
        problem = f"{destination.place}/{MANIFEST} is damaged; export to an empty folder"
        raise BenchhouseError(problem) from None
    return {str(path) for path in paths if not Path(path).anchor and ".." not in Path(path).parts}


def _write_manifest(staging: Path, destination: Destination, names: set[str]) -> None:
    (staging / MANIFEST).write_text(json.dumps(sorted(names), indent=0), encoding="utf-8")
    destination.put(staging / MANIFEST, MANIFEST)
