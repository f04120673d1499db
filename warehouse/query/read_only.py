"""Running people's own SQL, which can read the warehouse and do nothing else."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from difflib import get_close_matches
from functools import partial
from itertools import chain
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
    """The result of read-only SQL. `params` fill `?` from a list, or `$name` from a dict."""
    import polars as pl

    with _sandbox(config) as connection:
        result = converted(relation(connection, sql, params), _for_polars)
        return interruptibly(connection, lambda: pl.DataFrame(result))


@contextmanager
def stream(config: Config, sql: str, params: Params = None) -> Iterator[Rows]:
    with _sandbox(config) as connection:
        result = relation(connection, sql, params)
        if result.columns == ["explain_key", "explain_value"]:
            result = result.project("unnest(string_split(explain_value, chr(10))) as plan")
        printable = converted(result, _printable)
        as_json = [index for index, kind in enumerate(result.types) if kind.id in NESTED_TYPES]
        # A relation's own iter_rows would first read the whole result into memory.
        interruptibly(connection, lambda: connection.execute(printable.sql_query(), params))
        fetch_batch = partial(interruptibly, connection, lambda: connection.fetchmany(BATCH_ROWS))
        rows = chain.from_iterable(iter(fetch_batch, []))
        yield Rows(printable.columns, (_decode(row, as_json) for row in rows) if as_json else rows)


@contextmanager
def _sandbox(config: Config) -> Iterator[DuckDBPyConnection]:
    with reading(config.db, memory_limit=config.memory_limit) as connection:
        confine(connection)
        with errors_explained(connection):
            yield connection


def schema(config: Config, view: str | None = None) -> "pl.DataFrame":
    """The views, or one view's columns, with their descriptions."""
    from ..engine.frames import fetch

    with reading(config.db) as connection:
        if view is None:
            return fetch(connection, sql_text("queries/published_views"))
        name = view.lower().removeprefix("v1.").removeprefix("main.")
        if name not in view_names(connection):
            raise BenchhouseError(_no_such_view(connection, view))
        return fetch(connection, sql_text("queries/published_columns"), {"view": name})


def view_names(connection: DuckDBPyConnection) -> list[str]:
    return [name for name, *_ in connection.sql(sql_text("queries/published_views")).fetchall()]


def relation(connection: DuckDBPyConnection, sql: str, params: Params = None) -> DuckDBPyRelation:
    _keep_attached(connection, sql)
    if isinstance(params, str | bytes):
        raise BenchhouseError("give the parameters as a list, such as [value], or as a dict")
    result = interruptibly(connection, lambda: connection.sql(sql, params=params))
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
    call: Callable[[], T],
    meanwhile: Callable[[], None] = lambda: None,
) -> T:
    """Make the call on another thread: DuckDB notices Ctrl-C only between its longest steps."""
    with ThreadPoolExecutor(max_workers=1) as worker:
        pending = worker.submit(call)
        try:
            while wait([pending], POLL_S).not_done:
                meanwhile()
        except BaseException:
            connection.interrupt()
            raise
        return pending.result()


def converted(
    result: DuckDBPyRelation,
    convert: Callable[[str, DuckDBPyType], str],
    rename: Callable[[str], str] = str,
) -> DuckDBPyRelation:
    """The result with each column's SQL passed through `convert`, and repeated names numbered."""
    unique = result.project("*")
    columns = [
        f"{convert(identifier(name), kind)} as {identifier(rename(name))}"
        for name, kind in zip(unique.columns, unique.types, strict=True)
    ]
    return unique.project(", ".join(columns))


def _for_polars(column: str, kind: DuckDBPyType) -> str:
    """polars has no type for an interval that counts months, or a time of day with a zone."""
    return f"{column}::varchar" if re.search("INTERVAL|TIME WITH", str(kind)) else column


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
        known = "select distinct column_name from duckdb_columns() where schema_name = 'v1'"
        names = re.findall(r'"(?:\w+\.)?([^"]+)"', message.partition("Candidate bindings:")[2])
        names = names or [name for (name,) in connection.sql(known).fetchall()]
        remedy = "`benchhouse schema VIEW` lists them, and text goes in 'single quotes'"
        return f"{_no_such('column', missing[1], names)} {remedy}"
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
    return f"{_no_such('view', name, view_names(connection))} `benchhouse schema` lists them"


def _no_such(kind: str, name: str, known: Sequence[str]) -> str:
    near = " or ".join(get_close_matches(name.lower(), {*known} - {name}, cutoff=0.55))
    return f"there is no {kind} named {name}." + (f" Did you mean {near}?" if near else "")
