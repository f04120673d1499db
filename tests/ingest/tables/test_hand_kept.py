"""Tables that people's own scripts append to."""

import json
import re
import shlex
from pathlib import Path

import polars as pl
import pytest

from benchhouse.ingest.errors import BenchhouseError
from tests.ingest.reading import pick, read, read_text, write
from tests.support import run

ROWS = "2025-01-01T10:00:00Z,aaaa111,parse,10\n2025-01-02T10:00:00Z,bbbb222,parse,20\n"
EXPECTED = [(1, "aaaa111", "parse", 0.01), (2, "bbbb222", "parse", 0.02)]


def summary(found):
    assert not found.errors
    return [(row.run_at.day, row.commit_sha, row.test_id, row.value) for row in found.rows]


def flags_in(message):
    return tuple(
        tuple(each.split("=", 1)) for each in shlex.split(message.split("--column", 1)[1])[::2]
    )


def saved_as(kind, text):
    if kind == "csv":
        return write("table.csv", text)
    frame = pl.read_csv(text.encode())
    if kind == "parquet":
        frame.write_parquet("table.parquet")
        return "table.parquet"
    lines = "\n".join(map(json.dumps, frame.to_dicts()))
    return write("table.json", lines if kind == "lines" else frame.to_dicts())


@pytest.mark.parametrize(
    "header",
    [
        "date,git_commit,benchmark,time_ms",
        "run_timestamp,rev,command,ms",
        "created_at,Git SHA,Scenario,Duration (ms)",
        "measured,short_hash,workload,vm_ms_median",
        "ts,engineCommit,case,elapsedMs",
    ],
)
@pytest.mark.parametrize("kind", ["csv", "lines", "array", "parquet"])
def test_usual_spellings(header, kind):
    found = read(saved_as(kind, f"{header}\n{ROWS}"))
    assert (summary(found), found.warnings, found.rejects) == (EXPECTED, [], [])


@pytest.mark.parametrize("kind", ["csv", "array"])
def test_a_refusal_shows_flags_that_work(kind):
    path = saved_as(kind, f"Tag,Stand,Was Lief,Dauer\n{ROWS}")
    (error,) = read(path).errors
    flags = flags_in(error)
    assert dict(flags) == {"commit": "Stand", "test": "Was Lief", "value": "Dauer"}
    found = read(path, columns=flags, lower_is_better=("Dauer",))
    assert summary(found) == [(1, "aaaa111", "parse", 10), (2, "bbbb222", "parse", 20)]


def test_a_table_that_is_skipped_in_a_folder_shows_them_too():
    write("runs/good.csv", f"date,commit,test,ms\n{ROWS}")
    write("runs/other.csv", f"Tag,Stand,Was,Dauer\n{ROWS}")
    assert "--column value=Dauer" in read("runs").warnings[0]


def test_a_commit_is_not_dropped_in_silence():
    found = read_text(f"date,build,test,ms\n{ROWS}")
    assert flags_in(found.warnings[0]) == (("commit", "build"),)
    undated = re.sub("2025.*Z,", "", f"build,test,ms\n{ROWS}")
    assert flags_in(read_text(undated).errors[0]) == (("commit", "build"),)


def test_a_choice_overrules_a_name_and_an_earlier_choice():
    text = "date,commit,lib,name,what,ms,n_ms\n2025-01-01,fff0000,aaaa111,me,parse,10,7\n"
    roles = [("test", "lib"), ("test", "what"), ("commit", "LIB"), ("value", "ms")]
    found = read_text(text, columns=(*roles, ("meta", "name"), ("ignore", "commit")))
    assert summary(found) == EXPECTED[:1]
    assert found.runs[0].metadata == {"name": "me"}
    assert found.warnings == ["input: ignored columns: n_ms"]


def test_a_misspelt_choice_is_reported():
    text = f"date,commit,test,ms\n{ROWS}"
    assert read_text(text, columns=(("runner", "hots"),)).warnings == [
        "--column runner=hots matches no column; there are date, commit, test, ms"
    ]
    with pytest.raises(BenchhouseError, match="cannot have the role 'tset'; choose from test"):
        read_text(text, columns=(("tset", "test"),))


def history(header, *rows, has_own_times=False):
    lines = [
        f"2025-01-0{day}T10:0{at * has_own_times}:00Z,{f'{day}a' * 4},{row}\n"
        for day in (1, 2)
        for at, row in enumerate(rows if day == 1 else reversed(rows))
    ]
    return f"date,commit,{header}\n{''.join(lines)}"


