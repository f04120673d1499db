"""What the cells of a long table mean."""

from datetime import UTC, datetime

import pytest

from benchhouse.ingest.batch import Run
from benchhouse.ingest.errors import InputError
from tests.ingest.tables.reading import read, small_pieces


def test_ops_and_a_pull_request():
    found = read(
        "project,runner,commit_sha,run_at,test_id,ops,pr,base_sha,baseline_ops\n"
        "p,CPU,aaa,2024-01-01,t,40,,,\n"
        "p,CPU,bbb,,t,40,7.0,aaa,100\n"
    )
    assert list(found.runs.values()) == [
        Run("input", "p", "CPU", commit_sha="aaa", run_at=datetime(2024, 1, 1, tzinfo=UTC)),
        Run("input", "p", "CPU", pr=7, commit_sha="bbb", base_sha="aaa"),
    ]
    assert found.select("metric", "unit", "higher_is_better", "value", "baseline_value") == [
        ("ops", "ops/s", True, 40, None),
        ("ops", "ops/s", True, 40, 100),
    ]


def test_what_the_table_lacks_is_left_for_hints():
    assert read("test_id,ops\nt,1\n").runs == {0: Run("input")}


def test_a_metric_names_the_test_where_nothing_else_does():
    found = read("commit,metric,value,unit\na,startup,2,ms\n")
    assert found.select("test_id", "metric", "value") == [("startup", "time", 0.002)]


def test_units_are_normalised_exactly():
    found = read(
        "commit,test_id,value,unit,baseline_value,spread\n"
        "a,t,1.1,us,2.2,0.3\nb,t,990,ns,,\nb,t,3.0422,KOps/s,,\nb,t,1.5,KiB,,\nb,u,1e-7,ms,,\n"
    )
    assert found.select("metric", "unit", "original_unit", "value", "baseline_value", "spread") == [
        ("time", "s", "us", 1.1e-6, 2.2e-6, 3e-7),
        ("time", "s", "ns", 9.9e-7, None, None),
        ("ops", "ops/s", "KOps/s", 3042.2, None, None),
        ("bytes", "B", "KiB", 1536, None, None),
        ("time", "s", "ms", 1e-10, None, None),
    ]


def test_value_wins_over_ops_which_stands_in_where_there_is_none():
    found = read(
        "test_id,metric,unit,value,ops,baseline_ops\na,time,s,0.5,2,4\nb,median_time,s,,2,4\n"
    )
    assert found.select("metric", "unit", "higher_is_better", "value", "baseline_value") == [
        ("time", "s", False, 0.5, 0.25),
        ("median_ops", "ops/s", True, 2, 4),
    ]


def test_an_unknown_direction_names_the_flags_that_settle_it():
    text = "test_id,value,unit\na,1,ms\nb,5,points\n"
    with pytest.raises(InputError, match=r"input:2: .*--higher-is-better points"):
        read(text.replace("a,1,ms\n", ""))
    found = read(text + "c,6,points\n")
    (reject,) = found.rejects
    assert (found.column("test_id"), reject.line, reject.text) == (["a"], 3, "b, c")
    assert "--higher-is-better points" in reject.reason
    assert read(text, higher_is_better=("points",)).column("higher_is_better") == [False, True]
    assert read("test_id,value,higher_is_better\nb,5,TRUE\n").column("higher_is_better") == [True]


def test_failed_and_skipped_tests_have_no_value():
    found = read("test_id,ops,status\na,0,failed\nb,,Skipped\nc,crash,error\nd,0,ok\n")
    assert found.select("status", "value") == [
        ("failed", None),
        ("skipped", None),
        ("failed", None),
        ("ok", 0),
    ]


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("value", "", "empty"),
        ("value", "NaN", "not finite"),
        ("value", "1e999", "not a finite number"),
        ("value", "1e308", "too large"),
        ("value", "#DIV/0!", "value '#DIV/0!'"),
        ("unit", "", "no unit"),
        ("test_id", "", "no test_id"),
        ("commit_sha", "1.23E+06", "format the column as text"),
        ("run_at", "soon", "'soon' is not a date"),
        ("pr", "99999999999", "not a whole number"),
        ("samples", "2.5", "not a whole number"),
        ("status", "maybe", "not ok, failed or skipped"),
        ("higher_is_better", "up", "neither true nor false"),
        ("param_values", "a-b", "not a JSON array"),
    ],
)
def test_a_bad_cell_costs_only_its_row(column, cell, cause):
    good = {"test_id": "a", "value": "1.5", "unit": "KOps/s"}
    good.setdefault(column, "")
    bad = ",".join((good | {"test_id": "b", column: cell}).values())
    found = read(f"{','.join(good)}\n{bad}\n{','.join(good.values())}\n")
    assert found.select("test_id", "value") == [("a", 1500)]
    [reject] = found.rejects
    assert (reject.line, reject.text) == (2, bad)
    assert cause in reject.reason


def test_rows_of_a_run_may_lie_in_different_pieces(monkeypatch):
    small_pieces(monkeypatch, block_bytes=1)
    rows = [f"{commit},{test},1\n" for test in "abc" for commit in ("x", " y", "z")]
    found = read("commit,test_id,ops\n" + "".join(rows) + "y,d,1\n")
    assert found.batches > 3
    assert found.column("run") == [0, 1, 2] * 3 + [1]


def test_run_id_tells_apart_runs_that_are_otherwise_alike():
    found = read("run_id,commit,test_id,ops\n1,x,a,1\n2,x,a,2\n")
    assert found.select("run", "test_id") == [(0, "a"), (1, "a")]


