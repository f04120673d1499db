"""Running one phase's SQL files.

Every file is one SELECT, which becomes a temporary table named after the file. A line of its header
may say otherwise:

    -- kept               it outlives its phase, as a table in the `analysis` schema
    -- view               it is a view there, for what is too large to store
    -- stored as TABLE    at the end of the phase it replaces the rows of a table of records
    -- appended to TABLE  at the end of the phase it is added to them

Planning a file takes longer than running it on most updates, so another line can spare that:

    -- needs ROWS         it is empty, and is skipped, unless `from ROWS` gives a row
"""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from .order import step_files

DIRECTIVE = re.compile(r"^-- (kept|view|stored as|appended to)(?: (\S+))?$", re.MULTILINE)
NEEDS = re.compile(r"^-- needs (.+)$", re.MULTILINE)

# Detection runs on several cursors at once, which take turns to write to `analysis`.
WRITING = threading.Lock()

NARROWING = [
    "cte_inlining", "expression_rewriter", "filter_pushdown", "join_filter_pushdown",
    "unused_columns",
]  # fmt: skip

Keep = Callable[[DuckDBPyConnection, str], None]


def run_phase(
    connection: DuckDBPyConnection,
    phase: str,
    keep: Keep | None = None,
    *,
    afresh: bool = False,
    drops: bool = True,
) -> None:
    """With `keep`, a kept step is a temporary table too, which that function saves.

    `afresh` skips no step, and leaves in `analysis` an empty table for each that is kept or may
    be skipped.
    With `drops`, a temporary table goes as soon as its last reader has run.
    """
    steps = recorded_steps(connection, phase)
    last_reader = {table: name for name, reads in steps.items() for table in (name, *reads)}
    files = step_files(phase)
    temporary, recording = set(), []
    for name, reads in steps.items():
        sql = files[name].read_text(encoding="utf-8")
        kind, target = found.groups() if (found := DIRECTIVE.search(sql)) else (None, None)
        needs = NEEDS.findall(sql)
        is_empty = not (afresh or all(_has_rows(connection, rows) for rows in needs))
        if is_empty:
            sql = f"from analysis.{name} limit 0"
        if kind == "view":
            if afresh:
                connection.execute(f"create view analysis.{name} as {sql}")
        elif kind == "kept" and not keep:
            connection.execute(f"create or replace table analysis.{name} as {sql}")
        elif kind or not is_empty:  # otherwise its bare name finds the empty table in `analysis`
            connection.execute(f"create or replace temp table {name} as {sql}")
            if afresh and (needs or kind == "kept"):
                with WRITING:
                    connection.execute(
                        f"create table if not exists analysis.{name} as from temp.{name} limit 0"
                    )
            if kind == "kept" and keep:
                keep(connection, name)
            if target:
                recording += [f"delete from {target}"] * (kind == "stored as")
                recording += [
                    f"insert into {target} by name from temp.{name}; drop table temp.{name}"
                ]
            elif drops:
                temporary.add(name)
        for table in temporary.intersection((name, *reads)):
            if last_reader[table] == name:
                connection.execute(f"drop table temp.{table}")
    for statement in recording:
        connection.execute(statement)


def _has_rows(connection: DuckDBPyConnection, rows: str) -> bool:
    return bool(connection.execute(f"select 1 from {rows} limit 1").fetchall())


def recorded_steps(connection: DuckDBPyConnection, phase: str) -> dict[str, list[str]]:
    """Each step of a phase in the order they run, with the tables that it reads."""
    sql = "select step, reads from analysis.lineage where phase = ? order by position"
    return dict(connection.execute(sql, [phase]).fetchall())


def use_analysis(connection: DuckDBPyConnection) -> None:
    """Find bare names in `analysis`, and DuckDB's own functions before any macro of the user's."""
    connection.execute("set search_path = 'benchhouse.analysis,system.main,benchhouse.main'")


@contextmanager
def as_written(connection: DuckDBPyConnection) -> Iterator[None]:
    """Run each query on one thread, and with only the optimisers that narrow what it reads."""
    [(threads, disabled, others)] = connection.execute(
        "select current_setting('threads'), current_setting('disabled_optimizers'),"
        " string_agg(name, ',') from duckdb_optimizers() where name not in ?",
        [NARROWING],
    ).fetchall()
    connection.execute(f"set threads = 1; set disabled_optimizers = '{others}'")
    # With no estimates of size, every ASOF join would pass for small enough to be a nested loop.
    connection.execute("set asof_loop_join_threshold = 0")
    yield
    connection.execute(f"set threads = {threads}; set disabled_optimizers = '{disabled}'")
