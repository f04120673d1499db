"""The readers of text: `go test -bench`, `cargo bench` and criterion."""

import json

import pytest
from pytest import approx

from benchhouse.ingest.errors import InputError
from tests.ingest.tool_support import SAMPLES, read, rows

CART, STOCK = "example.org/shop/cart::Benchmark", "example.org/shop/stock::Benchmark"


def test_go_keeps_every_metric_of_every_package():
    assert rows(read(SAMPLES / "go.txt"), "value", "unit", "status") == {
        (f"{CART}Total-4", "time"): (1.2e-6, "s", "ok"),
        (f"{CART}Total-4", "bytes"): (64, "B", "ok"),
        (f"{CART}Total-4", "allocs"): (2, "allocs", "ok"),
        (f"{CART}Encode/codec=json/size=10-4", "time"): (2.5e-6, "s", "ok"),
        (f"{CART}Encode/codec=json/size=10-4", "throughput"): (409.6e6, "B/s", "ok"),
        (f"{CART}Checkout-4", "time"): (None, "s", "failed"),
        (f"{STOCK}Total-4", "time"): (5.55e-8, "s", "ok"),
        (f"{STOCK}Total-4", "bytes"): (0, "B", "ok"),
        (f"{STOCK}Total-4", "allocs"): (0, "allocs", "ok"),
        (f"{STOCK}Restock-4", "time"): (None, "s", "skipped"),
    }


def test_go_repetitions_and_parameters():
    found = rows(read(SAMPLES / "go.txt"), "samples", "spread", "param_values", "line")
    assert found[f"{CART}Total-4", "time"] == (2, approx(141.42e-9, rel=1e-4), None, 5)
    assert found[f"{CART}Encode/codec=json/size=10-4", "time"] == (1, None, '["json", "10"]', 7)


def test_go_keeps_cpu_counts_apart_and_takes_the_package_from_below():
    batch = read("BenchmarkA 1 8 ns/op\nBenchmarkA-4 1 2 ns/op\nok  \told/pkg\t1.2s\n")
    assert rows(batch, "value") == {
        ("old/pkg::BenchmarkA", "time"): 8e-9,
        ("old/pkg::BenchmarkA-4", "time"): 2e-9,
    }


def test_go_benchmarks_that_print_fail_late_or_panic():
    batch = read(
        "--- FAIL: BenchmarkFirst\npkg: p\n"
        "BenchmarkLoud-2 \tconnecting\n3 retries left\n  10\t 16 ns/op\n"
        "BenchmarkLate-2 \t--- FAIL: BenchmarkLate-2\n"
        "--- FAIL: BenchmarkSub/n=2\n--- FAIL: BenchmarkSub\n"
        "BenchmarkPanic-2 \tpanic: oh no\n"
    )
    assert rows(batch, "value", "status") == {
        ("p::BenchmarkFirst-2", "time"): (None, "failed"),
        ("p::BenchmarkLoud-2", "time"): (16e-9, "ok"),
        ("p::BenchmarkLate-2", "time"): (None, "failed"),
        ("p::BenchmarkSub/n=2-2", "time"): (None, "failed"),
        ("p::BenchmarkPanic-2", "time"): (None, "failed"),
    }


def test_go_custom_metrics_never_mix_with_the_standard_ones():
    text = "Unit hits/op better=higher\nBenchmarkA 1 5 ns/op 7 bytes 3 hits/op 2 odd/op 9 B/op\n"
    batch = read(text)
    assert rows(batch, "value", "higher_is_better") == {
        ("BenchmarkA", "time"): (5e-9, False),
        ("BenchmarkA", "bytes"): (9, False),
        ("BenchmarkA", "custom:bytes"): (7, False),
        ("BenchmarkA", "hits/op"): (3, True),
    }
    [reject] = batch.rejects
    assert "'odd/op'" in reject.reason and "--lower-is-better" in reject.reason
    assert rows(read(text, lower_is_better=("odd",)), "value")["BenchmarkA", "odd/op"] == 2


@pytest.mark.parametrize(
    "bad",
    [
        "BenchmarkA 1 NaN ns/op",
        "BenchmarkA 1 x ns/op",
        "BenchmarkA 1 -5 ns/op",
        "BenchmarkA 1 5",
        "--- FAIL: BenchmarkA",
    ],
)
def test_a_bad_repetition_is_rejected_and_the_rest_are_kept(bad):
    batch = read(f"BenchmarkA 1 1 us/op\n{bad}\nBenchmarkA 1 3000 ns/op\n")
    assert rows(batch, "value", "samples") == {("BenchmarkA", "time"): (2e-6, 2)}
    assert [reject.line for reject in batch.rejects] == [2]


def test_go_json_events_mix_packages_and_split_lines():
    outputs = [
        ("a", "goos: linux\n"),
        ("a", "pkg: a\n"),
        ("b", "pkg: b\n"),
        ("a", "BenchmarkFoo-2 \t"),
        ("b", "BenchmarkFoo-2 \t10\t7 ns/op\n"),
        ("a", "10\t3 ns/op\n"),
    ]
    events = ({"Action": "output", "Package": name, "Output": text} for name, text in outputs)
    batch = read("\n".join(json.dumps(event, separators=(",", ":")) for event in events))
    assert rows(batch, "value", "line") == {
        ("a::BenchmarkFoo-2", "time"): (3e-9, 6),
        ("b::BenchmarkFoo-2", "time"): (7e-9, 5),
    }


def test_a_log_without_results_is_an_error():
    with pytest.raises(InputError, match="holds no benchmark results"):
        read("goos: linux\ngoarch: amd64\nPASS\n")


