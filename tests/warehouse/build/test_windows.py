"""Analysing only the windows that changed gives what analysing them all does."""

import pytest

from benchhouse import Warehouse
from benchhouse.build import windows
from tests.sql.scenes import levels, slowdowns, suite
from tests.support import sha, write_history

COMMITS = 600  # the third window opens at the 576th
SERIES = suite(
    [100] * COMMITS,
    9,
    early=levels((100, 100), (80, 500)),
    at_seam=levels((100, 256), (80, 344)),
    before_seam=levels((100, 255), (80, 345)),
    across_seam=levels((100, 500), (80, 30), (100, 70)),
    late=levels((None, 300), (100, 290), (80, 10)),
)
VIEWS = {
    "trends": "*",
    "regressions": "* exclude (incident_id)",
    "test_noise": "*",
    "trend_summary": "*",
}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    return [
        write_history(
            folder / f"{start}.csv",
            {test: values[start:end] for test, values in SERIES.items()},
            start=start,
        )
        for start, end in [(0, 290), (290, 570), (570, 599), (599, 600)]
    ]


@pytest.fixture(scope="module")
def stepwise(parts):
    warehouse = Warehouse(parts[0].with_name("stepwise.duckdb"))
    for part in parts[:-1]:
        warehouse.ingest(part)
    analysed = []
    batches = windows._batches

    def spy(stale, workers):
        analysed.extend(stale)
        return batches(stale, workers)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(windows, "_batches", spy)
        warehouse.ingest(parts[-1])
    return warehouse, analysed


def test_one_more_run_costs_one_window(stepwise):
    _, [(_, results)] = stepwise

    assert results == 120 * len(SERIES)


def test_steps_are_found_once_wherever_the_seams_are(stepwise):
    warehouse, _ = stepwise

    assert slowdowns(warehouse, "acme/lib") == {
        ("early", 100): "persistent",
        ("at_seam", 256): "persistent",
        ("before_seam", 255): "persistent",
        ("across_seam", 500): "recovered",
        ("late", 590): "persistent",
    }
    assert warehouse.query(
        "select commit_sha, points_before, points_after from change_points where test_id = 'early'"
    ).rows() == [(sha(100), 100, 500)]
    assert warehouse.query(
        "select count(distinct level) from trends where test_id = 'test_0'"
    ).rows() == [(1,)]


def test_the_answers_are_those_of_one_build_in_many_batches(stepwise, parts, monkeypatch):
    warehouse, _ = stepwise
    monkeypatch.setattr(windows, "FEWEST_RESULTS", 1)
    monkeypatch.setattr(windows, "MOST_RESULTS", 3000)
    whole = Warehouse(parts[0].with_name("whole.duckdb"))

    whole.ingest(*reversed(parts))

    for view, columns in VIEWS.items():
        sql = f"select {columns} from {view} order by all"
        assert whole.query(sql).rows() == warehouse.query(sql).rows(), view
