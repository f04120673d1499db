"""What the tools' files say of the branch, the machine, further statistics and parameters."""

import json
from datetime import UTC, datetime

import pytest

from benchhouse.ingest.credentials import kept_facts
from benchhouse.ingest.errors import InputError
from tests.ingest.tool_support import read, rows

SHA = "4f2a9c1"


def pytest_report(*extra_infos, machine=None, commit=None):
    stats = {"mean": 0.5, "median": 0.4, "min": 0.25}
    params = {"size": 8, "key": "UNSERIALIZABLE[<function by_name at 0x7f00>]"}
    return {
        "machine_info": machine or {},
        "commit_info": commit or {},
        "benchmarks": [
            {"fullname": f"t{at}", "params": params, "extra_info": extra, "stats": stats}
            for at, extra in enumerate(extra_infos or [{}])
        ],
    }


def google_report(**context):
    return {"context": context, "benchmarks": [{"name": "BM_A/n:8/2", "real_time": 1}]}


def the_run(content, **hints):
    [run] = read(content, **hints).runs.values()
    return run


@pytest.mark.parametrize(
    ("commit", "branch", "is_dirty"),
    [
        ({"branch": "release/1.0", "dirty": True}, "release/1.0", True),
        ({"branch": "(detached head)", "dirty": False}, None, False),
        ({"branch": "(unknown)"}, None, False),
    ],
)
def test_pytest_benchmark_states_its_branch_and_tree(commit, branch, is_dirty):
    run = the_run(pytest_report(commit=commit))
    assert (run.branch, run.is_dirty) == (branch, is_dirty)


def test_pytest_benchmark_describes_the_machine_but_not_its_environment():
    machine = {
        "system": "Linux", "release": "6.8", "python_version": "3.12.1", "torch_version": "2.5",
        "cpu": {"brand_raw": "Acme  9000", "count": 8}, "packages": {"numpy": "2.1", "PYYAML": "6"},
        "env": {"token": "secret"}, "API_TOKEN": "secret",
    }  # fmt: skip
    report = pytest_report({"gpu": "G1", "HF_TOKEN": "secret"}, {"gpu": "G2"}, machine=machine)
    assert kept_facts(the_run(report).metadata, ()) == {
        "cpu": "Acme 9000", "cpu_count": "8", "os": "Linux 6.8", "python": "3.12.1",
        "dependency.numpy": "2.1", "dependency.PYYAML": "6", "dependency.torch": "2.5",
        "extra_info.gpu": "G1, G2",
    }  # fmt: skip


def test_pytest_benchmark_keeps_its_statistics_and_the_names_of_parameters():
    assert rows(read(pytest_report()), "median_s", "min_s", "named_params") == {
        ("t0", "ops"): (0.4, 0.25, '{"size": "8", "key": "<function by_name>"}')
    }


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [((), {}), (("*",), {}), (("peak_*", "gpu"), {("t0", "peak_memory"): (7, False)})],
)
def test_a_number_in_extra_info_is_a_metric_only_if_asked_for(patterns, expected):
    report = pytest_report({"peak_memory": 7, "rows": 3, "gpu": "G1"})
    found = rows(read(report, extra_metrics=patterns), "value", "higher_is_better")
    assert found == {("t0", "ops"): (2, True)} | expected


@pytest.mark.parametrize("key", ["GIT_COMMIT_HASH", "commit", "git-sha", "gitRevision"])
def test_google_benchmark_has_the_commit_that_its_context_names(key):
    context = {key: f"{SHA}-dirty", "git_branch": "next", "GIT_COMMIT_DATE": "2024-05-01T00:00Z"}
    run = the_run(google_report(**context))
    assert (run.commit_sha, run.is_dirty, run.branch) == (SHA, True, "next")
    assert run.committed_at == datetime(2024, 5, 1, tzinfo=UTC)


def test_a_context_with_two_commits_or_a_version_names_none():
    batch = read(google_report(commit=SHA, git_sha="abcdef0"))
    assert batch.runs[0].commit_sha is None
    assert "several commits" in batch.warnings[0]
    assert the_run(google_report(revision="v1.2", llvm_commit=SHA)).commit_sha is None


def test_only_named_arguments_are_named_parameters():
    found = rows(read(google_report()), "param_values", "named_params")
    assert found == {("BM_A/n:8/2", "time"): ('["8", "2"]', '{"n": "8"}')}


def test_go_reads_the_configuration_lines_beside_its_own():
    run = the_run(
        f"branch: from-a-log\nCloning\ncommit: {SHA}\ngoos: linux\npkg: a\ncpu: Acme 9000\n"
        "BenchmarkA-2 \t 10\t 5 ns/op\n"
    )
    assert (run.commit_sha, run.branch) == (SHA, None)
    assert run.metadata == {"commit": SHA, "os": "linux", "cpu": "Acme 9000"}


