"""Where an export goes: a folder, or a prefix of an object store."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from benchhouse.ingest.source import object_store

from ...store.scratch import draft_folder


class Folder:
    def __init__(self, path: Path) -> None:
        self.place = path

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """Inside the folder, so that a rename can move each file into place."""
        created = [folder for folder in (self.place, *self.place.parents) if not folder.exists()]
        try:
            self.place.mkdir(parents=True, exist_ok=True)
            with draft_folder(self.place.resolve() / ".benchhouse") as folder:
                yield folder
        finally:
            _remove_if_empty(created)

    def has(self, name: str) -> bool:
        return (self.place / name).exists()

    def read(self, name: str) -> bytes:
        return (self.place / name).read_bytes()

    def put(self, file: Path, name: str) -> None:
        (self.place / name).parent.mkdir(parents=True, exist_ok=True)
        file.replace(self.place / name)

    def remove(self, name: str) -> None:
        (self.place / name).unlink(missing_ok=True)
        _remove_if_empty(self.place / folder for folder in Path(name).parents[:-1])


class Prefix:
    def __init__(self, address: str) -> None:
        self.place = address.rstrip("/")

    @contextmanager
    def staging(self) -> Iterator[Path]:
        with TemporaryDirectory(prefix="benchhouse-") as folder:
            yield Path(folder).resolve()

    def has(self, name: str) -> bool:
        return f"{self.place}/{name}" in self._objects

    def read(self, name: str) -> bytes:
        with self.staging() as folder:
            object_store.download(f"{self.place}/{name}", folder / "object")
            return (folder / "object").read_bytes()

    def put(self, file: Path, name: str) -> None:
        object_store.upload(file, f"{self.place}/{name}")
        self._objects.add(f"{self.place}/{name}")

    def remove(self, name: str) -> None:
        if self.has(name):
            object_store.delete(f"{self.place}/{name}")

    @cached_property
    def _objects(self) -> set[str]:
        return {stored.source for stored in object_store.list_objects(self.place)}


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
