from datetime import UTC, datetime

import pytest

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.registry import detect
from tests.ingest.tables.reading import document, read, small_pieces

OTAVA = """\
time,commit,metric1,metric2
2024.01.01 3:00:00 +0100,1234567,154023,10.43
2024.01.02 3:00:00 +0100,1234568,138455,10.23
"""


def read_wide(content, **hints):
    assert detect(document(content)).name == "wide-csv"
    return read(content, "wide-csv", **hints)


@pytest.mark.parametrize(
    "text",
    [
        OTAVA,
        OTAVA.replace(",", ";").replace("10.", "10,"),
        OTAVA.replace("time,commit,metric1", "Time, Commit, METRIC1"),
        f"Date,2024-03-01\nCommit,main\n\n{OTAVA}",
    ],
)
def test_each_column_is_a_test(text):
    found = read_wide(text, higher_is_better=("metric1",), lower_is_better=("metric2",))
    assert found.select("commit_sha", "test_id", "higher_is_better", "value") == [
        ("1234567", "metric1", True, 154023),
        ("1234567", "metric2", False, 10.43),
        ("1234568", "metric1", True, 138455),
        ("1234568", "metric2", False, 10.23),
    ]
    assert found.runs[0].run_at == datetime(2024, 1, 1, 2, tzinfo=UTC)


def test_an_unknown_direction_names_the_column_and_the_flag():
    with pytest.raises(InputError, match=r"'metric1' .*--lower-is-better metric1"):
        read_wide(OTAVA)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Latency (ms)", ("latency", "time", "s", False, 0.002)),
        ("p99_us", ("p99", "time", "s", False, 2e-6)),
        ("p99 [µs]", ("p99", "time", "s", False, 2e-6)),
        ("read_MB_per_s", ("read", "throughput", "B/s", True, 2e6)),
        ("heap KiB", ("heap", "bytes", "B", False, 2048)),
        ("ops_per_sec", ("ops_per_sec", "ops", "ops/s", True, 2)),
        ("frames per second", ("frames_per_second", "frames/s", "frames/s", True, 2)),
        ("sort_ns_per_op", ("sort", "time", "s", False, 2e-9)),
        ("latency (min)", ("latency_(min)", "latency_(min)", "", False, 2)),
        ("throughput", ("throughput", "throughput", "", True, 2)),
        ("latency_min", ("latency_min", "latency_min", "", False, 2)),
        ("latency (cold)", ("latency_(cold)", "latency_(cold)", "", False, 2)),
        ("time", ("time", "time", "", False, 2)),
    ],
)
def test_a_header_may_give_the_unit(header, expected):
    found = read_wide(f"commit,{header}\nabc,2\n")
    assert found.select("test_id", "metric", "unit", "higher_is_better", "value") == [expected]


def test_with_a_test_column_each_column_is_a_metric():
    found = read_wide("commit,benchmark,p50_ms,p99_ms\nabc,get,1,2\nabc,put,3,4\n")
    assert found.select("run", "test_id", "metric", "value") == [
        (0, "get", "p50", 0.001),
        (0, "get", "p99", 0.002),
        (0, "put", "p50", 0.003),
        (0, "put", "p99", 0.004),
    ]


def test_text_and_labels_are_not_metrics():
    found = read_wide("commit,note,build_number,p50_ms\nabc,ok,41,1\nabc,ok,42,2\n")
    assert found.select("run", "test_id") == [(0, "p50"), (1, "p50")]
    assert found.warnings == ["input: ignored columns: note, build_number"]


def test_gaps_are_skipped_and_bad_cells_rejected(monkeypatch):
    small_pieces(monkeypatch, block_bytes=1)
    found = read_wide("commit,a_ms,new_ms\nc1,1,\nc2,2,\nc3,oops,\nc4,4,\nc5,,5\n")
    assert found.select("line", "test_id") == [(2, "a"), (3, "a"), (5, "a"), (6, "new")]
    [reject] = found.rejects
    assert (reject.line, reject.text) == (4, "c3,oops,")
    assert "a_ms 'oops'" in reject.reason


def test_a_column_of_units_is_never_ignored():
    found = read("commit,latency,unit\na,1.1,us\nb,990,ns\n")
    assert found.select("test_id", "value") == [("latency", 1.1e-6), ("latency", 9.9e-7)]
    with pytest.raises(InputError, match=r"has a column of units, but .* --column value=high"):
        read_wide("commit,low,high,unit\na,1.1,1.2,us\nb,990,995,ns\n")


def test_day_numbers_are_not_taken_for_durations():
    found = read_wide("time,commit,p50_ms\n45355.7,abc,1\n")
    assert found.rows == []
    assert "spreadsheet" in found.rejects[0].reason


@pytest.mark.parametrize(
    "text",
    [
        "date,customer,amount\n2024-01-01,north,5\n",
        "commit,author\nabc,someone\n",
        "run_id,commit_sha,run_at,result_count\nr1,abc,2024-01-01,5\n",
        "One commit, one time\nand 5, 6\n",
    ],
)
def test_other_tables_are_not_results(text):
    assert detect(document(text)) is None


def test_otavas_own_samples(shared):
    for path in sorted((shared / "data/formats/otava-csv").glob("*.csv")):
        found = read_wide(path, lower_is_better=("metric",))
        assert (len(found.runs), len(found.rows), found.rejects) == (10, 20, [])
        assert found.column("value")[:2] == [154023, 10.43]


def test_cells_may_have_their_own_units():
    found = read_wide("commit;parse\na1;12,5 ms\na2;990µs\na3;7\na4;5 parsecs\n")
    assert found.select("metric", "value") == [("time", 0.0125), ("time", 0.00099)]
    assert [(each.line, each.text) for each in found.rejects] == [(4, "a3;7"), (5, "a4;5 parsecs")]
