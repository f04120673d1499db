"""Running people's own SQL, which can read the warehouse and do nothing else."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from difflib import get_close_matches
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation, StatementType
from duckdb.sqltypes import DuckDBPyType

from benchhouse.ingest.errors import BenchhouseError

from ..config import Config
from ..engine.quoting import identifier
from ..engine.sqlfiles import sql_text
from ..store.connecting import POLL_S, confine, reading

if TYPE_CHECKING:
    import polars as pl

T = TypeVar("T")
R = TypeVar("R")
Params = Mapping[str, object] | Sequence[object] | None

# Types, by DuckDB's ids. The simple ones become Python values without loss and without pytz.
NUMBER_TYPES = {"float", "double", "decimal", "bignum"} | {
    f"{sign}{size}"
    for sign in ("", "u")
    for size in ("tinyint", "smallint", "integer", "bigint", "hugeint")
}
SIMPLE_TYPES = NUMBER_TYPES | {"boolean", "varchar", "date", "timestamp"}
NESTED_TYPES = {"list", "array", "struct", "tuple", "map", "union", "variant"}

BATCH_ROWS = 2048

_MISSING_VIEW = re.compile(r"Table with name \"?(?:\w+\.)*(.+?)\"? does not exist")
_MISSING_COLUMN = re.compile(r'(?:Referenced column|does not have a column named) "(.+?)"')
_ONLY_THE_WAREHOUSE = (
    "SQL can read only the warehouse; use ingest to load files and export to write them"
)
_POSITION = re.compile(r"^LINE (\d+):", re.MULTILINE)


class Rows(NamedTuple):
    """A result that is fetched as it is read. Column names are unique."""

    columns: list[str]
    rows: Iterator[Sequence[object]]


def query(config: Config, sql: str, params: Params = None) -> "pl.DataFrame":
    import polars as pl

    with _sandbox(config) as connection:
        result = relation(connection, sql, params)
        # polars has no type for an interval that counts months, or a time of day with a zone.
        columns = [
            f"{column}::varchar" if re.search("INTERVAL|TIME WITH", str(kind)) else column
            for column, kind in positional_columns(result)
        ]
        return interruptibly(connection, pl.DataFrame, projected(result, columns))


@contextmanager
def stream(config: Config, sql: str, params: Params = None) -> Iterator[Rows]:
    with _sandbox(config) as connection:
        result = relation(connection, sql, params)
        if result.columns == ["explain_key", "explain_value"]:
            result = result.project("unnest(string_split(explain_value, chr(10))) as plan")
        printable = projected(result, [_printable(*pair) for pair in positional_columns(result)])
        as_json = [index for index, kind in enumerate(result.types) if kind.id in NESTED_TYPES]
        # A relation's own iter_rows would first read the whole result into memory.
        execute = partial(connection.execute, parameters=params)
        interruptibly(connection, execute, printable.sql_query())
        batches = iter(lambda: interruptibly(connection, connection.fetchmany, BATCH_ROWS), [])
        rows = chain.from_iterable(batches)
        yield Rows(printable.columns, (_decode(row, as_json) for row in rows) if as_json else rows)


@contextmanager
def _sandbox(config: Config) -> Iterator[DuckDBPyConnection]:
    with reading(config.db, memory_limit=config.memory_limit) as connection:
        confine(connection)
        with errors_explained(connection):
            yield connection


def schema(db: Path, view: str | None = None) -> "pl.DataFrame":
    from ..engine.frames import fetch

    with reading(db) as connection:
        if view is None:
            return fetch(connection, sql_text("queries/published_views"))
        name = published_view(connection, view)
        return fetch(connection, sql_text("queries/published_columns"), {"view": name})


def view_names(connection: DuckDBPyConnection) -> list[str]:
    return [name for name, *_ in connection.sql(sql_text("queries/published_views")).fetchall()]


def published_view(connection: DuckDBPyConnection, name: str) -> str:
    bare_name = name.lower().removeprefix("v1.").removeprefix("main.")
    if bare_name not in view_names(connection):
        raise BenchhouseError(_no_such_view(connection, name))
    return bare_name


def relation(connection: DuckDBPyConnection, sql: str, params: Params = None) -> DuckDBPyRelation:
    _keep_attached(connection, sql)
    if isinstance(params, str | bytes):
        raise BenchhouseError("give the parameters as a list, such as [value], or as a dict")
    run = partial(connection.sql, params=params)
    result: DuckDBPyRelation | None = interruptibly(connection, run, sql)
    if result is None:
        raise BenchhouseError("the SQL has no result: end it with a SELECT")
    return result


def _keep_attached(connection: DuckDBPyConnection, sql: str) -> None:
    """A confined connection may still reach the warehouse's own path, and DuckDB refuses writes to
    it only while it is attached. An import counts, as it runs statements that are not in `sql`."""
    for statement in connection.extract_statements(sql):
        is_import = statement.type == StatementType.PRAGMA and "import" in statement.query.lower()
        if is_import or statement.type in (StatementType.ATTACH, StatementType.DETACH):
            raise BenchhouseError(f"ATTACH, DETACH and IMPORT are refused: {_ONLY_THE_WAREHOUSE}")


def interruptibly(
    connection: DuckDBPyConnection,
    call: Callable[[T], R],
    argument: T,
    meanwhile: Callable[[], None] = lambda: None,
) -> R:
    """Make the call on another thread: DuckDB notices Ctrl-C only between its longest steps."""
    with ThreadPoolExecutor(max_workers=1) as worker:
        pending = worker.submit(call, argument)
        try:
            while wait([pending], POLL_S).not_done:
                meanwhile()
        except BaseException:
            connection.interrupt()
            raise
        return pending.result()


def positional_columns(result: DuckDBPyRelation) -> list[tuple[str, DuckDBPyType]]:
    """A reference to each column, with its type. Names will not do, as they may repeat."""
    return [(f"#{position}", kind) for position, kind in enumerate(result.types, start=1)]


def projected(
    result: DuckDBPyRelation, expressions: Sequence[str], names: Sequence[str] | None = None
) -> DuckDBPyRelation:
    """The result with an expression in place of each column, and repeated names numbered."""
    aliases = map(identifier, _unique(names or result.columns))
    return result.project(", ".join(map("{} as {}".format, expressions, aliases)))


def _unique(names: Sequence[str]) -> Iterator[str]:
    given = {name.lower() for name in names}
    used: set[str] = set()
    for name in names:
        candidate, copies = name, 0
        while candidate.lower() in used or (copies and candidate.lower() in given):
            copies += 1
            candidate = f"{name}_{copies}"
        used.add(candidate.lower())
        yield candidate


def _printable(column: str, kind: DuckDBPyType) -> str:
    if kind.id in NESTED_TYPES:
        return f"to_json({column})"
    if kind.id == "float":
        return f"{column}::varchar::double"  # directly, 0.1 would become 0.10000000149
    return column if kind.id in SIMPLE_TYPES else f"{column}::varchar"


def _decode(row: Sequence[object], as_json: Sequence[int]) -> Sequence[object]:
    values = list(row)
    for index in as_json:
        if isinstance(text := values[index], str):
            values[index] = json.loads(text)
    return values


@contextmanager
def errors_explained(connection: DuckDBPyConnection) -> Iterator[None]:
    """Turn DuckDB's complaints about someone's SQL into one line with a remedy."""
    try:
        yield
    except duckdb.Error as failure:
        raise BenchhouseError(_explain(connection, failure)) from failure


def _explain(connection: DuckDBPyConnection, failure: duckdb.Error) -> str:
    message, _, context = str(failure).partition("\n\n")
    if missing := _MISSING_VIEW.search(message):
        return _no_such_view(connection, missing[1])
    if missing := _MISSING_COLUMN.search(message):
        return _no_such_column(connection, missing[1], message.partition("Candidate bindings:")[2])
    if "read-only mode" in message:
        return "SQL cannot change the warehouse; ingest, forget and the other triage commands do"
    if isinstance(failure, duckdb.PermissionException):
        return _ONLY_THE_WAREHOUSE
    first_line, *details = message.splitlines()
    suggestion = [line for line in details if line.startswith("Did you mean")]
    found = isinstance(failure, duckdb.ParserException) and _POSITION.search(context)
    position = [f"(line {found[1]})"] if found else []
    return " ".join([first_line, *suggestion, *position])


def _no_such_view(connection: DuckDBPyConnection, name: str) -> str:
    near = get_close_matches(name.lower(), view_names(connection), n=3, cutoff=0.55)
    return f"there is no view named {name}.{_did_you_mean(near)} `benchhouse schema` lists them"


def _no_such_column(connection: DuckDBPyConnection, name: str, candidates: str) -> str:
    near = re.findall(r'"(?:\w+\.)?([^"]+)"', candidates)[:3]
    if not near:
        columns = "select distinct column_name from duckdb_columns() where schema_name = 'v1'"
        known = [column for (column,) in connection.sql(columns).fetchall() if column != name]
        near = get_close_matches(name, known, n=1)
    return (
        f"there is no column named {name}.{_did_you_mean(near)} "
        "`benchhouse schema VIEW` lists them, and text goes in 'single quotes'"
    )


def _did_you_mean(names: Sequence[str]) -> str:
    return f" Did you mean {' or '.join(names)}?" if names else ""
