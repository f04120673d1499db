"""One bad value costs one value, in any format."""

import json

import pytest

from tests.ingest.reading import pick, read_text
from tests.ingest.tables.reading import small_pieces

HEADER = "commit,date,test,metric,value,unit,baseline_value\n"


def rows(*cells):
    return HEADER + "".join(f"abc1234,2025-01-01,{each}\n" for each in cells)


def test_a_time_of_zero_is_a_failed_run():
    found = read_text(rows("load,,0,ms,", "load,,0,MB/s,", "load,,0,allocs,", "save,,2,ms,0"))
    assert pick(found.rows, "metric", "status", "value", "baseline_value") == [
        ("time", "failed", None, None),
        ("throughput", "failed", None, None),
        ("allocs", "ok", 0, None),
        ("time", "ok", 0.002, None),
    ]
    assert found.warnings == [
        "input:2: load has a time of exactly 0, as does 1 more result; "
        "that is taken for a failed run"
    ]


def test_a_time_that_a_good_run_may_not_spend_can_be_zero():
    found = read_text(rows("a,system_time,0,s,", "a,gctime,0,ns,", "gc_pause,,0,ms,", "a,,0,B/s,"))
    assert (pick(found.rows, "value"), found.warnings) == ([0, 0, 0, 0], [])


def test_a_time_is_known_by_its_name_where_it_has_no_unit():
    found = read_text("date,commit,latency,errors\n2025-01-01,abc1234,0,0\n")
    assert pick(found.rows, "test_id", "status") == [("latency", "failed"), ("errors", "ok")]


def test_a_tools_file_is_screened_too():
    entries = [{"name": name, "unit": "ms", "value": 0} for name in ("a", "b" * 10_001)]
    found = read_text(entries, pr=1)
    assert pick(found.rows, "test_id", "status") == [("a", "failed")]
    assert "test_id is longer than the limit of 10,000 bytes" in found.rejects[0].reason


def test_a_run_is_listed_with_its_first_result_that_is_kept(monkeypatch):
    small_pieces(monkeypatch, block_bytes=1, rows=1)
    long = "x" * 10_001
    found = read_text(f"pr,test,ops\n1,{long},1\n2,{long},1\n1,a,1\n")
    assert (pick(found.runs, "pr"), pick(found.rows, "test_id")) == ([1], ["a"])
    assert pick(found.rejects, "line") == [2, 3]


def test_an_overlong_runner_is_refused():
    found = read_text(f"pr,runner,test,ops\n1,{'x' * 10_001},a,1\n")
    assert "runner is longer than the limit" in found.errors[0]


@pytest.mark.parametrize("bare", ["nan", "-nan", "-NaN", "inf", "+Inf", "-nan(ind)", "-1.#IND00"])
def test_a_figure_that_is_not_finite_costs_only_itself(bare):
    names = ["first", 'is: nan, "inf"', "last"]
    entries = [{"name": name, "unit": "ms", "value": at + 1} for at, name in enumerate(names)]
    found = read_text(json.dumps(entries, indent=1).replace(": 1\n", f": {bare}\n"), pr=1)
    assert pick(found.rows, "test_id", "value") == [(names[1], 0.002), ("last", 0.003)]
    assert pick(found.rejects, "line") == [3]
