"""A warehouse in an object store: numbered copies, each written only if its name is still free."""

import re
from pathlib import Path

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.source import object_store

COPIES_KEPT = 5


class Bucket:
    def __init__(self, address: str) -> None:
        self._prefix = address.rstrip("/")
        self._mark = f"{self._prefix}/benchhouse.started"

    def latest(self) -> str | None:
        if numbers := self._numbers():
            return str(max(numbers))
        if object_store.list_objects(self._mark):
            raise BenchhouseError(
                f"{self._prefix} has lost its copies of the warehouse; put one back, or delete"
                f" {self._mark} to start a new history"
            )
        return None

    def fetch(self, version: str, db: Path) -> None:
        object_store.download(self._copy(int(version)), db)

    def save(self, db: Path, parent: str | None, *, erases: bool) -> str | None:
        number = int(parent or 0) + 1
        if not object_store.create(db, self._copy(number)):
            return None
        numbers = self._numbers()
        # The name was also free if the copy that had it is so old that it was deleted.
        if max(numbers) - number >= COPIES_KEPT:
            return None
        if parent is None:
            (mark := db.with_name("started")).touch()
            object_store.upload(mark, self._mark)
        for old in numbers:
            if old <= number - COPIES_KEPT:
                object_store.delete(self._copy(old))
            elif old < number and erases:  # its name must stay taken
                object_store.upload(db, self._copy(old))
        return str(number)

    def _copy(self, number: int) -> str:
        return f"{self._prefix}/benchhouse-{number}.duckdb"

    def _numbers(self) -> list[int]:
        pattern = re.compile(rf"{re.escape(self._prefix)}/benchhouse-(\d+)\.duckdb")
        names = (each.source for each in object_store.list_objects(self._prefix))
        return [int(found[1]) for name in names if (found := pattern.fullmatch(name))]
