import pytest

from benchhouse.ingest.hints import Hints
from benchhouse.ingest.values.direction import UnknownDirectionError, direction
from benchhouse.ingest.values.units import normalise
from tests.ingest.reading import pick, read, read_text, write

HIGHER = [
    "GFLOPS",
    "bytes_per_sec",
    "output_tok_s",
    "request_tok_s_p50",
    "req_s",
    "img_s",
    "MB_s",
    "read_mb_s",
    "rows_sec",
    "tokensPerSecond",
    "throughput_widgets_s",
    "mb_per_s_mean",
    "instructions_per_cycle",
    "bytes/cycle",
    "samples_per_minute",
    "throughput_per_core",
    "memory_bandwidth_gb_s",
    "FOM:_GB/s",
]
LOWER = [
    "p99_latency",
    "maxMemory",
    "parse_s",
    "ttft_p50_s",
    "time_to_first_token_s",
    "time_per_tok_s",
    "s_per_step",
    "ms_per_token",
    "vm_ms_median",
    "ns_op",
    "allocs_op",
    "cycles_per_byte",
    "error_rate",
    "load_images_ms",
    "process_s",
    "elapsedMs",
]
DOUBTFUL = [
    "score",
    "uptime",
    "errors_per_second",
    "imports_s",
    "query_s",
    "read_100_rows_s",
    "ops_ms",
    "free_memory",
    "free_mem_mb",
    "time_saved_ms",
    "throughput_s",
    "bandwidth_gb",
    "throughput_drop",
    "throughput_stddev",
    "tok_s_std",
    "failed_req_s",
    "real_time_factor",
    "alloc_rate_mb_s",
    "bytes_processed",
    "ops_per_request",
    "cache_hit_rate",
]


def of(metric, test_id="test", unit="", **hints):
    return direction(metric, test_id, normalise(unit), Hints(**hints))


@pytest.mark.parametrize("metric", HIGHER + LOWER)
def test_a_name_can_give_the_direction(metric):
    assert of(metric) == (metric in HIGHER, True)


@pytest.mark.parametrize("metric", DOUBTFUL)
def test_a_name_that_reads_two_ways_asks_for_a_flag(metric):
    with pytest.raises(UnknownDirectionError, match=f"--higher-is-better {metric} "):
        of(metric)
    assert of(metric, higher_is_better=(metric,)) == (True, False)


def test_a_name_can_cast_doubt_on_its_unit():
    assert of("rss", unit="MB") == (False, False)
    with pytest.raises(UnknownDirectionError):
        of("free_memory", unit="MB")


@pytest.mark.parametrize("pattern", ["score", "sco", "S*e", "fit[a]", "*[a]"])
def test_patterns_match_the_metric_or_the_test(pattern):
    assert not of("score", "fit[a]", lower_is_better=(pattern,)).is_higher


def test_only_a_metrics_full_name_overrides_its_unit():
    assert not of("bytes", unit="B", higher_is_better=("*",)).is_higher
    assert not of("bytes", unit="B", higher_is_better=("bytes*",)).is_higher
    assert of("bytes", unit="B", higher_is_better=("bytes",)).is_higher


def test_contradictory_patterns_are_refused():
    with pytest.raises(UnknownDirectionError, match="both match"):
        of("score", higher_is_better=("sc",), lower_is_better=("*",))


def table(*headers):
    return f"date,commit,{','.join(headers)}\n2025-01-01,abc1234{',2' * len(headers)}\n"


def test_what_was_inferred_is_said_once():
    found = read(*(write(name, table("output_tok_s", "load_ms", "latency")) for name in "ab"))
    assert pick(found.rows[:2], "test_id", "unit", "value") == [
        ("output_tok_s", "tok/s", 2),
        ("load", "s", 0.002),
    ]
    assert found.notes == [
        "Going by the name, higher is better for output_tok_s; "
        "if not, pass --lower-is-better output_tok_s.",
        "Going by the name, lower is better for load_ms, latency; "
        "if not, pass --higher-is-better NAME.",
    ]


@pytest.mark.parametrize(
    ("flag", "expected"),
    [("higher_is_better", ("imports/s", True)), ("lower_is_better", ("s", False))],
)
def test_a_flag_settles_whether_a_column_is_a_time_or_a_rate(flag, expected):
    refused = read_text(table("imports_s", "load_ms"))
    assert pick(refused.rows, "test_id") == ["load"]
    assert "could be a time or a rate" in refused.rejects[0].reason
    found = read_text(table("imports_s"), **{flag: ("imports_s",)})
    assert pick(found.rows, "unit", "higher_is_better") == [expected]
    assert (found.notes, found.warnings) == ([], [])


@pytest.mark.parametrize(
    ("header", "pattern"),
    [
        ("Hit Rate", "Hit Rate"),
        ("Hit Rate (%)", "hit_rate"),
        ("Cache (MB)", "Cache (MB)"),
        ("cache_mb", "cache_mb"),
        ("Free Memory (MB)", "*(MB)"),
    ],
)
def test_a_flag_matches_the_header_as_it_is_written(header, pattern):
    found = read_text(table(header, "load_ms"), higher_is_better=(pattern,))
    assert (pick(found.rows, "higher_is_better"), found.warnings) == ([True, False], [])


def test_a_flag_that_does_nothing_is_reported():
    found = read_text(table("load_ms"), higher_is_better=("scroe", "*_ms"))
    assert found.warnings == [
        "--higher-is-better scroe matches no metric or test that was read; the metrics are time",
        "--higher-is-better '*_ms' changes nothing, as the file or the unit says the opposite of "
        "load_ms; to overrule a unit, give that name in full",
    ]


def test_only_a_unit_in_a_tests_name_gives_its_direction():
    found = read_text("pr,name,value\n1,load_ms,1\n1,tok_s,2\n1,speed_test,3\n")
    assert pick(found.rows, "test_id", "higher_is_better") == [("load_ms", False), ("tok_s", True)]
    assert pick(found.rejects, "text") == ["speed_test"]
