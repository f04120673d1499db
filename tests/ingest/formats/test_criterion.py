"""criterion's folder."""

import os
import shutil

import pytest

from benchhouse.ingest.recognition import gathered
from tests.ingest.reading import pick, read
from tests.ingest.tool_support import SAMPLES

FOLDER = SAMPLES / "criterion"


@pytest.fixture
def target(tmp_path):
    return shutil.copytree(FOLDER, tmp_path / "target" / "criterion", copy_function=shutil.copy)


def test_the_folder_is_one_run_of_the_latest_results(target):
    found = read(target.parent, is_stored=False)
    assert pick(found.rows, "test_id", "metric", "value", "median_s", "min_s", "samples") == [
        ("cart/total/64", "time", 2e-6, 2e-6, 1.9e-6, 3),
        ("cart/total/64", "throughput", 32e6, None, None, None),
        ("open: cold", "time", 0.005, 0.0049999, 0.0049998, 3),
    ]
    assert [run.source for run in found.runs] == [str(target)]
    assert found.warnings == []


def test_a_group_can_be_read_alone(target):
    assert set(pick(read(target / "cart", is_stored=False).rows, "test_id")) == {"cart/total/64"}


def test_two_copies_are_two_runs_and_other_reports_are_read_too(target):
    shutil.copytree(target, target.with_name("earlier"))
    shutil.copy(SAMPLES / "vitest.json", target)
    assert len(read(target.parent, is_stored=False).runs) == 3


def test_a_damaged_file_costs_one_benchmark(target):
    (target / "cart/total/64/new/estimates.json").write_text('{"mean":')
    found = read(target, is_stored=False)
    assert pick(found.rows, "test_id") == ["open: cold"]
    assert "estimates.json:1: not valid JSON" in found.rejects[0].reason


def test_results_left_by_an_earlier_run_get_a_warning(target):
    os.utime(target / "open_ cold/new/estimates.json", (0, 0))
    assert "1 of 2 benchmarks, such as open_ cold" in read(target, is_stored=False).warnings[0]


def test_one_changed_file_stands_for_its_own_benchmark_only(target):
    changed = target / "cart/total/64/new/estimates.json"
    assert gathered({str(changed): changed}) == {str(changed.parent): changed.parent}
