"""Reports inside logs, and inputs that only resemble a report."""

import pytest

from tests.ingest.reading import figures, pick, read, read_text
from tests.ingest.tool_support import SAMPLES

REPORTS = ["google-benchmark", "hyperfine", "jmh", "pyperf", "bmf", "custom-json"]


@pytest.mark.parametrize("prefix", ["", "2024-01-01T10:00:00.1234567Z ", "[10:00:00] \x1b[1;39m"])
@pytest.mark.parametrize("name", REPORTS)
def test_json_is_found_in_a_log_and_keeps_the_logs_line_numbers(name, prefix):
    path = SAMPLES / f"{name}.json"
    lines = ["Building", '{"level": "info"}', *path.read_text("utf-8").split("\n"), "Done"]

    found = read_text("\n".join(prefix + line for line in lines), is_stored=False)

    alone = read(path, is_stored=False)
    assert figures(found) == figures(alone) != []
    assert pick(found.rows, "line") == [line + 2 for line in pick(alone.rows, "line")]


def test_a_second_report_in_a_log_is_not_passed_over():
    report = '[{"name": "a", "unit": "ms", "value": 3}]\n'

    (error,) = read_text(f"Running\n{report}{report}").errors

    assert error.startswith("input:3: a second JSON report")


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        ("Name (time in us)   Min   Max\n", "--benchmark-json"),
        ("Benchmark   Time   CPU   Iterations\n", "--benchmark_out"),
        (b"PK\x03\x04\x14\0", "unzip it"),
    ],
)
def test_a_near_miss_says_what_to_save_instead(content, remedy):
    assert remedy in read_text(content).errors[0]