@pytest.mark.parametrize("has_own_times", [False, True])
@pytest.mark.parametrize(
    ("header", "rows", "ids"),
    [
        ("test,threads,ms", ["get,1,1.5", "get,8,2.5"], ["get[1]", "get[8]"]),
        ("test,backend,value,unit", ["get,a,1.5,ms", "get,b,2.5,ms"], ["get[a]", "get[b]"]),
        ("test,threads,ms", ["get,1.0,1.5", "get,8.0,2.5"], ["get[1]", "get[8]"]),
        ("batch_size,load_ms", ["1,1.5", "8,2.5"], ["load[1]", "load[8]"]),
    ],
)
def test_parameters_come_before_position(header, rows, ids, has_own_times):
    found = read_text(history(header, *rows, has_own_times=has_own_times))
    assert set(pick(found.rows, "test_id", "value")) == set(zip(ids, [0.0015, 0.0025], strict=True))
    alone = read_text(history(header, rows[0]))
    assert set(pick(alone.rows, "test_id")) == {ids[0]}


@pytest.mark.parametrize("has_own_times", [False, True])
@pytest.mark.parametrize("header", ["test,flavour,ms", "backend,flavour,ms"])
def test_a_column_that_may_be_a_parameter_is_asked_about(header, has_own_times):
    text = history(header, "get,a,1.5", "get,b,2.5", has_own_times=has_own_times)
    assert "differ in flavour; pass --column param=flavour" in read_text(text).errors[0]
    found = read_text(text, columns=(("param", "flavour"),))
    assert set(pick(found.rows, "test_id")) == {"get[a]", "get[b]"}


def test_a_duration_may_be_written_as_a_clock_shows_it():
    found = read_text(history("test,duration", "a,0:01:23.5", "b,2:03.25", "c,1:00:00"))
    assert set(pick(found.rows, "value", "unit")) == {(83.5, "s"), (123.25, "s"), (3600, "s")}


def test_a_table_of_too_many_columns_is_refused():
    Path("wide.csv").write_text("\n".join([",".join(["date", *map(str, range(20_000))])] * 2))
    assert "more than the limit of 5,000 columns" in run("ingest", "wide.csv").stderr


def test_parameters_survive_a_row_of_totals_and_a_longer_sweep():
    text = history("test,threads,ms", "get,1,1.5", "get,2,1.5")
    text += "2025-01-02T10:00:00Z,2a2a2a2a,get,4,1\n,,Total,7,9\n"
    assert set(pick(read_text(text).rows, "test_id")) == {"get[1]", "get[2]", "get[4]"}


def test_a_parameter_keeps_its_name():
    found = read_text(history("test,threads,ms", "get,1,1.5"), columns=(("param", "threads"),))
    assert pick(found.rows[:1], "test_id", "param_values", "named_params") == [
        ("get[1]", '["1"]', '{"threads": "1"}')
    ]


@pytest.mark.parametrize("tags", ["abcd", "aaab"])
def test_a_remark_on_a_second_run_does_not_split_a_series(tags):
    runs = ["01,aaaa111", "02,aaaa111", "03,bbbb222", "04,bbbb222"]
    rows = map(",".join, zip(runs, tags, strict=True))
    text = "date,commit,tag,test,ms\n" + "".join(f"2025-01-{row},get,1\n" for row in rows)
    assert set(pick(read_text(text).rows, "test_id")) == {"get"}


def test_numbered_trials_are_runs():
    found = read_text(history("test,trial,ms", "get,1,1.5", "get,2,1.6"))
    assert (len(found.runs), set(pick(found.rows, "test_id"))) == (4, {"get"})


def test_what_git_says_instead_of_a_commit():
    text = "date,commit,cpu,load_ms\n2025-01-01,aaaa111-dirty,M2,1\n2025-01-02,unknown,M2,1\n"
    assert pick(read_text(text).runs, "commit_sha", "is_dirty", "metadata") == [
        ("aaaa111", True, {"cpu": "M2"}),
        (None, False, {"cpu": "M2"}),
    ]


def test_a_header_and_a_column_of_units_have_to_agree():
    text = "date,commit,test,time_ms,unit\n" + ROWS.replace("\n", ",ms\n")
    assert summary(read_text(text)) == EXPECTED
    text = text.replace("20,ms", "20,us")
    flags = flags_in(read_text(text).errors[0].partition(", or")[0])
    assert summary(read_text(text, columns=flags)) == EXPECTED


def test_metrics_whose_names_differ_only_by_unit_stay_apart():
    found = read_text(history("test,get_ms,get_ops", "a,1,2"))
    assert set(pick(found.rows, "test_id", "metric")) == {("a", "get_ms"), ("a", "get_ops")}


def test_a_metric_may_be_new_in_the_last_row_of_json():
    rows = [{"pr": 1, "commit": f"a{number:06}", "a_ms": 1} for number in range(600)]
    rows[-1] |= {"b_ms": 2, "machine_info": {"cores": 2}}
    found = read_text(rows)
    assert pick(found.rows[-2:], "test_id", "line") == [("a", 2997), ("b", 2997)]


def test_an_array_that_is_cut_off_is_refused():
    text = json.dumps([{"pr": 1, "test": name, "ops": 1} for name in "ab"])
    assert len(read_text(text).rows) == 2
    assert "may be truncated" in read_text(text[:-1]).errors[0]
