import csv
import io
import json
from datetime import timedelta
from pathlib import Path

import polars as pl
import pytest

from benchhouse import BenchhouseError, Warehouse
from tests.support import query, run, run_ok


def printed(db, output_format, sql):
    return run_ok("query", "--db", db, "--format", output_format, sql).stdout


def test_sql_comes_inline_from_a_file_or_from_stdin(sample_db):
    sql = "-- every run\nselect count(*) as µ from runs;"
    Path("utf8.sql").write_text(sql, encoding="utf-8-sig")
    Path("powershell.sql").write_text(sql, encoding="utf-16")
    command = ["query", "--db", sample_db, "--format", "json"]

    for source in ([sql], ["--file", "utf8.sql"], ["--file", "powershell.sql"], [], ["-"]):
        assert run(*command, *source, stdin=sql).json() == [{"µ": 7}]


@pytest.mark.parametrize(
    ("expression", "as_json", "as_csv"),
    [
        ("interval '1 month 2 days'", "1 month 2 days", "1 month 2 days"),
        ("'nan'::double", None, "nan"),
        ("[1.5, 'inf'::double]", [1.5, None], "[1.5, null]"),
        ("['a,b', '=c']", ["a,b", "=c"], '["a,b", "=c"]'),
        ("-1.50::decimal(5, 2)", -1.5, "-1.50"),
        ("0.1::float", 0.1, "0.1"),
        ("(1::hugeint << 100) + 1", 2**100 + 1, str(2**100 + 1)),
        ("timestamp '2024-05-01 10:00'", "2024-05-01T10:00:00", "2024-05-01 10:00:00"),
        ("timestamptz '2024-05-01 10:00+02'", "2024-05-01 08:00:00+00", "2024-05-01 08:00:00+00"),
        ("{'wait': interval 1 day}", {"wait": "1 day"}, '{"wait": "1 day"}'),
        ("map {1: true}", {"1": True}, '{"1": true}'),
        (r"'\xFFa'::blob", r"\xFFa", r"\xFFa"),
        ("true", True, "true"),
        ("null", None, ""),
        ("'=1+1'", "=1+1", "'=1+1"),
    ],
)
def test_each_kind_of_value_prints(sample_db, expression, as_json, as_csv):
    sql = f"select {expression} as x"

    assert json.loads(printed(sample_db, "json", sql), parse_constant=pytest.fail) == [
        {"x": as_json}
    ]
    assert list(csv.reader(io.StringIO(printed(sample_db, "csv", sql)))) == [["x"], [as_csv]]


@pytest.mark.parametrize("output_format", ["table", "csv", "json", "markdown"])
def test_the_extremes_of_every_type_print(sample_db, output_format):
    text = printed(sample_db, output_format, "from test_all_types()")

    assert "timestamp_tz" in text
    assert "-9223372036854775808" in text


def test_repeated_column_names_are_numbered(sample_db):
    sql = "select 1 as a, 2 as a, 3 as a"

    assert query(sample_db, sql) == [{"a": 1, "a_1": 2, "a_2": 3}]
    assert Warehouse(sample_db).query(sql).columns == ["a", "a_1", "a_2"]


def test_no_rows(sample_db):
    sql = "select pr from runs where false"

    assert query(sample_db, sql) == []
    assert printed(sample_db, "csv", sql) == "pr\n"
    assert printed(sample_db, "table", sql).endswith("(no rows)\n")


def test_a_script_prints_its_last_result(sample_db):
    sql = "create temp macro twice(x) as 2 * x; select twice(count(*)) as n from runs"

    assert query(sample_db, sql) == [{"n": 14}]


def test_explain_prints_the_plan_on_several_lines(sample_db):
    assert printed(sample_db, "table", "explain from store.runs").count("\n") > 4


def test_the_first_rows_arrive_before_the_last_are_computed(sample_db):
    sql = "select if(range < 20_000_000, range, error('too far')) as n from range(20_000_001)"

    with Warehouse(sample_db).stream(sql) as (columns, rows):
        assert (columns, next(rows)) == (["n"], (0,))


def test_the_api_returns_typed_frames(sample_db):
    frame = Warehouse(sample_db).query(
        "select count(*) as runs, ['a'] as names, interval 1 month as wait, now() as at from runs"
    )

    assert frame.dtypes[:3] == [pl.Int64, pl.List(pl.String), pl.String]
    assert frame.row(0)[:3] == (7, ["a"], "1 month")
    assert frame["at"][0].utcoffset() == timedelta(0)


