"""Finds the files that may hold benchmarks, in a folder or under a prefix of an object store."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from ..errors import InputError
from .document import source_name, unreadable
from .object_store import StoredFile, download, list_objects

# asv and criterion describe their result files in these; their readers open them themselves.
COMPANION_FILES = frozenset({"benchmark.json", "benchmarks.json", "machine.json"})

_PYTEST_BENCHMARK_STORAGE = ".benchmarks"
_BACKUP = "_backup.duckdb"  # of an export, which the warehouse restores itself
_TOOL_FOLDERS = frozenset({"__pycache__", "node_modules"})
_PARALLEL_DOWNLOADS = 8

IsNew = Callable[[StoredFile], bool]


class Listing(NamedTuple):
    files: dict[str, Path]  # by source, sorted: where on this machine each can be read
    errors: list[InputError]
    has_known_files: bool = False  # which were left out, as they are not new


def list_folder(folder: Path, is_new: IsNew | None = None) -> Listing:
    """The regular files under `folder`, and an error for each unreadable folder."""
    found: list[Path] = []
    failures: list[OSError] = []
    visited: set[str] = set()
    for parent, folders, names in os.walk(folder, onerror=failures.append, followlinks=True):
        if (real_path := os.path.realpath(parent)) in visited:  # a link led back here
            folders.clear()
            continue
        visited.add(real_path)
        folders[:] = sorted(filter(_is_searched, folders))
        found += (Path(parent, name) for name in names if _is_read(name))
    errors = [unreadable(str(failure.filename), failure) for failure in failures]
    files = {source_name(path): path for path in sorted(filter(os.path.isfile, found))}
    if is_new is None:
        return Listing(files, errors)
    new = {name: path for name, path in files.items() if is_new(StoredFile(name, _version(path)))}
    return Listing(new, errors, len(new) < len(files))


@contextmanager
def mirrored(address: str, is_new: IsNew | None = None) -> Iterator[Listing]:
    """Copies of the objects at an address, in folders named like their keys, as readers expect."""
    try:
        objects = [each for each in list_objects(address) if _is_listed(each.source, address)]
    except InputError as error:
        yield Listing({}, [error])
        return
    new = [each.source for each in objects if is_new is None or is_new(each)]
    companions = [each.source for each in objects if Path(each.source).name in COMPANION_FILES]
    with TemporaryDirectory(prefix="benchhouse-") as folder:
        # A key is any text, so `..` in one must not lead out of the folder.
        sources = new and new + companions
        copies = {each: Path(folder, *each.replace("..", "__").split("/")[2:]) for each in sources}
        with ThreadPoolExecutor(_PARALLEL_DOWNLOADS) as pool:
            downloads = [pool.submit(download, *each) for each in copies.items()]
        errors = [
            failed for each in downloads if isinstance(failed := each.exception(), InputError)
        ]
        lost = {error.source for error in errors}
        files = {source: copies[source] for source in new if source not in lost}
        yield Listing(files, errors, len(new) < len(objects))


def _is_searched(name: str) -> bool:
    is_hidden = name.startswith(".") and name != _PYTEST_BENCHMARK_STORAGE
    return not is_hidden and name not in _TOOL_FOLDERS


def _is_read(name: str) -> bool:
    return not name.startswith(".") and name != _BACKUP


def _is_listed(source: str, prefix: str) -> bool:
    *folders, name = source.removeprefix(prefix.rstrip("/")).split("/")
    return all(map(_is_searched, folders)) and _is_read(name)


def _version(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:  # reading it will say why
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}"
