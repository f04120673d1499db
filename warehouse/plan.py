"""The order in which the SQL files are run, derived from the tables that each one reads.

Parsing them all takes half a second, so sql/lineage.json remembers what each file reads. A file
that has changed since is parsed again. `python -m benchhouse.plan` brings the memory up to date.
"""

import hashlib
import json
from graphlib import TopologicalSorter
from pathlib import Path

from benchhouse.sqlfiles import SQL_ROOT

PHASES = ("catalog", "detect", "judge")
VERSION = "v1"
LINEAGE = SQL_ROOT / "lineage.json"


def ordered_steps(folder: str) -> list[tuple[str, list[str]]]:
    """Each file's name, after those it depends on, with everything that it reads."""
    remembered = json.loads(LINEAGE.read_text(encoding="utf-8"))
    reads = {path.stem: remembered.get(_key(path)) or _tables_read(path) for path in _files(folder)}
    # Steps name each other bare, and published views by their schema.
    needs = {
        name: [table.removeprefix(f"{folder}.") for table in tables]
        for name, tables in reads.items()
    }
    order = TopologicalSorter(needs).static_order()
    return [(name, reads[name]) for name in order if name in reads]


def derived_lineage() -> str:
    """What sql/lineage.json should hold."""
    paths = [path for folder in (*PHASES, VERSION) for path in _files(folder)]
    lines = [f'  "{_key(path)}": {json.dumps(_tables_read(path))}' for path in paths]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _files(folder: str) -> list[Path]:
    return sorted((SQL_ROOT / folder).glob("*.sql"))


def _key(path: Path) -> str:
    digest = hashlib.sha256(path.read_text(encoding="utf-8").encode()).hexdigest()
    return f"{path.parent.name}/{path.name} {digest[:8]}"


def _tables_read(path: Path) -> list[str]:
    from sqlglot import exp, parse_one
    from sqlglot.optimizer.scope import traverse_scope

    tables = set()
    for scope in traverse_scope(parse_one(path.read_text(encoding="utf-8"), read="duckdb")):
        for table in scope.tables:
            if isinstance(table.this, exp.Func):  # a table macro, which is given its inputs by name
                names = {text.name for text in table.this.find_all(exp.Literal) if text.is_string}
            else:
                names = {f"{table.db}.{table.name}" if table.db else table.name}
            tables |= names - scope.cte_sources.keys()
    return sorted(tables)


if __name__ == "__main__":
    LINEAGE.write_text(derived_lineage(), encoding="utf-8")
