"""One warehouse for many machines, on a git branch or in an object store."""

import gzip
import shutil
import subprocess
from pathlib import Path

import duckdb
import pytest

from benchhouse import BenchhouseError, Warehouse
from benchhouse.store.remote.branch import Branch
from tests.s3 import bucket, s3_server  # noqa: F401
from tests.support import ROOT, write_history
from tests.warehouse.measure.project import git
from tests.warehouse.store.batching import analysis_put_off

AWKWARD = ["", None, "\\N", 'a "b",\r\nc', " é "]


@pytest.fixture
def branch(tmp_path):
    subprocess.run(["git", "init", "-q", "--bare", "remote.git"], check=True)
    return f"git:{tmp_path / 'remote.git'}"


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """Gives the store's warehouse as a machine with a cache of its own sees it."""

    def on(name, store):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / name))
        monkeypatch.setenv("BENCHHOUSE_STORE", store)
        return Warehouse()

    return on


@pytest.mark.parametrize("kind", ["branch", "bucket"])
def test_no_run_is_lost_when_two_machines_save_at_once(kind, request, machine, monkeypatch):
    store = request.getfixturevalue(kind)
    store = store if kind == "branch" else f"{store.address}/lib"
    one, other = machine("one", store), machine("other", store)
    waiting = [write_history("other.csv", {"a": [100]}, start=1)]

    def save_first(stage, *_):
        if stage == "Storing" and waiting:
            other.ingest(waiting.pop())

    with analysis_put_off(), write_history("one.csv", {"a": [100]}).open() as piped:
        monkeypatch.setattr("sys.stdin", piped)  # which the second attempt cannot read again
        one.ingest("-", progress=save_first)

    assert machine("third", store).query("select count(*) from store.runs").item() == 2


def test_a_branch_holds_everything_and_its_loss_is_an_error(branch, machine, sample_db):
    seeded = machine("one", branch)
    shutil.copyfile(sample_db, seeded.db)
    with duckdb.connect(seeded.db) as connection:
        connection.execute("create table notes as select unnest(?) as note", [AWKWARD])
        connection.execute(
            "create view mine as select count(*) from incidents;"
            "create table gone (a integer); create view dangling as from gone; drop table gone;"
            "create table shas (sha varchar, short as (analysis.short_sha(sha)));"
            "insert into shas values (repeat('a', 40))"
        )
    seeded.ack(1, note="Known")
    git("-C", "remote.git", "branch", "-D", "benchhouse-data")

    with pytest.raises(BenchhouseError, match="was deleted; to restore it"):
        machine("other", branch)
    git("-C", "remote.git", "branch", "benchhouse-data", "refs/benchhouse/benchhouse-data")

    for view in ("results", "runs", "incidents", "triage", "notes", "mine", "shas"):
        sql = f"from {view} order by all"
        assert machine("other", branch).query(sql).equals(seeded.query(sql)), view


def test_an_upgrade_migrates_what_a_branch_holds_and_keeps_its_history(branch, machine):
    db = machine("one", branch).db
    kept = ROOT / "tests/fixtures/warehouses/format-7.duckdb.gz"
    db.write_bytes(gzip.decompress(kept.read_bytes()))
    with duckdb.connect(db) as connection:
        connection.execute("create view mine as from store.lanes")
    version = Branch(f"{branch}#benchhouse-data", db.parent).save(db, None, erases=False)
    db.with_name("version").write_text(version)

    assert machine("other", branch).query("select count(*) from results").item() == 709
    machine("one", branch).rebuild()
    assert git("-C", "remote.git", "rev-list", "--all", "--count") == "2"


def test_a_push_adds_a_small_part_of_the_warehouse_and_erasing_ends_its_past(branch, machine):
    def size():
        return sum(file.stat().st_size for file in Path("remote.git/objects").rglob("?" * 9 + "*"))

    warehouse = machine("one", branch)
    with analysis_put_off():
        warehouse.ingest(write_history("past.csv", {f"t{n}": [100] * 200 for n in range(200)}))
    whole = size()
    warehouse.ingest(write_history("new.csv", {f"t{n}": [100] for n in range(200)}, start=200))
    assert size() - whole < whole / 4

    with analysis_put_off():
        warehouse.forget(source="new.csv", erase=True)
    assert git("-C", "remote.git", "rev-list", "--all", "--count") == "1"
