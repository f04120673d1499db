"""A folder from `export --all`, ingested into a new warehouse, is that warehouse again."""

import gzip
import shutil
from pathlib import Path

import duckdb
import pytest
from polars.testing import assert_frame_equal

from benchhouse import Warehouse
from benchhouse.engine.frames import fetch
from benchhouse.store import connecting
from benchhouse.store.backup import BACKUP_FILE, write_backup
from tests.s3 import bucket, s3_server  # noqa: F401
from tests.support import ROOT, query, run, run_ok, sha, write_history
from tests.warehouse.store.batching import analysis_put_off


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Every kind of triage, rules, and incident ids that a fresh analysis would give otherwise."""
    folder = tmp_path_factory.mktemp("backup")
    (folder / "rules.toml").write_text("[[detection]]\nconfirm_runs = 3")
    warehouse = Warehouse(folder / "original.duckdb", config=folder / "rules.toml")
    series = {"test_a": [100] * 15 + [50] * 15} | {f"test_{n}": [100] * 30 for n in range(8)}
    series |= {"old": [9] * 10, "new": [None] * 10 + [9] * 20}
    warehouse.ingest(write_history(folder / "z.csv", series, project="zoo"))
    warehouse.ingest(write_history(folder / "a.csv", series, project="acme"))
    with analysis_put_off():
        warehouse.ack(1, note="known")
        warehouse.mute("test_1")
        warehouse.alias("old", "new", project="zoo")
        warehouse.annotate(runner="CPU", commit=sha(5), project="acme", note="new hosts")
    warehouse.forget(commit=sha(2), project="acme")
    warehouse.export_all(folder / "lake")
    return warehouse


@pytest.fixture
def lake(original):
    return Path(shutil.copytree(original.db.with_name("lake"), "lake"))


def assert_same_views(copy, original):
    with connecting.reading(copy.db) as restored, connecting.reading(original.db) as exported:
        for view in original.schema()["view"]:
            sql = f"from v1.{view} order by all"
            assert_frame_equal(fetch(restored, sql), fetch(exported, sql), rel_tol=1e-9)


def test_every_view_is_restored_and_a_second_ingest_adds_nothing(original, lake):
    first = run_ok("ingest", lake, "--strict")
    second = run_ok("ingest", lake)

    assert "Added 59 runs and 590 results" in first.stdout
    assert "Restored the backup in lake" in first.stdout
    assert second.stdout.startswith("Nothing new")
    assert first.stderr == second.stderr == ""
    assert_same_views(Warehouse(), original)
    assert Warehouse().query("select count(*) from triage").item() == 5
    assert Warehouse().query("select count(forgotten_at) from store.runs").item() == 1


def test_a_partitioned_csv_export_restores_from_an_object_store(original, bucket):  # noqa: F811
    original.export_all(f"{bucket.address}/lake", "csv", partition=True)
    run_ok("ingest", f"{bucket.address}/lake")
    assert_same_views(Warehouse(), original)


def test_a_warehouse_in_use_takes_the_results_and_says_what_it_left(lake, sample_copy):
    outcome = run_ok("ingest", lake, "--db", sample_copy)

    assert "its results were read, but not its triage" in outcome.stderr
    counts = "select count(*) as runs, (select count(*) from triage) as decisions from runs"
    assert query(sample_copy, counts) == [{"runs": 7 + 59, "decisions": 0}]


def export_of(kept):
    """The results and the backup, as the release that wrote this warehouse exported them."""
    old = Path("old.duckdb")
    old.write_bytes(
        gzip.decompress((ROOT / f"tests/fixtures/warehouses/{kept}.duckdb.gz").read_bytes())
    )
    Path("lake").mkdir()
    with connecting.reading(old) as connection:
        connection.execute("copy v1.results to 'lake/results.parquet'")
        write_backup(connection, Path("lake", BACKUP_FILE))
    return Warehouse(old)


def test_a_backup_of_an_older_format_is_migrated():
    old = export_of("format-2")

    run_ok("ingest", "lake")

    old.rebuild()
    sql = "from results order by all"
    assert_frame_equal(Warehouse().query(sql), old.query(sql))


@pytest.mark.parametrize("kept", ["format-2", "format-3", "format-7"])
def test_an_older_export_of_runs_that_are_stored_adds_nothing(kept, sample_copy):
    export_of(kept)

    loaded = Warehouse(sample_copy).ingest("lake")

    assert (loaded.runs, loaded.known_runs, loaded.errors) == (0, 7, [])


def test_an_older_export_adds_its_results_to_a_warehouse_in_use(sample_copy):
    results = export_of("triaged-3").query("select count(*) from results").item()

    with analysis_put_off():
        loaded = Warehouse(sample_copy).ingest("lake")

    assert (loaded.results, loaded.errors) == (results, [])
    assert "but not its triage" in " ".join(loaded.warnings)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (None, "is not a whole backup"),
        ("drop table store.acks", "is not a whole backup"),
        ("update store.benchhouse_migrations set version = 999", "newer benchhouse"),
    ],
)
def test_a_damaged_backup_makes_no_warehouse(lake, damage, message):
    if damage:
        with duckdb.connect(lake / BACKUP_FILE) as connection:
            connection.execute(damage)
    else:
        (lake / BACKUP_FILE).write_bytes((lake / BACKUP_FILE).read_bytes()[:20000])

    outcome = run("ingest", lake)

    assert (outcome.status, message in outcome.stderr) == (2, True)
    assert not Path("benchhouse.duckdb").exists()