def test_go_results_of_two_commits_are_not_taken_for_repetitions():
    text = "commit: {}\ngoos: linux\nBenchmarkA \t 10\t 5 ns/op\n"
    with pytest.raises(InputError, match="input:4: a second commit"):
        read(text.format(SHA) + text.format("abcdef0"))


def test_repetitions_keep_their_median_and_minimum():
    text = "".join(f"BenchmarkA/n=1 \t 10\t {ms} ms/op\t 8 B/op\n" for ms in (1, 2, 9))
    assert rows(read(text), "median_s", "min_s", "named_params") == {
        ("BenchmarkA/n=1", "time"): (0.002, 0.001, '{"n": "1"}'),
        ("BenchmarkA/n=1", "bytes"): (None, None, '{"n": "1"}'),
    }


def test_asv_gives_an_authors_date_and_its_requirements(tmp_path):
    (tmp_path / "benchmarks.json").write_text(json.dumps({"a.time_x": {"param_names": ["size"]}}))
    report = {
        "commit_hash": SHA,
        "params": {"machine": "m", "cpu": "Acme", "os": "Linux", "python": "3.12", "numpy": "2.1"},
        "requirements": {"numpy": "2.1"},
        "env_vars": {"token": "secret"},
        "result_columns": ["result", "params", "samples"],
        "results": {"a.time_x": [[2], [["8"]], [[2, 1, 3]]]},
    }
    (path := tmp_path / "run.json").write_text(json.dumps(report))
    batch = read(path)
    assert batch.runs[0].is_author_date
    assert batch.runs[0].metadata == {
        "cpu": "Acme", "os": "Linux", "python": "3.12", "dependency.numpy": "2.1"
    }  # fmt: skip
    assert rows(batch, "median_s", "min_s", "named_params") == {
        ("a.time_x[8]", "median_time"): (2, 1, '{"size": "8"}')
    }


def test_the_action_gives_an_authors_date_unless_a_push_ran_it():
    benches = [{"name": "a", "value": 1, "unit": "ms"}]
    commits = [{"id": SHA, "tree_id": "abc"}, {"id": SHA}]
    batch = read({"entries": {"B": [{"commit": each, "benches": benches} for each in commits]}})
    assert [run.is_author_date for run in batch.runs.values()] == [False, True]


def test_pyperfs_local_time_needs_its_zone():
    machine = {"cpu_model_name": "Acme", "python_version": "3.12.1 (64-bit)", "platform": "Linux"}
    report = {
        "benchmarks": [{"runs": [{"values": [1]}]}],
        "metadata": {"name": "a", "date": "2024-07-01 09:00:00", **machine},
    }
    assumed, placed = read(report), read(report, meta=(("timezone", "Asia/Tokyo"),))
    assert assumed.runs[0].metadata == {"cpu": "Acme", "python": "3.12.1", "os": "Linux"}
    assert assumed.runs[0].run_at == datetime(2024, 7, 1, 9, tzinfo=UTC)
    assert "--meta timezone=" in assumed.notes[0]
    assert (placed.runs[0].run_at, placed.notes) == (datetime(2024, 7, 1, 0, tzinfo=UTC), [])
    with pytest.raises(InputError, match="not a time zone"):
        read(report, meta=(("timezone", "Tokyo"),))


def test_a_rate_has_the_median_and_minimum_of_its_times():
    score = {"score": 3, "scoreUnit": "ops/s", "scorePercentiles": {"50.0": 2}, "rawData": [[2, 5]]}
    batch = read([{"benchmark": "a", "mode": "thrpt", "jdkVersion": "21", "primaryMetric": score}])
    assert rows(batch, "median_s", "min_s") == {("a", "ops"): (0.5, 0.2)}
    assert batch.runs[0].metadata == {"java": "21"}


def test_a_counter_that_names_a_rate_is_one():
    report = {"benchmarks": [{"name": "BM_A", "real_time": 1, "FOM: GB/s": 5}]}
    found = rows(read(report), "value", "unit", "higher_is_better")
    assert found["BM_A", "FOM: GB/s"] == (5e9, "B/s", True)


@pytest.mark.parametrize(("date", "hour"), [("2024-07-01 09:00:00", 0), ("2024-07-01T09:00Z", 9)])
def test_google_benchmarks_date_is_local_only_without_a_zone(date, hour):
    run = the_run(google_report(date=date), meta=(("timezone", "Asia/Tokyo"),))
    assert run.run_at == datetime(2024, 7, 1, hour, tzinfo=UTC)
