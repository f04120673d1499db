"""The readers of JSON: asv, Google Benchmark, hyperfine, JMH, pyperf, BMF and custom JSON."""

import json
import shutil
from datetime import UTC, datetime

import pytest
from pytest import approx

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.registry import detect
from benchhouse.ingest.source.document import Document
from tests.ingest.tool_support import SAMPLES, read, rows

ASV_1 = SAMPLES / "asv" / "bench-box" / "0f1e2d3c-virtualenv-py3.12.json"
ASV_2 = SAMPLES / "asv" / "bench-box" / "1a2b3c4d-virtualenv-py3.12.json"
COPY = "BM_Copy/size:64/real_time"


def sample(name):
    return json.loads((SAMPLES / name).read_text("utf-8"))


def test_asv_format_2():
    batch = read(ASV_2)
    assert rows(batch, "value", "status", "param_values") == {
        ("cart.time_total[10-euro-cent]", "median_time"): (0.001, "ok", '["10", "euro-cent"]'),
        ("cart.time_total[10-yen]", "median_time"): (0.002, "ok", '["10", "yen"]'),
        ("cart.time_total[100-euro-cent]", "median_time"): (None, "failed", '["100", "euro-cent"]'),
        ("cart.time_total[100-yen]", "median_time"): (None, "skipped", '["100", "yen"]'),
        ("cart.peakmem_total", "peak_memory"): (52428800, "ok", None),
        ("cart.track_rate", "items_per_second"): (9000, "ok", None),
    }
    [run] = batch.runs.values()
    assert (run.runner, run.environment) == ("bench-box", "virtualenv-py3.12")
    assert run.commit_sha.startswith("1a2b3c4d")
    assert run.committed_at == datetime(2024, 3, 1, 12, tzinfo=UTC)
    assert run.run_at == datetime(2024, 3, 1, 13, tzinfo=UTC)


def test_asv_format_1_gives_the_same_series():
    assert rows(read(ASV_1), "value", "status", "spread", "samples") == {
        ("cart.time_total[10-euro-cent]", "median_time"): (
            9e-4,
            "ok",
            approx(2e-4 / 1.349, 1e-3),
            5,
        ),
        ("cart.time_total[10-yen]", "median_time"): (None, "failed", None, None),
        ("cart.peakmem_total", "peak_memory"): (41943040, "ok", None, None),
        ("cart.track_rate", "items_per_second"): (None, "failed", None, None),
    }


def test_a_lone_asv_file_lacks_only_tracked_units_and_names_of_parameters(tmp_path):
    batch = read(shutil.copyfile(ASV_2, tmp_path / "lone.json"))
    assert batch.results.equals(read(ASV_2).results.head(5).with_columns(named_params=None))
    [reject] = batch.rejects
    assert reject.text == "cart.track_rate" and "--higher-is-better" in reject.reason


def test_asv_results_that_do_not_fit_their_parameters_are_rejected():
    report = sample(ASV_2)
    report["results"]["cart.time_total"][0].pop()
    report["results"]["cart.time_crash"] = [None, [["<function f at 0x7f01>", "2"]]]
    batch = read(report)
    assert batch.rejects[0].reason == "3 results for 4 combinations of parameters"
    assert rows(batch, "status")["cart.time_crash[<function f>]", "median_time"] == "failed"


def test_a_later_asv_format_is_refused():
    with pytest.raises(InputError, match="format 3"):
        read(sample(ASV_2) | {"version": 3})


def test_google_benchmark_folds_repetitions_and_drops_aggregates():
    batch = read(SAMPLES / "google-benchmark.json")
    assert rows(batch, "value", "spread", "samples", "status", "param_values") == {
        (COPY, "time"): (12e-6, approx(8**0.5 * 1e-6), 2, "ok", '["64"]'),
        (COPY, "cpu_time"): (10e-6, approx(2**0.5 * 1e-6), 2, "ok", '["64"]'),
        (COPY, "throughput"): (5e6, approx(2**0.5 * 1e6), 2, "ok", '["64"]'),
        ("BM_Open", "time"): (None, None, None, "failed", None),
        ("BM_Gpu", "time"): (None, None, None, "skipped", None),
    }
    [run] = batch.runs.values()
    assert (run.run_at, run.runner) == (datetime(2024, 3, 1, 12, tzinfo=UTC), None)


def test_google_benchmark_aggregates_alone_give_the_same_results():
    report = sample("google-benchmark.json")
    whole = rows(read(report), "value", "spread", "samples")
    del report["benchmarks"][:2]
    assert rows(read(report), "value", "spread", "samples") == whole


def test_old_google_benchmark_marks_aggregates_by_name_alone():
    times = [("BM_A", 1), ("BM_A", 3), ("BM_A_mean", 2), ("BM_A_stddev", 1), ("BM_rolling_mean", 5)]
    batch = read({"benchmarks": [{"name": name, "real_time": time} for name, time in times]})
    assert rows(batch, "value") == {("BM_A", "time"): 2e-9, ("BM_rolling_mean", "time"): 5e-9}


