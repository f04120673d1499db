"""A warehouse as text files that suit git: all but the analysis, which is derived again.

Rows are mostly appended, so of a table's pieces a new run changes only the last.
"""

import re
import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchhouse.ingest.errors import BenchhouseError

from ...build.phases import build
from ...engine.quoting import identifier, literal
from .. import connecting
from ..migrate import format_version, latest_version, migrate

SCHEMA = "schema.sql"
PIECE_BYTES = 256 * 1024

_PUBLISHED = """
select view_name from duckdb_views()
where schema_name = 'main' and ends_with(replace(sql, '"', ''), ' FROM v1.' || view_name || ';')
"""
_LOAD = re.compile(r"^COPY (.*) FROM '.*/([^/']+)' \(", re.MULTILINE)
_CSV = "format csv, header, nullstr '\\N'"
_READ_CSV = f"{_CSV}, auto_detect false, allow_quoted_nulls false, max_line_size 32000000"


def take_apart(db: Path, folder: Path) -> None:
    with TemporaryDirectory(prefix="benchhouse-") as scratch, connecting.connect() as connection:
        whole, copy = Path(scratch, "whole"), shutil.copyfile(db, Path(scratch, "copy.duckdb"))
        connecting.attach(connection, copy, connecting.WRITABLE)
        connection.execute(f"use {connecting.CATALOG}.main")
        for (view,) in connection.sql(_PUBLISHED).fetchall():
            connection.execute(f"drop view main.{identifier(view)}")
        connection.execute("drop schema v1 cascade; drop schema analysis cascade")
        # Unquoted, an empty text alone in its row would be a blank line.
        connection.execute(f"export database {literal(whole)} ({_CSV}, force_quote *)")
        shutil.copyfile(whole / SCHEMA, folder / SCHEMA)
        tables = _LOAD.findall((whole / "load.sql").read_text(encoding="utf-8"))
        (folder / "tables.txt").write_text("".join(f"{name} {table}\n" for table, name in tables))
        for _, name in tables:
            (folder / name).mkdir()
            with (whole / name).open("rb") as rows:
                for number, piece in enumerate(iter(partial(rows.read, PIECE_BYTES), b"")):
                    (folder / name / f"{number:05}").write_bytes(piece)


def assemble(folder: Path, db: Path) -> None:
    with connecting.connect() as connection:
        connecting.attach(connection, db, connecting.NEW_FILE)
        connection.execute(f"use {connecting.CATALOG}.main")
        connecting.confine_files(connection, folder)
        statements = connection.extract_statements((folder / SCHEMA).read_text(encoding="utf-8"))
        # The user's own may read the analysis.
        late = [each for each in statements if re.match(r"\s*CREATE (VIEW|MACRO)", each.query)]
        for statement in (each for each in statements if each not in late):
            connection.execute(statement.query)
        for line in (folder / "tables.txt").read_text().splitlines():
            name, table = line.split(" ", 1)
            with (joined := folder / "joined.csv").open("wb") as rows:
                rows.writelines(map(Path.read_bytes, sorted((folder / name).iterdir())))
            connection.execute(f"copy {table} from {literal(joined)} ({_READ_CSV})")
        if format_version(connection) > latest_version():
            raise BenchhouseError("the store was written by a newer benchhouse; upgrade benchhouse")
        migrate(connection)
        build(connection)
        for statement in late:
            connection.execute(statement.query.replace("CREATE", "CREATE OR REPLACE", 1))
        connection.execute(f"checkpoint {connecting.CATALOG}")