@pytest.mark.parametrize(
    "sql",
    [
        "delete from store.runs",
        "with gone as (delete from store.runs returning *) from gone",
        "drop view results",
        "create table mine as select 1",
        "copy runs to 'out.csv'",
        "copy runs to 'sample.duckdb' (format csv)",
        "with written as (copy runs to 'out.csv') select 1",
        "export database 'out'",
        "attach 'out.duckdb' (read_write)",
        "attach ':memory:' as m; use m; detach benchhouse; attach 'sample.duckdb' as w;"
        " delete from w.store.measurements; select 1",
        "attach ':memory:' as m; use m; attach or replace ':memory:' as benchhouse;"
        " copy (select 1) to 'sample.duckdb' (format csv, use_tmp_file false); select 1",
        "explain analyze attach ':memory:' as m",
        "prepare later as detach benchhouse",
        "copy runs to 'sample.duckdb.wal' (format csv)",
        "from 'private.csv'",
        "set enable_external_access = true; from 'private.csv'",
    ],
)
def test_sql_can_touch_nothing_and_read_only_the_warehouse(sample_copy, tmp_path, sql):
    Path("private.csv").write_text("word\nsecret\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    outcome = run("query", "--db", sample_copy, sql)

    assert (outcome.status, outcome.stdout, outcome.stderr.count("\n")) == (2, "", 1)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("sql", "advice"),
    [
        ("from regresions", "Did you mean regressions"),
        ("from v1.rsults", "Did you mean results"),
        ("from zzz", "`benchhouse schema`"),
        ("select chnge_pct from results", "Did you mean change_pct"),
        ("select r.runer from runs r", "Did you mean runner"),
        ("select medain(value) from results", 'Did you mean "median"'),
        ("select 1\nfrom runs where", "syntax error"),
        ("select\nfrom from", "(line 2)"),
        ("-- nothing", "no result"),
        ("select test_id::int from results", "Conversion Error"),
    ],
)
def test_mistakes_get_one_line_of_advice(sample_db, sql, advice):
    outcome = run("query", "--db", sample_db, stdin=sql)

    assert (outcome.status, outcome.stdout, outcome.stderr.count("\n")) == (2, "", 1)
    assert advice in outcome.stderr


@pytest.mark.parametrize(
    "sql", ["DETACH benchhouse", "import database 'x'", "pragma import_database('x')"]
)
def test_statements_that_could_let_go_of_the_warehouse_stop_the_whole_script(sample_db, sql):
    with pytest.raises(BenchhouseError, match="ATTACH, DETACH and IMPORT are refused"):
        Warehouse(sample_db).query(f"create temp table t as select error('ran'); {sql}; select 1")


def test_parameters_are_bound_as_values(sample_db):
    warehouse, text = Warehouse(sample_db), "x'; drop view runs; --"
    named = "select $text as t, count(*) as n from runs where pr in $prs"

    assert warehouse.query("select ? as t, ? + 1 as n", [text, 2]).rows() == [(text, 3)]
    assert warehouse.query(named, {"text": text, "prs": [2308]}).rows() == [(text, 2)]
    with warehouse.stream(named, {"text": text, "prs": [2308]}) as (_, rows):
        assert list(rows) == [(text, 2)]
    for too_few in ([], None, "x"):
        with pytest.raises(BenchhouseError, match="parameter"):
            warehouse.query("select ?", too_few)


def test_the_api_raises_its_own_error(sample_db):
    with pytest.raises(BenchhouseError, match="Did you mean runs"):
        Warehouse(sample_db).query("from run")


def test_schema_describes_every_view_and_column(sample_db):
    views = run("schema", "--db", sample_db, "--format", "json").json()
    columns = run("schema", "v1.RUNS", "--db", sample_db, "--format", "json").json()

    assert {"runs", "results", "regressions", "rejects"} <= {view["view"] for view in views}
    assert [column["column"] for column in columns] == list(query(sample_db, "from runs")[0])
    assert all(row["description"] for row in views + columns)
    assert "Did you mean results" in run("schema", "result", "--db", sample_db).stderr
