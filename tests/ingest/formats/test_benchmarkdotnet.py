"""BenchmarkDotNet's JSON and CSV."""

import shutil
from datetime import UTC, datetime

import pytest

from tests.ingest import reading
from tests.ingest.tool_support import SAMPLES, read, rows

JSON, CSV = SAMPLES / "benchmarkdotnet.json", SAMPLES / "Shop.Carts-report.csv"


@pytest.mark.parametrize("path", [JSON, CSV])
def test_both_reports_give_the_same_tests_and_values(path):
    batch = read(path)
    assert rows(batch, "value", "spread", "status") == {
        ("Shop.Carts.Total(Items: 8)", "time"): (0.0012345, 2e-5, "ok"),
        ("Shop.Carts.Total(Items: 8)", "bytes"): (2048, None, "ok"),
        ("Shop.Carts.Open[Runtime=.NET 8.0]", "time"): (5e-6, 1e-7, "ok"),
        ("Shop.Carts.Open[Runtime=.NET 8.0]", "bytes"): (0, None, "ok"),
        ("Shop.Carts.Open[Runtime=.NET 9.0]", "time"): (None, None, "failed"),
    }
    assert batch.results["named_params"][0] == '{"Items": "8"}'


def test_the_json_describes_its_machine():
    [run] = read(JSON, meta=(("timezone", "Europe/Paris"),)).runs.values()
    assert run.run_at == datetime(2024, 5, 1, 7, tzinfo=UTC)
    assert (run.metadata["cpu"], run.metadata["os"]) == ("Acme 9000", "Ubuntu 24.04 LTS")


@pytest.mark.parametrize(
    "text",
    [
        "Method;N;Mean;Error;StdDev;Allocated\nSum;8;1.500,00 ns;2,25 ns;1,00 ns;-\n",
        'Method,N,Mean [ns],Error [ns],StdDev [ns],Allocated [KB]\nSum,8,"1,500",2.25,1,0\n',
    ],
)
def test_a_csv_in_another_style(text):
    assert rows(read(text), "value") == {("Sum(N: 8)", "time"): 1.5e-6, ("Sum(N: 8)", "bytes"): 0}


def test_a_folder_with_both_reports_is_one_run(tmp_path):
    (results := tmp_path / "BenchmarkDotNet.Artifacts" / "results").mkdir(parents=True)
    shutil.copy(CSV, results)
    shutil.copy(JSON, results / "Shop.Carts-report-full.json")
    for name in ("Shop.Carts-report-github.md", "Shop.Carts-measurements.csv", "../Shop.log"):
        (results / name).write_text("| Method | Mean | Error |")
    found = reading.read(tmp_path, is_stored=False)
    assert reading.pick(found.rows, "samples") == [15, None, 3, None, None]
    assert found.warnings == []
