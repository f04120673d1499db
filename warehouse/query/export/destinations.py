"""Where an export goes: a folder, or a prefix of an object store."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import gettempdir

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.source import object_store

from ...store.scratch import staging_folder


class Folder:
    def __init__(self, path: Path, db: Path) -> None:
        self._path = path
        self._db = db

    def __str__(self) -> str:
        return str(self._path)

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """Inside the folder, so that a rename can move each file into place."""
        created = [folder for folder in (self._path, *self._path.parents) if not folder.exists()]
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            with staging_folder(self._path.resolve()) as folder:
                yield folder
        except BaseException:
            _remove_if_empty(created)
            raise

    def refuse_unreplaceable(self, name: str) -> None:
        target = self._path / name
        if not target.exists():
            return
        if self._db.exists() and target.samefile(self._db):
            raise BenchhouseError(f"{target} is the warehouse itself; export to another file")
        if not target.is_file():
            raise BenchhouseError(f"{target} is not an ordinary file; export to another name")

    def has(self, name: str) -> bool:
        return (self._path / name).exists()

    def read(self, name: str) -> bytes:
        return (self._path / name).read_bytes()

    def put(self, file: Path, name: str) -> None:
        (self._path / name).parent.mkdir(parents=True, exist_ok=True)
        file.replace(self._path / name)

    def remove(self, name: str) -> None:
        (self._path / name).unlink(missing_ok=True)
        _remove_if_empty(self._path / folder for folder in Path(name).parents[:-1])


class Prefix:
    def __init__(self, address: str) -> None:
        self._address = address.rstrip("/")

    def __str__(self) -> str:
        return self._address

    @contextmanager
    def staging(self) -> Iterator[Path]:
        with staging_folder(Path(gettempdir()).resolve()) as folder:
            yield folder

    def refuse_unreplaceable(self, name: str) -> None:
        """Any object can be replaced."""

    def has(self, name: str) -> bool:
        return f"{self}/{name}" in self._objects

    def read(self, name: str) -> bytes:
        with self.staging() as folder:
            object_store.download(f"{self}/{name}", folder / "object")
            return (folder / "object").read_bytes()

    def put(self, file: Path, name: str) -> None:
        object_store.upload(file, f"{self}/{name}")
        self._objects.add(f"{self}/{name}")

    def remove(self, name: str) -> None:
        if self.has(name):
            object_store.delete(f"{self}/{name}")

    @cached_property
    def _objects(self) -> set[str]:
        return {stored.source for stored in object_store.list_objects(self._address)}


Destination = Folder | Prefix


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
