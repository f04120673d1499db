"""Running one phase's SQL files.

Every file is one SELECT, which becomes a temporary table named after the file. One whose header
says `-- kept` also outlives its phase, as a table in the `analysis` schema.
"""

import re
from collections.abc import Callable

from duckdb import DuckDBPyConnection

from .order import step_files

KEPT = re.compile(r"^-- kept$", re.MULTILINE)
APPENDED = re.compile(r"^-- appended to (\S+)$", re.MULTILINE)

Keep = Callable[[DuckDBPyConnection, str], None]


def _replace_table(connection: DuckDBPyConnection, name: str) -> None:
    connection.execute(f"create or replace table analysis.{name} as from temp.{name}")


def run_phase(connection: DuckDBPyConnection, phase: str, keep: Keep = _replace_table) -> None:
    steps = recorded_steps(connection, phase)
    last_reader = {table: name for name, reads in steps.items() for table in (name, *reads)}
    files = step_files(phase)
    for name, reads in steps.items():
        sql = files[name].read_text(encoding="utf-8")
        connection.execute(f"create or replace temp table {name} as {sql}")
        if KEPT.search(sql):
            keep(connection, name)
        if appended := APPENDED.search(sql):
            connection.execute(f"insert into {appended[1]} by name from temp.{name}")
        for table in (name, *reads):
            if table in steps and last_reader[table] == name:
                connection.execute(f"drop table temp.{table}")


def recorded_steps(connection: DuckDBPyConnection, phase: str) -> dict[str, list[str]]:
    """Each step of a phase in the order they run, with the tables that it reads."""
    sql = "select step, reads from analysis.lineage where phase = ? order by position"
    return dict(connection.execute(sql, [phase]).fetchall())
