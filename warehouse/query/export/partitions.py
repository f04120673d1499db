"""Naming Hive's `column=value` folders within the length that file systems allow."""

import hashlib
import re
from pathlib import Path
from urllib.parse import quote

from duckdb import DuckDBPyConnection

from ...engine.quoting import identifier, literal

PARTITION_COLUMNS = ("project", "runner")
LONGEST_NAME = 255  # bytes

_ASCII = re.compile(r"[\x00-\x7f]+")


class Partitioning:
    """DuckDB percent-encodes every byte of a value, so 28 Chinese characters overflow a name.

    Readers also accept such characters as they are, which is how Hive writes them. So that value
    is written under a stand-in, and its folder renamed. A column with a value that is too long even
    so stays inside the files.
    """

    def __init__(self, connection: DuckDBPyConnection, view: str) -> None:
        self.keys: dict[str, str] = {}  # the SQL that gives each column's folder
        self._names: dict[str, str] = {}  # by the stand-in's folder
        columns = connection.sql(f"from {view}").columns
        for column in (column for column in PARTITION_COLUMNS if column in columns):
            overlong = _overlong_names(connection, view, column)
            if all(len(name.encode()) <= LONGEST_NAME for name in overlong.values()):
                self.keys[column] = _with_stand_ins(column, list(overlong))
                self._names |= {f"{column}={_stand_in(v)}": name for v, name in overlong.items()}

    def name_folders(self, root: Path) -> None:
        for folder in sorted(root.rglob("*=*"), reverse=True):  # the innermost first
            if folder.name in self._names:
                folder.rename(folder.with_name(self._names[folder.name]))


def _overlong_names(connection: DuckDBPyConnection, view: str, column: str) -> dict[str, str]:
    """The shorter spelling of each folder whose usual name is too long, by its value."""
    too_long = f"length('{column}=' || url_encode({column})) > {LONGEST_NAME}"
    values = connection.sql(f"select distinct {column} from {view} where {too_long}").fetchall()
    return {
        value: f"{column}={_ASCII.sub(lambda found: quote(found[0], safe=''), value)}"
        for (value,) in values
    }


def _with_stand_ins(column: str, values: list[str]) -> str:
    name = identifier(column)
    if not values:
        return name
    return f"if({name} in ({', '.join(map(literal, values))}), sha256({name}), {name})"


def _stand_in(value: str) -> str:
    return hashlib.sha256(value.encode()).hexdigest()
