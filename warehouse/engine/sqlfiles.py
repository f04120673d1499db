"""Where the SQL files are."""

from pathlib import Path

import benchhouse.sql

SQL_ROOT = Path(benchhouse.sql.__file__).resolve().parent


def sql_text(name: str) -> str:
    """The text of `sql/<name>.sql`."""
    return (SQL_ROOT / f"{name}.sql").read_text(encoding="utf-8")
