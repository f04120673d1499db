"""The order in which the SQL files are run, derived from the tables that each one reads."""

import hashlib
import json
import os
from contextlib import suppress
from graphlib import TopologicalSorter
from pathlib import Path

from ..engine.sqlfiles import SQL_ROOT

PHASES = ("catalog", "detect", "stitch", "judge", "gate")
VERSION = "v1"


def step_files(folder: str) -> dict[str, Path]:
    """A phase's files by the name of their table. Its subfolders only serve the reader."""
    return {path.stem: path for path in sorted((SQL_ROOT / folder).rglob("*.sql"))}


def ordered_steps(folder: str) -> list[tuple[str, list[str]]]:
    """Each file's name, after those it depends on, with everything that it reads."""
    reads = _cached_reads(folder)
    # Steps name each other bare, and views by their schema.
    schema = VERSION if folder == VERSION else "analysis"
    needs = {
        name: [table.removeprefix(f"{schema}.") for table in tables]
        for name, tables in reads.items()
    }
    order = TopologicalSorter(needs).static_order()
    return [(name, reads[name]) for name in order if name in reads]


def _cached_reads(folder: str) -> dict[str, list[str]]:
    """Parsing every file takes half a second, so the outcome is kept as Python keeps bytecode."""
    cache = SQL_ROOT / "__pycache__" / f"{folder}.lineage.json"
    texts = {name: path.read_text(encoding="utf-8") for name, path in step_files(folder).items()}
    digests = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}
    try:
        cached: dict[str, list[str]] = json.loads(cache.read_text(encoding="utf-8"))
    except (OSError, ValueError):
        cached = {}
    current = {
        digest: cached[digest] if digest in cached else _tables_read(texts[name])
        for name, digest in digests.items()
    }
    if current != cached:
        with suppress(OSError):  # a read-only installation parses them each time
            cache.parent.mkdir(exist_ok=True)
            partial = cache.with_suffix(f".{os.getpid()}")
            partial.write_text(json.dumps(current), encoding="utf-8")
            partial.replace(cache)
    return {name: current[digest] for name, digest in digests.items()}


def _tables_read(sql: str) -> list[str]:
    from sqlglot import exp, parse_one
    from sqlglot.optimizer.scope import traverse_scope

    tables = set()
    for scope in traverse_scope(parse_one(sql, read="duckdb")):
        for table in scope.tables:
            if isinstance(table.this, exp.Func):  # a table macro, which is given its inputs by name
                names = {text.name for text in table.this.find_all(exp.Literal) if text.is_string}
            else:
                names = {f"{table.db}.{table.name}" if table.db else table.name}
            tables |= names - scope.cte_sources.keys()
    return sorted(tables)
