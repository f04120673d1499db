"""Copies to work on: of a warehouse or, where there is none, of a blank one.

Defining a blank warehouse takes a second, so one is kept beside the SQL, as bytecode is.
"""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from ..build.phases import build
from ..engine.sqlfiles import SQL_ROOT
from .connecting import CATALOG, exists, writing
from .migrate import migrate


@contextmanager
def throwaway(db: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection to a copy, whose changes are lost."""
    with TemporaryDirectory(prefix="benchhouse-") as folder:
        copy_warehouse(db, file := Path(folder, "copy.duckdb"))
        with writing(file) as connection:
            yield connection


def copy_warehouse(db: Path, file: Path) -> None:
    """Where no blank one can be kept, `file` is left for the caller to define."""
    if exists(db):
        shutil.copyfile(db, file)
        return
    blank = SQL_ROOT / "__pycache__" / f"blank-{duckdb.__version__}-{_digest(SQL_ROOT)}.duckdb"
    with suppress(OSError):
        if not blank.exists():
            _make(blank)
    if blank.exists():
        shutil.copyfile(blank, file)


@cache
def _digest(root: Path) -> str:
    sources = sorted([*root.rglob("*.sql"), *root.rglob("*.toml")])
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]


def _make(blank: Path) -> None:
    blank.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=blank.parent) as folder:
        with writing(draft := Path(folder, blank.name)) as connection:
            migrate(connection)
            build(connection)
            connection.execute(f"checkpoint {CATALOG}")
        for outdated in {*blank.parent.glob("blank-*.duckdb")} - {blank}:
            outdated.unlink(missing_ok=True)
        draft.replace(blank)
