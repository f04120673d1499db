import csv
import json
import shutil
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from benchhouse import Warehouse
from benchhouse.query.export import MANIFEST
from benchhouse.store.backup import BACKUP_FILE
from tests.s3 import bucket, s3_server  # noqa: F401
from tests.support import DATA, query, run, run_ok, write_history

VERDICT_VIEWS = ["trends", "change_points", "regressions", "pr_verdicts"]
ODD_NAMES = [("acme", "性能测试/" * 8), ("x" * 300, "../old")]


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in Path(folder).rglob("*")
        if path.is_file()
    }


def read_csv(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_parquet_keeps_types_and_values(sample_db):
    warehouse = Warehouse(sample_db)

    assert warehouse.export("results", "new/folder/results.parquet") == 709

    exported, stored = (
        pl.read_parquet("new/folder/results.parquet"),
        warehouse.query("from results"),
    )
    assert exported.schema == stored.schema
    assert exported.sort("run_id", "test_id").equals(stored.sort("run_id", "test_id"))


def test_a_query_keeps_its_order_and_large_sums(sample_db):
    sql = "select pr, pr, sum(1) + (1::hugeint << 70) as n from runs group by pr order by pr desc;"

    run_ok("export", "--db", sample_db, sql, "it's.parquet")

    exported = pl.read_parquet("it's.parquet")
    assert exported["pr_1"].to_list() == [3252, 2308, 2170, 2119]
    assert exported["n"][0] == Decimal(2**70 + 1)


def test_csv_cells_cannot_run_as_formulas(sample_db):
    sql = """
        select '=1+1' as "@a", '-2' as b, '''+3' as c, -4.5 as d, ['=5', 'x,y'] as e,
            '=6'::enum('=6') as f, 'plain' as g, timestamp '2024-05-01 10:00' as h
    """

    run_ok("export", "--db", sample_db, sql, "out.csv")

    header, row = read_csv("out.csv")
    assert header[0] == "'@a"
    assert row[:4] == ["'=1+1", "'-2", "''+3", "-4.5"]
    assert json.loads(row[4]) == ["=5", "x,y"]
    assert row[5:] == ["'=6", "plain", "2024-05-01 10:00:00"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["select if(range < 300000, range, error('late')) from range(400000)", "old.csv"], "late"),
        (["reslts", "new/out.csv"], "Did you mean results"),
        (["runs", "out.xlsx"], ".csv or .parquet"),
        (["runs", "warehouse.parquet"], "the warehouse itself"),
        (["copy runs to 'elsewhere.csv'; select 1", "old.csv"], "only the warehouse"),
        (
            ["use system; detach benchhouse; attach 'warehouse.parquet' as w; select 1", "old.csv"],
            "are refused",
        ),
        (["from 'old.csv'", "out.csv"], "only the warehouse"),
        (["select 1) to 'elsewhere.csv' --", "old.csv"], "syntax error"),
        (["delete from store.runs returning *", "old.csv"], "cannot change"),
        (["runs"], "OUT"),
        (["runs", "out.csv", "--partition"], "--all"),
        (["runs", "out.csv", "--format", "parquet"], "must end in .parquet"),
        (["runs", "--all", "lake"], "either"),
        (["--all", "old.csv"], "is a file"),
    ],
)
def test_a_failed_export_changes_nothing(sample_copy, tmp_path, arguments, advice):
    db = sample_copy.rename("warehouse.parquet")
    Path("old.csv").write_text("the previous export")
    before = files_in(tmp_path)

    outcome = run("export", "--db", db, *arguments)

    assert outcome.status == 2
    assert advice in outcome.stderr
    assert files_in(tmp_path) == before
    assert len(list(tmp_path.iterdir())) == 2


def test_all_writes_every_view_and_each_format_keeps_the_other(sample_db):
    warehouse = Warehouse(sample_db)
    views = warehouse.schema()["view"].to_list()

    run_ok("export", "--db", sample_db, "--all", "lake", "--format", "csv")
    rows = warehouse.export_all("lake")

    assert "triage" in views
    assert set(files_in("lake")) == {MANIFEST, BACKUP_FILE} | {
        f"{view}.{suffix}" for view in views for suffix in ("csv", "parquet")
    }
    assert rows == {view: len(read_csv(f"lake/{view}.csv")) - 1 for view in views}


@pytest.fixture(scope="module")
def lake(sample_db, tmp_path_factory):
    """The sample, exported with partitions. Copy it to change it."""
    folder = tmp_path_factory.mktemp("export") / "lake"
    run_ok("export", "--db", sample_db, "--all", folder, "--partition")
    return folder


def test_partitions_read_as_hive_tables(sample_db, lake):
    assert (lake / "results/project=pytorch%2Frl/runner=GPU").is_dir()
    counts = "select project, runner, count(*) as n from {} group by all order by all"
    assert duckdb.connect().sql(counts.format(f"'{lake}/results/**/*.parquet'")).fetchall() == [
        tuple(row.values()) for row in query(sample_db, counts.format("results"))
    ]
    assert "reason" in pl.read_parquet(lake / "rejects").columns