@pytest.mark.parametrize("in_pieces", [False, True])
def test_a_repeated_test_is_kept_apart(in_pieces, monkeypatch):
    if in_pieces:
        small_pieces(monkeypatch, block_bytes=1, rows=1)
    found = read("commit,test_id,ops\nx,a,1\nx,a #3,2\ny,a,3\nx,a,4\nx,a,5\n")
    assert found.column("test_id") == ["a", "a #3", "a", "a #2", "a #4"]
    [warning] = found.warnings
    assert warning.startswith("input:5: a appears more than once")


def test_warnings_about_repeats_are_few():
    found = read("test_id,ops\n" + "".join(f"t{number},1\n" for number in range(200)) * 2)
    assert len(found.rows) == 400
    assert len(found.warnings) == 5


@pytest.mark.parametrize("in_pieces", [False, True])
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "7", "2,5"], [1.234, 7, 2.5]),
        (["1,234", "7", "2.5"], [1234, 7, 2.5]),
        (["1,234", "7", "1,234,567"], [1234, 7, 1234567]),
        (["1.234", "7", "2,5"], [1234, 7, 2.5]),
        (["1.234", "7", "2.5"], [1.234, 7, 2.5]),
        (["2,5", "3,5", "4.5"], [2.5, 3.5]),
    ],
)
def test_the_column_settles_the_decimal_mark(cells, values, in_pieces, monkeypatch):
    if in_pieces:
        small_pieces(monkeypatch, block_bytes=1, rows=1)
    found = read("test_id;ops\n" + "".join(f"t{at};{cell}\n" for at, cell in enumerate(cells)))
    assert found.column("value") == values
    assert len(found.rejects) == len(cells) - len(values)


def test_another_column_settles_the_decimal_mark():
    assert read("test_id;ops;spread\na;1,234;0,5\n").column("value") == [1.234]


def test_a_point_that_nothing_settles_is_decimal_but_noted_among_semicolons():
    assert read("test_id,ops\na,1.234\n").warnings == []
    found = read("test_id;ops\na;1.234\n")
    assert found.column("value") == [1.234]
    assert "decimal point" in found.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('test_id,ops\na,12\nb,"1,234"\n', r"input:3: ops '1,234' could be 1234 or 1\.234"),
        ("test_id,ops,date\na,1,01/01/2024\nb,1,03/04/2024\n", "input:3: '03/04/2024' could be"),
    ],
)
def test_what_nothing_settles_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_formula_escaping_is_undone():
    found = read("runner,test_id,ops\n'@gpu,'=SUM(A1),1\n'@gpu,''-x,1\n'@gpu,'quoted',1\n")
    assert found.column("test_id") == ["=SUM(A1)", "'-x", "'quoted'"]
    assert set(found.column("runner")) == {"@gpu"}


def test_an_export_keeps_its_origin_and_its_place_in_git():
    found = read(
        "run_id,commit_order,order_basis,source,source_line,test_id,ops,change_pct\n"
        "r1,5,git,page.md,12, a ,1,-3\nr2,6,run_time,data.js,,b,1,\nr3,,off_main,data.js,,c,1,\n"
    )
    assert found.select("source", "line", "test_id", "git_position", "is_off_main") == [
        ("page.md", 12, " a ", 5, False),
        ("data.js", None, "b", None, False),
        ("data.js", None, "c", None, True),
    ]
    assert found.warnings == []


@pytest.mark.parametrize("columns", ["params\n{},8-fast", "threads,mode\n{},8,fast"])
def test_an_id_shows_its_parameters_once(columns):
    for name in ("get", "get[8-fast]"):
        text = f"ops,test_id,{columns.format(f'1,{name}')}\n"
        assert read(text).column("test_id") == ["get[8-fast]"]


def test_a_source_column_alone_is_not_taken_for_the_origin():
    assert read("source,test_id,ops\ncache,a,1\n").select("source", "line") == [("input", 2)]


def test_a_negative_time_or_rate_is_rejected_but_a_negative_difference_is_not():
    found = read("test_id,metric,value,unit\na,,-1,ms\nb,,-1,ops/s\nc,clock_skew,-1,ms\n")
    assert found.select("test_id", "value") == [("c", -0.001)]
    assert [reject.line for reject in found.rejects] == [2, 3]


@pytest.mark.parametrize("text", ["name,value\na,12.5 ms\n", "name,mean,unit\na,12.5,ms\n"])
def test_other_ways_to_give_a_value_and_its_unit(text):
    assert read(text).select("metric", "value", "original_unit") == [("time", 0.0125, "ms")]


def test_the_date_and_the_time_may_have_a_column_each():
    found = read("Date,Time,test,ops\n2024-01-01,10:00,a,1\n2024-01-01,2:30 PM,a,2\n")
    assert [run.run_at.hour for run in found.runs.values()] == [10, 14]


@pytest.mark.parametrize("cell", ['="0123456"', "'0123456"])
def test_a_sha_that_was_protected_from_a_spreadsheet(cell):
    assert read(f"commit,test,ops\n{cell},a,1\n").column("commit_sha") == ["0123456"]


def test_a_row_of_totals_costs_only_itself():
    found = read("commit,test,ops\nabc1234,a,1\n,Total,1\n")
    assert (found.column("test_id"), [reject.line for reject in found.rejects]) == (["a"], [3])


def test_half_an_emoji_in_a_cell_of_json_is_replaced():
    found = read('test,ops,metadata,param_values\na,1,"{""k"": ""\\ud83d""}","[""\\ud83d""]"\n')
    assert found.select("metadata", "param_values") == [({"k": "\ufffd"}, '["\\ufffd"]')]
