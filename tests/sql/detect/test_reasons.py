"""A pull request's verdict gives as its reason only what bears on that result."""

import polars as pl
import pytest

from benchhouse import Warehouse
from tests.support import sha

TIMED = [f"t{n}" for n in range(10)]
MEAN_S = 0.005


def run(day, pr=None, *, slowness=1, changed=None, size=1000):
    """The rows of one run. `changed` gives some tests a mean and a slowest round of their own."""
    context = {"commit_sha": sha(f"{day} {pr}"), "run_at": f"2025-01-{day:02}", "pr": pr}
    if pr:
        context |= {"base_sha": sha("20 None"), "same_host": True}
    for test in TIMED:
        mean, slowest = (changed or {}).get(test, (MEAN_S * slowness, None))
        figures = {"value": mean, "mean_s": mean, "max_s": slowest, "baseline_value": pr and MEAN_S}
        yield context | figures | {"test_id": test, "metric": "time", "unit": "s"}
    figures = {"value": size, "baseline_value": pr and 1000}
    yield context | figures | {"test_id": "binary", "metric": "size", "unit": "B"}


@pytest.fixture(scope="module")
def verdict_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reasons")
    runs = [
        *(run(day) for day in range(1, 21)),
        run(21, 1, slowness=1.3, size=1500),
        run(21, 2, slowness=1.3, size=1010),
        run(21, 3, changed={"t0": (0.016, 0.55), "t1": (0.016, 0.017), "t2": (0.00501, 0.05)}),
    ]
    rows = [row for each in runs for row in each]
    pl.DataFrame(rows, infer_schema_length=None).write_parquet(folder / "runs.parquet")
    warehouse = Warehouse(folder / "w.duckdb")
    warehouse.ingest(folder / "runs.parquet", strict=True)
    sql = "select verdict, reason from pr_verdicts where pr = ? and test_id = ?"
    return lambda pr, test: warehouse.query(sql, [pr, test]).row(0)


def test_a_slow_host_explains_times_and_never_sizes(verdict_of):
    assert verdict_of(1, "t0") == ("suite_wide", "The whole suite ran 23% slower.")
    assert verdict_of(1, "binary")[1].startswith("33.3% worse, where noise explains")
    assert verdict_of(2, "binary") == ("unchanged", "Below the minimum size of 2.5%.")


def test_one_round_as_long_as_all_the_others_is_a_stall_and_no_regression(verdict_of):
    assert verdict_of(3, "t0") == ("noisy", "One stalled round can explain 75%.")
    assert verdict_of(3, "t1")[0] == "unconfirmed"


def test_a_stall_is_no_reason_for_a_result_that_did_not_move(verdict_of):
    verdict, reason = verdict_of(3, "t2")

    assert verdict == "unchanged"
    assert "stalled" not in reason
