"""github-action-benchmark's history."""

import json
from datetime import UTC, datetime

import pytest

from tests.ingest.reading import PAGES, figures, fixture, pick, read, read_text


def history(tool, *benches, suites=("Benchmark",)):
    entry = {"commit": {"id": "a" * 40}, "date": 1714564800000, "tool": tool, "benches": benches}
    data = {"entries": {suite: [entry] for suite in suites}}
    return "window.BENCHMARK_DATA = " + json.dumps(data, indent=2)


def bench(name, value, unit, **text):
    return {"name": name, "value": value, "unit": unit, **text}


def test_a_run_of_main_has_its_commit_and_both_times():
    row = read(PAGES / "data.js").rows[0]

    assert (row.project, row.runner, row.pr) == ("acme/engine", "CPU", None)
    assert (row.commit_sha, row.commit_title) == ("a" * 40, "Add a parser (#40)")
    assert row.committed_at == datetime(2024, 5, 1, 10, tzinfo=UTC)
    assert row.run_at == datetime(2024, 5, 1, 12, tzinfo=UTC)
    assert (row.metric, row.value, row.mean_s, row.spread, row.samples) == ("ops", 20, 0.05, 2, 16)
    assert '"value": 20' in fixture("data.js").split("\n")[row.line - 1]


def test_a_commit_url_inside_a_pull_request_makes_a_pr_run():
    found = read(PAGES / "data.js")

    assert pick(found.runs, "runner", "pr") == [("CPU", None), ("CPU", 42), ("GPU", None)]
    assert (found.runs[1].committed_at, found.runs[1].commit_title) == (None, None)
    assert pick(found.pull_requests, "pr", "title") == [(42, "Reuse the buffer")]


def test_the_history_may_end_in_a_semicolon_or_be_plain_json():
    text = fixture("data.js")

    assert figures(read_text(text + ";")) == figures(read_text(text))
    assert figures(read_text(text.partition("=")[2])) == figures(read_text(text))


@pytest.mark.parametrize(
    ("tool", "entry", "expected"),
    [
        ("cargo", bench("fib", 120, "ns/iter", range="± 6"), ("fib", "median_time", 1.2e-7, 6e-9)),
        ("benchmarkjs", bench("fib", 50, "ops/sec", range="±2%"), ("fib", "ops", 50, 1)),
        ("catch2", bench("fib", 1.1, "us", range="± 389"), ("fib", "time", 1.1e-6, None)),
        ("jmh", bench('a.B.c ( {"n":"8"} )', 3, "ops/ms"), ("a.B.c[8]", "ops", 3000, None)),
        ("go", bench("BenchmarkA (x/y)", 5, "ns/op"), ("x/y::BenchmarkA", "time", 5e-9, None)),
        ("pytest", bench("test_a", "12.5", "iter/sec"), ("test_a", "ops", 12.5, None)),
    ],
)
def test_each_tool_gets_the_id_and_metric_of_its_own_files(tool, entry, expected):
    found = read_text(history(tool, entry))

    assert pick(found.rows, "test_id", "metric", "value", "spread") == [expected]


@pytest.mark.parametrize(
    ("tool", "higher"), [("customBiggerIsBetter", True), ("customSmallerIsBetter", False)]
)
def test_a_custom_tool_states_the_direction(tool, higher):
    found = read_text(history(tool, bench("load", 3, "points")))

    assert pick(found.rows, "unit", "higher_is_better") == [("points", higher)]


def test_an_unknown_direction_names_the_flag():
    text = history("go", bench("BenchmarkA", 3, "widgets"))

    assert "--higher-is-better" in read_text(text).rejects[0].reason
    assert len(read_text(text, higher_is_better=("widgets",)).rows) == 1


def test_go_metrics_are_stored_once_whether_or_not_they_are_repeated():
    whole = bench("BenchmarkA", 5, "ns/op\t  16 B/op\t  0 allocs/op", extra="9 times\n4 procs")
    copies = [
        bench(f"BenchmarkA - {unit}", value, unit, extra="9 times\n4 procs")
        for value, unit in [(5, "ns/op"), (16, "B/op"), (0, "allocs/op")]
    ]

    for benches in ([whole], [whole, *copies], copies):
        assert pick(read_text(history("go", *benches)).rows, "test_id", "metric", "value") == [
            ("BenchmarkA-4", "time", 5e-9),
            ("BenchmarkA-4", "bytes", 16),
            ("BenchmarkA-4", "allocs", 0),
        ]


@pytest.mark.parametrize(
    ("names", "expected"),
    [("AABB", [("A", 1.5), ("B", 3.5)]), ("AAB", [("A", 1), ("A #2", 2), ("B", 3)])],
)
def test_go_repeats_are_folded_only_when_every_benchmark_has_them(names, expected):
    benches = [bench(name, value, "B/op") for value, name in enumerate(names, start=1)]

    assert pick(read_text(history("go", *benches)).rows, "test_id", "value") == expected


def test_google_benchmark_aggregates_are_not_tests():
    rows = [("A", 1), ("A", 3), ("A_mean", 2), ("A_stddev", 1), ("B_mean", 7), ("B_stddev", 1)]
    benches = [bench(name, value, "s/iter") for name, value in [*rows, ("rolling_mean", 9)]]
    found = read_text(history("googlecpp", *benches))

    assert pick(found.rows, "test_id", "value") == [("A", 2), ("B", 7), ("rolling_mean", 9)]


@pytest.mark.parametrize("tool", ["pytest", "go", "googlecpp", "customBiggerIsBetter"])
@pytest.mark.parametrize("value", [None, "fast", True, float("nan"), 10**400])
def test_a_bad_value_costs_only_its_bench(tool, value):
    found = read_text(history(tool, bench("a", value, "iter/sec"), bench("b", 1, "iter/sec")))

    assert (pick(found.rows, "test_id"), len(found.rejects)) == (["b"], 1)


def test_a_run_without_a_commit_is_rejected():
    found = read_text(fixture("data.js").replace('"id"', '"di"', 1))

    assert (len(found.runs), len(found.rejects)) == (2, 1)


def test_two_suites_never_share_a_runner():
    suites = ("CPU Benchmark Results", "CPU Benchmark Tests")
    found = read_text(history("pytest", bench("a", 1, "iter/sec"), suites=suites))

    assert tuple(pick(found.runs, "runner")) == suites


@pytest.mark.parametrize(
    ("name", "runs", "results"),
    [
        ("pytorch-rl-2024", 75, 6936),
        ("ndnd", 90, 5346),
        ("scamp", 29, 270),
        ("mountpoint-s3", 82, 1628),
    ],
)
def test_real_histories_are_read_whole(shared, name, runs, results):
    found = read(shared / "data" / "histories" / f"{name}.data.js.gz")

    assert (len(found.runs), len(found.rows), found.rejects) == (runs, results, [])


def test_julias_memory_and_allocations_are_metrics():
    entry = bench("fit", 5, "ns", extra="gctime=0\nmemory=64\nallocs=2\nparams={}")

    assert pick(read_text(history("julia", entry)).rows, "metric", "value") == [
        ("time", 5e-9),
        ("bytes", 64),
        ("allocs", 2),
    ]