def test_cargo():
    assert rows(read(SAMPLES / "cargo.txt"), "value", "spread", "status") == {
        ("shop::cart::bench_large", "median_time"): (None, None, "skipped"),
        ("shop::cart::bench_total", "median_time"): (1.2345e-6, 5.625e-8, "ok"),
        ("shop::cart::bench_checkout", "median_time"): (None, None, "failed"),
        ("shop::codec::bench_encode", "median_time"): (2e-6, 4e-8, "ok"),
        ("shop::codec::bench_encode", "throughput"): (512e6, None, "ok"),
    }


def test_cargo_keeps_crates_apart_even_when_stderr_overtakes_stdout():
    running = "Running unittests src/lib.rs (target/release/deps/{}-0123456789abcdef)"
    lines = [
        running.format("a"),
        "running 1 test",
        running.format("b"),
        "test foo ... bench: 1 ns/iter (+/- 0)",
        "test result: ok.",
        "running 1 test",
        "test foo ... bench: 2 ns/iter (+/- 0)",
    ]
    assert rows(read("\n".join(lines)), "value") == {
        ("a::foo", "median_time"): 1e-9,
        ("b::foo", "median_time"): 2e-9,
    }


def test_unit_tests_are_not_benchmarks():
    batch = read(
        "running 2 tests\ntest good ... ok\ntest bad ... FAILED\ntest result: FAILED.\n"
        "running 1 test\ntest good ... ignored\ntest result: ok.\n"
        "test sum ... \nWarning: Unable to complete 100 samples\nbench: 1,500 ns/iter (+/- 9)\n"
    )
    assert rows(batch, "value") == {("sum", "median_time"): 1.5e-6}


def test_criterion_reads_long_names_and_throughput_but_not_changes():
    name = "encode/pretty printed/1024"
    batch = read(SAMPLES / "criterion.txt")
    assert rows(batch, "value", "spread", "samples", "higher_is_better") == {
        ("total", "time"): (1.01e-6, approx(2e-8), 100, False),
        (name, "time"): (0.0025, approx(1e-4), 50, False),
        (name, "throughput"): (400 * 2**20, 16 * 2**20, 50, True),
    }
    assert rows(batch, "param_values")[name, "time"] == '["pretty printed", "1024"]'
    assert not batch.rejects


def test_criterion_records_a_panic_and_rejects_a_cut_line():
    batch = read(
        "Benchmarking a: Warming up for 3.0000 s\nthread 'main' panicked at benches/a.rs:4:5:\n"
        "b    time:   [1.0 ns 2.0"
    )
    assert rows(batch, "status") == {("a", "time"): "failed"}
    assert [reject.line for reject in batch.rejects] == [3]


@pytest.mark.parametrize("sample", ["go.txt", "cargo.txt", "criterion.txt"])
def test_output_is_found_deep_in_a_coloured_and_stamped_ci_log(sample):
    lines = ["   Compiling a dependency"] * 2000 + (SAMPLES / sample).read_text("utf-8").split("\n")
    log = "".join(f"2024-03-01T12:00:00.1234567Z \x1b[32m{line}\x1b[0m\r\n" for line in lines)
    assert read(log).results.drop("line").equals(read(SAMPLES / sample).results.drop("line"))


@pytest.mark.parametrize(
    "prefix", ["2024-01-01 10:00:00 ", "2024-01-01T10:00:00+02:00 ", "[10:00:00]i:\t", "web | "]
)
@pytest.mark.parametrize(
    "line", ["BenchmarkA  \t 10\t 5 ns/op", "test BenchmarkA ... bench: 5 ns/iter (+/- 1)"]
)
def test_a_result_is_found_behind_a_wrappers_prefix(prefix, line):
    assert read(prefix + line).results.select("test_id", "value").rows() == [("BenchmarkA", 5e-9)]


def test_go_output_that_runs_into_a_result_loses_nothing_silently():
    batch = read("goos: linux\ndotBenchmarkA-2  \tdot   10\t 5 ns/op\n# BenchmarkB 10 7 ns/op\n")
    assert rows(batch, "value") == {("BenchmarkA-2", "time"): 5e-9}
    assert [reject.line for reject in batch.rejects] == [3]


def test_a_go_line_cannot_repeat_its_name_without_limit():
    batch = read("BenchmarkA 1 5 ns/op\nBenchmarkB 1" + " 5 ns/op" * 101)
    assert "limit of 100 metrics" in batch.rejects[0].reason


@pytest.mark.parametrize(
    "printed",
    [
        "2024/02/03 10:11:12 cache warmed\n",
        "3 workers started\n",
        "10 2 retries\n",
        "warming\nBenchmark setup is done\n",
        "12:00:01 open\nBenchmarkGet: 3 files\n4 5 more\n",
    ],
)
def test_what_a_go_benchmark_prints_costs_nothing(printed):
    batch = read(f"BenchmarkGet-2 \t{printed}  1000\t 2500 ns/op\nBenchmarkPut-2 \t 10\t 3 ns/op\n")
    assert rows(batch, "value") == {
        ("BenchmarkGet-2", "time"): 2.5e-6,
        ("BenchmarkPut-2", "time"): 3e-9,
    }
    assert batch.rejects == []


def test_a_repetition_that_took_no_time_does_not_lower_the_mean():
    batch = read("".join(f"BenchmarkA \t 1\t {ns} ns/op\t 0 allocs/op\n" for ns in (4, 0, 6)))
    assert rows(batch, "value", "samples") == {
        ("BenchmarkA", "time"): (5e-9, 2),
        ("BenchmarkA", "allocs"): (0, 3),
    }
    assert [reject.line for reject in batch.rejects] == [2]
