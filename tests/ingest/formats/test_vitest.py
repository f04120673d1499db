"""Vitest's two reports."""

from tests.ingest.tool_support import SAMPLES, read, rows


def test_output_json_has_times_in_milliseconds():
    assert rows(
        read(SAMPLES / "vitest.json"), "value", "median_s", "samples", "status", "line"
    ) == {
        ("src/cart.bench.ts::open", "time"): (0.002, 0.0015, 250, "ok", 7),
        ("src/cart.bench.ts::total > large > loop", "time"): (0.004, 0.004, 125, "ok", 10),
        ("src/cart.bench.ts::total > large > reduce", "time"): (None, None, None, "failed", 11),
    }


def test_the_json_reporter_gives_only_what_this_run_measured():
    times = {"mean": 2, "p50": 1, "samplesCount": 9}
    tasks = [
        {"name": "loop", "latency": times},
        {"name": "old", "latency": times, "fromStore": True},
    ]
    tests = [{"benchmarks": [{"name": "cart > total", "tasks": tasks}]}, {"benchmarks": []}]
    batch = read({"testResults": [{"assertionResults": tests, "name": "/ci/src/cart.bench.ts"}]})
    assert rows(batch, "value", "median_s", "samples") == {
        ("cart.bench.ts::cart > total > loop", "time"): (0.002, 0.001, 9)
    }