def test_google_benchmark_keeps_two_benchmarks_of_one_name_apart():
    twins = [{"name": "BM_A", "family_index": index, "real_time": index + 1} for index in (0, 1)]
    assert rows(read({"benchmarks": twins}), "value") == {
        ("BM_A", "time"): 1e-9,
        ("BM_A #2", "time"): 2e-9,
    }


def test_a_counter_of_unknown_direction_is_one_reject_until_a_flag_says():
    report = {"benchmarks": [{"name": name, "real_time": 1, "hits": 7} for name in "ab"]}
    batch = read(report)
    assert list(rows(batch, "value")) == [("a", "time"), ("b", "time")]
    assert [reject.text for reject in batch.rejects] == ["a, b"]
    directions = rows(read(report, higher_is_better=("*",)), "higher_is_better")
    assert (directions["a", "hits"], directions["a", "time"]) == (True, False)


def test_hyperfine():
    command = "shop export --jobs 2"
    assert rows(read(SAMPLES / "hyperfine.json"), "value", "spread", "samples", "status") == {
        (command, "time"): (0.25, 0.05, 3, "ok"),
        (command, "user_time"): (0.125, None, 3, "ok"),
        (command, "system_time"): (0.0625, None, 3, "ok"),
        (command, "peak_memory"): (4.1e6, 1e5, 3, "ok"),
        ("shop import", "time"): (None, None, None, "failed"),
    }


def test_hyperfine_2_continues_the_series_of_version_1():
    summary = {
        "time_wall_clock": {"unit": "second", "count": 2, "mean": 0.5, "stddev": 0.1},
        "memory_peak_resident": {"unit": "byte", "count": 2, "mean": 4096.0},
        "cache_references": {"count": 2, "mean": 900},
    }
    good = {"command": "shop -j 2", "name": "shop", "parameters": {"jobs": {"value": "2"}}}
    bad = {"command": "false", "measurements": [{"exit_code": 1}]}
    results = [row | {"summary": summary} for row in (good, bad)]
    batch = read({"metadata": {"start_time": "2024-03-01T12:00:00Z"}, "results": results})
    assert rows(batch, "value", "unit", "samples", "param_values") == {
        ("shop[2]", "time"): (0.5, "s", 2, '["2"]'),
        ("shop[2]", "peak_memory"): (4096, "B", 2, '["2"]'),
        ("shop[2]", "cache_references"): (900, "", 2, '["2"]'),
        ("false", "time"): (None, "s", None, None),
    }
    assert batch.runs[0].run_at == datetime(2024, 3, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("quote", "cells", "params"),
    [
        ("", ["10.0", "20.0"], ["10", "20"]),
        ("", ["10", '"1,000"'], ["10", "1000"]),
        ("", ["0.5", "1.0"], ["0.5", "1.0"]),
        ('"', ["1.0", '"100,200"'], ["1.0", "100,200"]),
    ],
)
def test_a_jmh_sheet_that_was_saved_again_keeps_its_ids(tmp_path, quote, cells, params):
    names = ["Benchmark", "Mode", "Threads", "Samples", "Score", "Unit", "Param: n"]
    lines = [",".join(quote + name + quote for name in names)]
    lines += [f"a.B.run,avgt,1,5,2.5,ms/op,{cell}" for cell in cells]
    (path := tmp_path / "jmh.csv").write_text("\n".join(lines))
    assert read(path).results["test_id"].to_list() == [f"a.B.run[{each}]" for each in params]


def test_jmh_modes_and_secondary_metrics_belong_to_one_test():
    test = "org.example.CartBench.total[euro-cent-10]"
    batch = read(SAMPLES / "jmh.json")
    assert rows(batch, "value", "higher_is_better") == {
        (test, "ops"): (2000, True),
        (test, "thrpt:gc.alloc.rate.norm"): (48, False),
        (test, "thrpt:gc.count"): (7, False),
        (test, "sample_time"): (5e-4, False),
        (test, "sample:p0.99"): (6e-4, False),
    }
    details = rows(batch, "spread", "samples", "param_values")
    assert details[test, "ops"] == (1000, 3, '["euro-cent", "10"]')
    assert details[test, "sample_time"][:2] == (1e-4, 5)
    assert not batch.rejects


def test_pyperf_leaves_out_warm_ups():
    batch = read(SAMPLES / "pyperf.json")
    assert rows(batch, "value", "unit", "spread", "samples") == {
        ("total", "time"): (0.5, "s", 0.25, 3),
        ("catalogue", "bytes"): (8192, "B", None, 1),
    }
    assert batch.runs[0].run_at == datetime(2024, 3, 1, 12, 0, 0, 250000, tzinfo=UTC)


