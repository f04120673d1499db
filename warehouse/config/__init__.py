"""Reading benchhouse.toml, with errors that name the line and the remedy."""

import os
import re
import tomllib
from difflib import get_close_matches
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from benchhouse.ingest.context.clone import git
from benchhouse.ingest.errors import BenchhouseError, InputError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.source.decoding import decode

from .schema import Config, Location, Table, Texts

__all__ = ["NO_HINTS", "Config", "load_config"]

NO_HINTS = Hints()
CONFIG_FILE = Path("benchhouse.toml")
DATA_BRANCH = "benchhouse-data"
_PLAIN_WORDS = {
    r"`str` matching regex '\^\((.*)\)\$'": r"one of \1",
    r"\|(?=\w)": ", ",
    r" \| null|, got .*": "",
    "`bool`": "true or false",
    "`str` of length >= 1": "text in quotes, not empty",
    "`str`": "text in quotes",
    r"`float \| str`": "a number, or text in quotes",
    "`float`": "a number",
    "`int`": "a whole number",
}


def load_config(path: Path | None = None, db: Path | None = None) -> Config:
    """Read `path`, or else benchhouse.toml in the current folder if there is one."""
    file = path or CONFIG_FILE
    config = _read(file) if path or file.exists() else Config()
    named = db or os.environ.get("BENCHHOUSE_DB")
    stated = None if named else os.environ.get("BENCHHOUSE_STORE") or config.store
    store = stated and _in_full(stated)
    overrides: dict[str, Any] = {
        "store": store,
        "db": _copy_of(store) if store else Path(named or file.parent / config.db).expanduser(),
        "memory_limit": os.environ.get("BENCHHOUSE_MEMORY_LIMIT") or config.memory_limit,
    }
    try:
        return msgspec.structs.replace(config, **overrides)
    except ValueError:
        raise BenchhouseError("BENCHHOUSE_MEMORY_LIMIT must be a size such as 1GB") from None


def _in_full(store: str) -> str:
    """With the branch, and with a git remote's address in place of its name."""
    if not store.startswith("git:"):
        if "://" not in store:
            raise BenchhouseError('store must be like "git:origin" or "s3://BUCKET/PREFIX"')
        return store
    remote, _, branch = store.removeprefix("git:").partition("#")
    if re.fullmatch(r"\w[\w.-]*", remote):
        remote = git(Path.cwd(), "remote", "get-url", remote).strip()
    return f"git:{remote}#{branch or DATA_BRANCH}"


def _copy_of(store: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    return cache / "benchhouse" / sha256(store.encode()).hexdigest()[:12] / "benchhouse.duckdb"


def _read(file: Path) -> Config:
    def convert(kind: type, value: object) -> object:
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) and item.strip() for item in items):
            raise ValueError("expected text in quotes, not empty")
        if kind is Texts:
            return Texts(map(str, items))
        if not isinstance(value, str):
            raise ValueError("expected one path")
        if kind is Path:  # of the warehouse, which load_config places
            return Path(value).expanduser()
        return Location(value if "://" in value else file.parent / Path(value).expanduser())

    try:
        text = decode(file.read_bytes())
        return msgspec.convert(tomllib.loads(text), Config, dec_hook=convert)
    except OSError as error:
        raise InputError(str(file), f"cannot be read: {error.strerror}") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        problem = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise InputError(str(file), f"is not valid TOML: {problem}") from error
    except msgspec.ValidationError as error:
        raise _located(file, text, str(error)) from error


def _located(file: Path, text: str, message: str) -> InputError:
    """msgspec gives a path such as $.detection[1].tests, and tomllib keeps no lines."""
    problem, _, place = message.partition(" - at `$")
    table, number, key = re.findall(r"^(?:\.(\w+))?(?:\[(\d+)\])?(?:\.(\w+))?", place)[0]
    if unknown := re.fullmatch("Object contains unknown field `(.*)`", problem, re.DOTALL):
        key = unknown[1]
        keys = {name for each in Table.__subclasses__() for name in each.__struct_encode_fields__}
        near = get_close_matches(key, keys - {key}, n=1)
        problem = f"unknown key {key!r}" + (f"; did you mean {near[0]}?" if near else " here")
    elif problem.startswith("Expected `array") and not number:
        problem = f"write each {table} as a table headed [[{table}]]"
    elif key or (table and not number):
        for jargon, plain in _PLAIN_WORDS.items():
            problem = re.sub(jargon, plain, problem)
        problem = f"{key or table}: {problem}"
    key = key or "".join(re.findall(r"^\w+(?= must)", problem))
    lines = list(enumerate(text.split("\n"), 1))

    def mentions(name: str, after: int = 0) -> list[int]:
        start = re.compile(rf"""\s*\[*\s*["']?{re.escape(name)}["']?\s*[=.\]]""")
        return [at for at, line in lines[after:] if name and start.match(line)]

    header = next(iter(mentions(table)[int(number or 0) :]), 0)
    return InputError(str(file), problem, next(iter(mentions(key, header)), header or None))