@pytest.fixture(scope="module")
def oddly_named(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    for project, runner in ODD_NAMES:
        write_history(folder / f"{len(project)}.csv", {"a": [1]}, project=project, runner=runner)
    warehouse = Warehouse(folder / "w.duckdb")
    warehouse.ingest(*folder.glob("*.csv"))
    return warehouse


@pytest.mark.parametrize("file_format", ["parquet", "csv"])
def test_long_names_partition_or_else_stay_in_the_files(oddly_named, file_format):
    oddly_named.export_all("out", file_format, partition=True)

    folders = sorted(path.name for path in Path("out/results").iterdir())
    assert folders == ["runner=..%2Fold", f"runner={'性能测试%2F' * 8}"]
    found = duckdb.connect().sql(f"select project, runner from 'out/results/*/*.{file_format}'")
    assert sorted(found.fetchall()) == ODD_NAMES


def test_exporting_again_removes_stale_partitions_and_nothing_else(oddly_named, lake):
    shutil.copytree(lake, "lake")
    Path("lake/results/mine.parquet").write_text("not an export")

    oddly_named.export_all("lake", partition=True)

    listed = json.loads(Path("lake", MANIFEST).read_text())
    assert set(files_in("lake")) == {*listed, MANIFEST, "results/mine.parquet"}
    assert "results/runner=..%2Fold/data_0.parquet" in listed
    assert not list(Path("lake").rglob("*pytorch*"))


def test_all_does_not_replace_a_file_that_it_did_not_write(sample_db):
    Path("results.csv").write_text("my own results")

    outcome = run("export", "--db", sample_db, "--all", ".", "--format", "csv")

    assert outcome.status == 2
    assert "results.csv was not written by" in outcome.stderr
    assert files_in(".") == {"results.csv": b"my own results"}


def test_an_export_clears_what_a_killed_one_left(sample_db):
    killed = (
        "import os; from benchhouse.cli import main; from benchhouse.query import export;"
        "export.Folder.put = lambda *_: os._exit(9); main()"
    )
    command = ["export", "--db", sample_db, "runs", "out/runs.csv"]
    assert subprocess.run([sys.executable, "-c", killed, *command]).returncode == 9
    assert list(Path("out").glob(".*/runs.csv"))

    run_ok(*command)
    assert [path.name for path in Path("out").iterdir()] == ["runs.csv"]


def test_exports_go_to_an_object_store_and_replace_only_their_own(sample_db, bucket):  # noqa: F811
    lake = f"{bucket.address}/lake"
    bucket.put("lake/mine.parquet", "not an export")
    bucket.put("other/runs.parquet", "not an export")

    run_ok("export", "--db", sample_db, "runs", f"{bucket.address}/runs.csv")
    run_ok("export", "--db", sample_db, "--all", lake, "--partition")
    assert bucket.get("lake/runs/project=pytorch%2Frl/runner=GPU/data_0.parquet")
    run_ok("export", "--db", sample_db, "--all", f"{lake}/")
    refused = run("export", "--db", sample_db, "--all", f"{bucket.address}/other")

    assert pl.read_csv(bucket.get("runs.csv")).height == 7
    assert pl.read_parquet(bucket.get("lake/results.parquet")).height == 709
    assert "project=" not in str(bucket.keys())
    assert bucket.get("lake/mine.parquet") == bucket.get("other/runs.parquet") == b"not an export"
    assert "runs.parquet was not written by" in refused.stderr


@pytest.fixture(scope="module")
def original(request, tmp_path_factory):
    if request.param == "pages":
        return Warehouse(request.getfixturevalue("sample_db"))
    history = request.getfixturevalue("shared") / "data/histories/pytorch-rl-2024.data.js.gz"
    warehouse = Warehouse(tmp_path_factory.mktemp("original") / "original.duckdb")
    warehouse.ingest(DATA, history, strict=True)
    return warehouse


@pytest.mark.parametrize(
    ("original", "path"),
    [
        ("pages", "results.csv"),
        ("pages", "lake/results"),
        ("pages and history", "results.parquet"),
    ],
    indirect=["original"],
)
def test_exported_results_load_back_to_the_same_results_and_verdicts(original, lake, path):
    if path.startswith("lake"):
        shutil.copytree(lake, "lake")
    else:
        original.export("results", path)
    copy = Warehouse("copy.duckdb")

    copy.ingest(path, strict=True)

    for view in ["(select * exclude (source) from results)", *VERDICT_VIEWS]:
        sql = f"from {view} order by all"
        assert_frame_equal(copy.query(sql), original.query(sql), rel_tol=1e-9, abs_tol=0)


def test_the_memory_limit_holds_for_queries_and_exports(sample_db, monkeypatch):
    monkeypatch.setenv("BENCHHOUSE_MEMORY_LIMIT", "300MiB")
    warehouse, sql = Warehouse(sample_db), "select current_setting('memory_limit') as size"
    warehouse.export(sql, "limit.csv")
    assert warehouse.query(sql).item() == pl.read_csv("limit.csv").item() == "300.0 MiB"


def test_an_export_reports_its_progress(sample_db):
    calls = []
    Warehouse(sample_db).export("runs", "runs.csv", progress=lambda *call: calls.append(call))
    assert calls[0] == ("Writing runs.csv", 0, 100)