def test_pyperf_with_one_benchmark_names_it_at_the_top():
    batch = read({"benchmarks": [{"runs": [{"values": [2]}]}], "metadata": {"name": "only"}})
    assert rows(batch, "value") == {("only", "time"): 2}


def test_bmf_knows_the_units_of_benchers_own_measures():
    assert rows(read(SAMPLES / "bmf.json"), "value", "unit", "spread", "higher_is_better") == {
        ("cart::total", "latency"): (1.2e-6, "s", 1e-7, False),
        ("cart::total", "throughput"): (830000, "ops/s", None, True),
        ("shop", "file-size"): (524288, "B", None, False),
        ("shop", "build-time"): (41.5, "s", None, False),
    }


def test_bmf_with_variants():
    variant = {"parameters": {"size": 64}, "measures": {"Latency": {"value": 5, "p99": 9}}}
    assert rows(read({"sum": [variant]}), "value") == {
        ("sum[64]", "latency"): 5e-9,
        ("sum[64]", "latency:p99"): 9e-9,
    }


def test_custom_json():
    assert rows(read(SAMPLES / "custom-json.json"), "value", "spread", "higher_is_better") == {
        ("Start-up", "time"): (0.1205, 0.0035, False),
        ("Upload", "throughput"): (80 * 2**20, 4 * 2**20, True),
        ("Bundle", "bytes"): (312400, None, False),
    }


def test_in_custom_json_a_flag_outranks_the_unit():
    entries = [{"name": name, "unit": "MB", "value": 1} for name in ("Free memory", "Bundle")]
    assert rows(read(entries, higher_is_better=("Free",)), "higher_is_better") == {
        ("Free memory", "bytes"): True,
        ("Bundle", "bytes"): False,
    }


def test_a_file_with_no_known_direction_is_an_error_that_names_the_flag():
    entries = [{"name": "Coverage", "unit": "%", "value": 91, "range": "2%"}]
    with pytest.raises(InputError, match="--higher-is-better"):
        read(entries)
    batch = read(entries, higher_is_better=("Coverage",))
    assert rows(batch, "value", "spread") == {("Coverage", "%"): (91, 2)}


@pytest.mark.parametrize("value", [None, True, "n/a", "1,234", [], float("nan"), -1, 10**400])
def test_a_bad_record_is_rejected_with_its_line(value):
    batch = read(
        [{"name": "a", "unit": "s", "value": "1.5"}, {"name": "b", "unit": "s", "value": value}]
    )
    assert rows(batch, "value") == {("a", "time"): 1.5}
    assert [reject.line for reject in batch.rejects] == [8]


def test_names_are_the_same_however_they_were_typed():
    entries = [{"name": " cafe\N{COMBINING ACUTE ACCENT} ", "unit": "ms.", "value": 1}]
    assert rows(read(entries), "value") == {("café", "time"): 0.001}


@pytest.mark.parametrize(
    ("folder", "results"),
    [
        ("asv", 422),
        ("bmf", 3),
        ("cargo", 14),
        ("custom-json", 4),
        ("go", 88),
        ("hyperfine", 6),
        ("jmh", 6),
        ("pyperf", 2),
    ],
)
def test_real_files_are_detected_and_read_whole(shared, folder, results):
    paths = [
        path
        for path in (shared / "data" / "formats" / folder).rglob("*.*")
        if path.is_file() and path.name not in ("benchmarks.json", "machine.json")
    ]
    assert {detect(Document.from_path(path)).name for path in paths} == {folder}
    batches = list(map(read, paths))
    assert sum(batch.results.height for batch in batches) == results
    assert not any(batch.rejects or batch.warnings for batch in batches)


def test_a_date_that_cannot_be_read_is_reported():
    run = {"metadata": {"date": "03/04/2024"}, "values": [1.0]}
    batch = read({"benchmarks": [{"metadata": {"name": "a"}, "runs": [run]}]})
    assert batch.runs[0].run_at is None
    assert "'03/04/2024' could be day/month or month/day" in batch.warnings[0]


def test_a_unit_may_name_its_statistic():
    batch = read([{"name": "a", "unit": "ms (p95)", "value": 3}])
    assert rows(batch, "value", "unit") == {("a", "p95_time"): (0.003, "s")}


def test_a_flag_that_matches_nothing_changes_no_asv_timing():
    """Without flags, timings take a shorter way through the reader."""
    columns = ["result", "params", "stats_q_25", "stats_q_75", "stats_repeat", "samples"]
    results = {
        "a.time_x": [[2.0, 3.0], [["1", "'b'"]], [1.5, 2], [2.5, 4], [3, 3], [[1, 2, 3], None]],
        "a.time_y": [[2.0], [], [1.5], [2.5], [5]],
    }
    report = {"commit_hash": "abcdef0", "result_columns": columns, "results": results}
    assert read(report).results.equals(read(report, lower_is_better=("other",)).results)
    assert read(report).results["min_s"].to_list() == [1, None, None]
