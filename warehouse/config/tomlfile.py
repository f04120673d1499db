"""Reading a TOML file key by key, with errors that name the line and the remedy."""

import difflib
import math
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.source.decoding import detect_encoding

Value = TypeVar("Value")


@dataclass(frozen=True)
class Section:
    """The top of a file, or one of its [[name]] tables. A key that is absent reads as None."""

    file: Path
    values: Mapping[str, object]
    lines: list[str]
    header_line: int | None = None

    def error(self, key: str, problem: str) -> InputError:
        return InputError(str(self.file), problem, self._line_of(key))

    def expect(self, keys: Collection[str], required: Collection[str] = ()) -> None:
        for key in self.values:
            if key not in keys:
                near = difflib.get_close_matches(key, keys, n=1)
                remedy = f"did you mean {near[0]}?" if near else f"use {', '.join(keys)} here"
                raise self.error(key, f"unknown key {key!r}; {remedy}")
        for key in required:
            if key not in self.values:
                raise self.error(key, f"this table needs a {key}")

    def text(self, key: str, choices: Collection[str] = ()) -> str | None:
        value = self._typed(key, str, "text in quotes")
        if value is not None and not value.strip():
            raise self.error(key, f"{key} is empty; fill it in or remove it")
        if value is not None and choices and value not in choices:
            raise self._wrong(key, f"one of {', '.join(choices)}")
        return value

    def texts(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        value = self.values.get(key, list(default))
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) and item for item in items):
            raise self._wrong(key, 'a list of texts, such as ["a", "b"]')
        return tuple(map(str, items))

    def pairs(self, key: str) -> tuple[tuple[str, str], ...]:
        """A table whose values are texts or lists of them, as one (name, text) for each text."""
        values = self.values.get(key, {})
        if not isinstance(values, dict):
            raise self._wrong(key, 'a table, such as { name = "text" }')
        table = Section(self.file, values, self.lines, self._line_of(key))
        return tuple((name, text) for name in values for text in table.texts(name))

    def path(self, key: str) -> Path | None:
        value = self.text(key)
        return None if value is None else self.file.parent / Path(value).expanduser()

    def flag(self, key: str) -> bool:
        return bool(self._typed(key, bool, "true or false"))

    def number(self, key: str, low: float, high: float = math.inf) -> float | None:
        value = self.values.get(key)
        if value is None:
            return None
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise self._wrong(key, "a number")
        if not low <= value <= high:
            raise self._wrong(key, f"from {low} to {high}" if high < math.inf else f"{low} or more")
        return float(value)

    def whole_number(self, key: str, low: int, high: int) -> int | None:
        self.number(key, low, high)
        return self._typed(key, int, "a whole number")

    def sections(self, key: str) -> list["Section"]:
        tables = self.values.get(key, [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise self.error(key, f"write each {key} as a table headed [[{key}]]")
        header = re.compile(rf"\s*\[\[\s*{key}\s*\]\]")
        headers = (number for number, line in enumerate(self.lines, 1) if header.match(line))
        return [Section(self.file, table, self.lines, next(headers, None)) for table in tables]

    def _typed(self, key: str, kind: type[Value], expected: str) -> Value | None:
        value = self.values.get(key)
        if value is None or isinstance(value, kind):
            return value
        raise self._wrong(key, expected)

    def _wrong(self, key: str, expected: str) -> InputError:
        return self.error(key, f"{key} must be {expected}, not {self.values[key]!r}")

    def _line_of(self, key: str) -> int | None:
        """Found by search, because tomllib keeps no positions."""
        if key not in self.values:
            return self.header_line
        mention = re.compile(rf"""\s*\[*\s*["']?{re.escape(key)}["']?\s*[=.\]]""")
        start = self.header_line or 0
        numbered = enumerate(self.lines[start:], start + 1)
        return next((number for number, line in numbered if mention.match(line)), self.header_line)


def read_toml(file: Path) -> Section:
    try:
        content = file.read_bytes()
        text = content.decode(detect_encoding(content))
        return Section(file, tomllib.loads(text), text.split("\n"))
    except OSError as error:
        raise InputError(str(file), f"cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(str(file), "is not text; save it as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(str(file), f"is not valid TOML: {error}") from error
