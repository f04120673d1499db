"""Each view, from the rows in views/input to those in views/expected."""

import csv
import re
from pathlib import Path

import duckdb
import pytest

from benchhouse import Warehouse
from benchhouse.engine.sqlfiles import SQL_ROOT
from tests.sql.scenes import audit

CASE = Path(__file__).parent / "views"
VIEWS = sorted(path.stem for path in (SQL_ROOT / "v1").glob("*.sql"))
# The other views need commands or histories of their own, and are tested with those.
EXPECTED = sorted(path.stem for path in (CASE / "expected").glob("*.csv"))


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("views") / "views.duckdb")
    warehouse.ingest(CASE / "input")
    return warehouse.db


@pytest.fixture
def client(db):
    """A bare DuckDB connection, which knows nothing of benchhouse."""
    with duckdb.connect(db, read_only=True) as connection:
        yield connection


def comparable(row):
    cells = [cell or "" for cell in row]
    return [f"{float(cell):.3g}" if re.fullmatch(r"-?[\d.]+", cell) else cell for cell in cells]


@pytest.mark.parametrize("view", EXPECTED)
def test_view_has_the_expected_rows(client, view):
    with (CASE / "expected" / f"{view}.csv").open(encoding="utf-8") as file:
        columns, *expected = csv.reader(file)
    as_text = ", ".join(f'"{column}"::varchar' for column in columns)

    found = client.sql(f"select {as_text} from v1.{view}").fetchall()

    assert sorted(map(comparable, found)) == sorted(map(comparable, expected))


def test_every_view_and_column_has_a_comment_under_both_names(client):
    described = client.sql(
        "select schema_name, view_name, bool_and(views.comment != '' and columns.comment != '')"
        " from duckdb_views() as views inner join duckdb_columns() as columns"
        " using (schema_name) where view_name = table_name and not views.internal"
        " and schema_name != 'analysis' group by all"
    ).fetchall()

    assert sorted(described) == [
        (schema, view, True) for schema in ("main", "v1") for view in VIEWS
    ]


def test_views_avoid_what_older_clients_cannot_bind(client):
    definitions = client.sql("select sql from duckdb_views() where schema_name = 'v1'").fetchall()
    macros = dict(
        client.sql(
            "select function_name, macro_definition from duckdb_functions()"
            " where schema_name = 'analysis'"
        ).fetchall()
    )
    reached = [sql for (sql,) in definitions]
    for sql in reached:
        reached += [macros.pop(name) for name in list(macros) if f"analysis.{name}(" in sql]

    assert len(reached) > len(definitions)
    assert [sql for sql in reached if re.search(r'\bif"?\(', sql)] == []


def test_audits_pass_until_a_row_is_damaged(db, tmp_path):
    copy = tmp_path / "damaged.duckdb"
    copy.write_bytes(db.read_bytes())
    assert audit(Warehouse(copy)) == {}

    with duckdb.connect(copy) as connection:
        connection.execute("insert into store.measurements from store.measurements limit 1")

    assert set(audit(Warehouse(copy))) >= {"keys_are_unique", "no_row_is_lost"}
