"""A warehouse as text files that suit git: all but the analysis, which is derived again.

Rows are mostly appended, so of a table's pieces a new run changes only the last.
"""

import re
import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ...build.phases import build
from ...engine.quoting import literal
from .. import connecting
from ..blank import throwaway
from ..migrate import migrate, require_known_format
from ..users_tables import users_tables_kept

SCHEMA = "schema.sql"
PIECE_BYTES = 256 * 1024

_LOAD = re.compile(r"^COPY (.*) FROM '.*/([^/']+)' \(", re.MULTILINE)
_VIEW = re.compile(r'^(CREATE VIEW (?:"[^"]*"|[^"])*?) AS ')
_CSV = "format csv, header, nullstr '\\N'"
_READ_CSV = f"{_CSV}, auto_detect false, allow_quoted_nulls false, max_line_size 32000000"


def take_apart(db: Path, folder: Path) -> None:
    with (
        TemporaryDirectory(prefix="benchhouse-") as scratch,
        throwaway(db) as connection,
    ):
        whole = Path(scratch)
        with users_tables_kept(connection, db):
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
    with connecting.writing(db) as connection:
        connecting.confine_files(connection, folder)
        schema = connection.extract_statements((folder / SCHEMA).read_text(encoding="utf-8"))
        statements = [each.query.strip() for each in schema]
        # The user's own may read the analysis, and a view also what a migration has renamed.
        macros = [sql for sql in statements if sql.startswith("CREATE MACRO")]
        for sql in (sql for sql in statements if sql not in macros):
            connection.execute(_VIEW.sub(r"\1 WITH (DEFER_BINDING) AS ", sql))
        for line in (folder / "tables.txt").read_text().splitlines():
            name, table = line.split(" ", 1)
            with (joined := folder / "joined.csv").open("wb") as rows:
                rows.writelines(map(Path.read_bytes, sorted((folder / name).iterdir())))
            connection.execute(f"copy {table} from {literal(joined)} ({_READ_CSV})")
        require_known_format(connection, "the store")
        migrate(connection)
        build(connection)
        for sql in macros:
            connection.execute(sql.replace("CREATE", "CREATE OR REPLACE", 1))
        connection.execute(f"checkpoint {connecting.CATALOG}")
