"""Reads files as `ingest` does, without a warehouse."""

import json
from pathlib import Path
from types import SimpleNamespace

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.read import read_paths

PAGES = Path(__file__).parent.parent / "fixtures" / "pages"
LISTS = ("rejects", "warnings", "notes", "ci_failures", "pull_requests")


def fixture(name):
    return (PAGES / name).read_text(encoding="utf-8")


def write(name, content):
    """Save text, bytes or JSON in the test's folder."""
    if not isinstance(content, str | bytes):
        content = json.dumps(content, indent=2)
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(*paths, environ=None, is_stored=True, **hints):
    """Everything in the inputs. Each of `rows` has the fields of its result and of its run."""
    found = SimpleNamespace(**{name: [] for name in ("runs", "rows", "errors", *LISTS)})
    for batches in read_paths(paths, Hints(**hints), environ=environ or {}, is_stored=is_stored):
        try:
            _collect(found, list(batches))
        except InputError as error:
            found.errors.append(str(error))
    return found


def read_text(content, name="input", **options):
    return read(write(name, content), **options)


def pick(rows, *fields):
    """Some fields of rows, runs or rejects: tuples, or plain values for one field."""
    picked = [tuple(getattr(row, field) for field in fields) for row in rows]
    return picked if len(fields) > 1 else [value for (value,) in picked]


def figures(found):
    """The rows, without where they were found."""
    return [{**vars(row), "source": None, "line": None, "run": None} for row in found.rows]


def _collect(found, batches):
    runs = {}
    for batch in batches:
        assert not runs.keys() & batch.runs.keys(), "an input used a run key twice"
        runs |= batch.runs
        found.rows += [
            SimpleNamespace(**runs[row["run"]]._asdict(), **row) for row in batch.results.to_dicts()
        ]
        for name in LISTS:
            getattr(found, name).extend(getattr(batch, name))
    found.runs += runs.values()
