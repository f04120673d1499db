"""Records for PyTorch's benchmark database."""

import json
from datetime import UTC, datetime

from tests.ingest.tool_support import SAMPLES, read, rows


def test_records_are_named_by_their_settings_and_have_their_units_in_their_names():
    batch = read(SAMPLES / "pytorch-benchmark.json")
    tiny = "serving::tiny[inference-int8-cuda-batch={}]"
    assert rows(batch, "value", "unit", "median_s", "higher_is_better") == {
        (tiny.format(1), "latency(ms)"): (0.003, "s", 0.002, False),
        (tiny.format(8), "latency(ms)"): (0.009, "s", None, False),
        ("serving::large", "tokens_per_second"): (40, "tokens/s", None, True),
    }
    assert [reject.line for reject in batch.rejects] == [6]


def test_records_on_lines_of_their_own_make_a_run_of_each_job():
    record = {
        "timestamp": 1714554000, "repo": "acme/engine", "head_sha": "4f2a9c1",
        "head_branch": "main",
        "runners": [{"name": "i-0a1b2c", "type": "linux.gpu", "cpu_info": "x86_64"}],
        "dependencies": {"torch": {"version": "2.5"}}, "benchmark": {"name": "a"},
        "metric": {"name": "latency", "unit": "us", "benchmark_values": [3]},
    }  # fmt: skip
    pull = record | {"head_sha": "abcdef0", "head_branch": "refs/pull/7/merge"}
    phone = record | {"runners": [{"name": "Acme Phone 2", "type": "OS 18"}]}
    batch = read(f"{json.dumps(record)}\n{json.dumps([pull, phone])}\n")
    main, *_ = runs = batch.runs.values()
    assert [(run.runner, run.commit_sha, run.branch, run.pr) for run in runs] == [
        ("linux.gpu", "4f2a9c1", "main", None),
        ("linux.gpu", "abcdef0", None, 7),
        ("Acme Phone 2 (OS 18)", "4f2a9c1", "main", None),
    ]
    assert (main.project, main.run_at) == ("acme/engine", datetime(2024, 5, 1, 9, tzinfo=UTC))
    assert main.metadata == {"arch": "x86_64", "dependency.torch": "2.5"}
    assert batch.results["value"].to_list() == [3e-6] * 3
