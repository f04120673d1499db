"""pytest-benchmark's JSON, alone and paired with a baseline."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from benchhouse.ingest.errors import InputError
from tests.ingest.reading import PAGES, fixture, pick, read, read_text, write

BASELINE = PAGES / "pytest-benchmark.json"
COMMITTED_AT = datetime(2024, 5, 1, 10, tzinfo=UTC)


@pytest.fixture
def report():
    return json.loads(fixture("pytest-benchmark.json"))


def test_a_report_is_one_run_of_its_commit():
    row = read(BASELINE).rows[0]

    assert (row.project, row.runner, row.commit_sha) == ("engine", "default", "a" * 40)
    assert (row.committed_at, row.run_at) == (COMMITTED_AT, datetime(2024, 5, 1, 12, tzinfo=UTC))
    assert (row.test_id, row.metric, row.value) == ("bench/test_a.py::test_parse", "ops", 20)
    assert (row.mean_s, row.max_s, row.spread, row.samples, row.line) == (0.05, 0.1, 2, 16, 15)


@pytest.mark.parametrize(
    ("param", "params", "expected"),
    [
        ("reduce-overhead-None", {"b": None, "a": "reduce-overhead"}, ["reduce-overhead", "None"]),
        ("json-100k", {"codec": "json", "count": 100_000}, ["json", "100k"]),
        ("a-b", {"case": "UNSERIALIZABLE"}, ["a-b"]),
        ("a-b-c", {"x": 1, "y": 2}, None),
    ],
)
def test_parameters_are_split_only_where_the_file_settles_them(report, param, params, expected):
    report["benchmarks"][0] |= {"param": param, "params": params}

    assert json.loads(read_text(report).rows[0].param_values or "null") == expected


def test_old_versions_give_no_rate_and_no_commit(report):
    del report["benchmarks"][0]["stats"]["ops"]
    report["commit_info"] = {"id": "unversioned"}
    row = read_text(report).rows[0]

    assert (row.value, row.commit_sha) == (20, None)


@pytest.mark.parametrize("stats", [None, {}, {"mean": 0}, {"mean": "slow"}])
def test_a_benchmark_without_a_mean_is_rejected(report, stats):
    report["benchmarks"][0]["stats"] = stats
    found = read_text(report)

    assert (len(found.rows), pick(found.rejects, "line")) == (1, [15])


def test_figures_written_as_text_and_a_padded_name_are_read(report):
    report["benchmarks"][0] |= {"fullname": " test_cafe\u0301 ", "stats": {"mean": "0.05"}}

    assert pick(read_text(report).rows[:1], "test_id", "value") == [("test_caf\xe9", 20)]


def test_an_unreadable_time_is_reported(report):
    found = read_text(report | {"datetime": "05/01/2024"})

    assert pick(found.runs, "run_at") == [None]
    assert "could be day/month or month/day" in found.warnings[0]


def test_saved_runs_take_their_platform_as_the_runner(report):
    for platform in ("Linux-CPython-3.12-64bit", "Darwin-PyPy-3.10-64bit"):
        write(f"repo/.benchmarks/{platform}/0001_a.json", report)

    assert pick(read("repo").runs, "runner") == [
        "Darwin-PyPy-3.10-64bit",
        "Linux-CPython-3.12-64bit",
    ]
    assert "as one runner, ci" in read("repo", runner="ci").warnings[0]


def test_a_baseline_gives_values_and_the_base_commit(report):
    report["commit_info"] |= {"id": "b" * 40, "time": "2024-06-01T00:00:00Z"}
    report["benchmarks"][0]["stats"]["ops"] = 10
    report["benchmarks"][1]["fullname"] = "test_new"
    found = read_text(report, pr=42, baseline=BASELINE)

    assert pick(found.rows, "value", "baseline_value") == [(10, 20), (500, None)]
    assert pick(found.runs, "pr", "commit_sha", "base_sha", "committed_at") == [
        (42, "b" * 40, "a" * 40, COMMITTED_AT)
    ]


def test_any_format_can_be_the_baseline_and_runners_pair_by_name():
    baseline = write("main.csv", "runner,test_id,ops\nGPU,test_parse,2\nCPU,test_parse,1\n")
    found = read(PAGES / "page.txt", baseline=baseline)

    assert pick(found.rows, "baseline_value") == [1, None, None, 2]
    assert "choose one with --runner" in read(BASELINE, baseline=baseline).errors[0]


def test_a_baseline_of_other_tests_is_reported():
    found = read(BASELINE, baseline=write("main.csv", "test_id,ops\nother,1\n"))

    assert "none of the measured tests" in found.warnings[0]


def test_a_baseline_inside_the_folder_is_not_paired_with_itself(report):
    write("out/pr.json", report)

    assert len(read("out", pr=1, baseline=write("out/main.json", report)).runs) == 1


def test_a_missing_baseline_stops_everything():
    with pytest.raises(InputError, match="no such file"):
        read(BASELINE, baseline=Path("gone.json"))


def test_a_history_is_no_baseline():
    found = read(BASELINE, baseline=PAGES / "data.js")

    assert (found.rows, len(found.errors)) == ([], 1)
    assert "data.js: " in found.errors[0]
