"""What an update keeps, refuses and leaves behind."""

import os
import shutil
import stat
from pathlib import Path

import duckdb
import pytest
from msgspec.structs import replace

from benchhouse.config import Config
from benchhouse.config.schema import Detection
from benchhouse.ingest.errors import BenchhouseError
from benchhouse.store import blank
from benchhouse.store.connecting import reading
from benchhouse.store.update import updating
from tests.support import query, run, run_ok, write_history

USERS_OBJECTS = """
create schema mine;
create type mine.mood as enum ('calm', 'worried');
create sequence mine.ids;
create table mine.notes (id integer primary key default nextval('mine.ids'), mood mine.mood);
insert into mine.notes (mood) values ('worried');
create table mine.replies (note integer references mine.notes (id));
insert into mine.replies values (1);
comment on table mine.notes is 'Kept by hand';
create macro doubled(x) as 2 * x;
create view my_runs as select doubled(count(*)) as twice from v1.runs;
create table gone (a integer);
create view dangling as from gone;
drop table gone;
"""
COMMENTS = """
select schema_name, table_name, column_name, comment from duckdb_columns() where comment is not null
union all
select schema_name, view_name, null, comment from duckdb_views() where comment is not null
union all
select schema_name, table_name, null, comment from duckdb_tables() where comment is not null
order by all
"""


def file_names():
    return sorted(path.name for path in Path().iterdir())


def test_compaction_frees_space_and_keeps_what_users_made(sample_copy):
    with duckdb.connect(sample_copy) as user:
        user.execute(USERS_OBJECTS)
        user.execute("create table scratch as select random() from range(1000000); checkpoint")
    comments, bloated = query(sample_copy, COMMENTS), sample_copy.stat().st_size
    with updating(Config(sample_copy)) as update:
        update.connection.execute("drop table scratch")

    assert sample_copy.stat().st_size < bloated / 2
    assert query(sample_copy, COMMENTS) == comments
    with duckdb.connect(sample_copy) as user:
        user.execute("insert into mine.notes (mood) values ('calm')")
        assert user.execute("from mine.notes").fetchall() == [(1, "worried"), (2, "calm")]
        assert user.execute("from my_runs").fetchall() == [(14,)]
        tags = user.execute("select tags from duckdb_databases() where not internal").fetchall()
    assert tags == [({"storage_version": "v1.4.0+"},)]


AWKWARD_OBJECTS = """
create table tree (id integer primary key, parent integer references tree (id));
insert into tree values (1, null);
insert into tree values (2, 1);
create table speeds (ops double, change_pct as (analysis.change_pct(100, ops, true)));
insert into speeds values (50);
comment on table speeds is 'Mine';
create index by_ops on speeds (ops);
drop view rejects;
create view "Rejects" as select 'mine' as owner;
create schema memory;
create schema benchhouse;
"""


def test_nothing_of_a_users_blocks_an_update_or_is_lost_by_it(sample_copy):
    with duckdb.connect(sample_copy) as user:
        user.execute(AWKWARD_OBJECTS)
        user.execute("create table scratch as select random() from range(1000000); checkpoint")
    with updating(Config(sample_copy), force=True) as update:
        update.connection.execute("drop table scratch")  # which makes compaction due

    with duckdb.connect(sample_copy) as user:
        user.execute("insert into speeds values (200)")
        assert user.sql("from tree").fetchall() == [(1, None), (2, 1)]
        assert user.sql("select round(change_pct) from speeds").fetchall() == [(-50,), (100,)]
        assert user.sql("select index_name from duckdb_indexes()").fetchall() == [("by_ops",)]
        assert ("main", "speeds", None, "Mine") in user.sql(COMMENTS).fetchall()
        assert user.sql("from rejects").fetchall() == [("mine",)]


def test_a_users_table_keeps_its_values_when_a_macro_that_it_calls_is_gone(sample_copy):
    with duckdb.connect(sample_copy) as user:
        user.execute(
            "create macro analysis.of_an_old_release(x) as 2 * x;"
            "create table mine (n integer, twice as (analysis.of_an_old_release(n)));"
            "insert into mine values (21)"
        )
    run_ok("rebuild", "--db", sample_copy)
    assert query(sample_copy, "from mine") == [{"n": 21, "twice": 42}]


def test_leftovers_that_cannot_be_cleared_block_no_update(sample_copy):
    stuck = Path(f"{sample_copy}.draft-a1b2c3d4")
    stuck.write_text("as immovable as another user's private folder")
    Path(f"{sample_copy}.draft-e5f6g7h8").mkdir()
    with updating(Config(sample_copy)) as update:
        update.connection.execute("delete from store.ci_failures")
    assert query(sample_copy, "from ci_failures") == []
    assert file_names() == [sample_copy.name, stuck.name]


def test_a_failed_update_changes_nothing_and_a_first_one_creates_nothing(sample_copy):
    before = sample_copy.read_bytes()
    for db in (sample_copy, Path("new.duckdb")):
        with pytest.raises(ZeroDivisionError), updating(Config(db)) as update:
            update.connection.execute("delete from store.runs; checkpoint")
            raise ZeroDivisionError
    assert file_names() == [sample_copy.name]
    assert sample_copy.read_bytes() == before


def test_an_installation_that_cannot_keep_a_blank_warehouse_still_makes_one(monkeypatch):
    monkeypatch.setattr(blank, "SQL_ROOT", Path("installed"))
    Path("installed").write_text("no folder can be made in here")
    run_ok("ingest", write_history("a.csv", {"test_a": [1]}))
    assert query("benchhouse.duckdb", "select count(*) as n from runs") == [{"n": 1}]


def test_a_discarded_update_stores_new_settings_but_none_of_its_rows(sample_copy):
    config = Config(sample_copy, detection=(Detection(min_change_pct=7.5),))
    with updating(config) as update:
        update.connection.execute("delete from store.runs")
        update.is_discarded = True
    assert query(sample_copy, "select count(*) as n from runs") == [{"n": 7}]
    assert query(sample_copy, "select min_change_pct as n from store.settings") == [{"n": 7.5}]

    before = sample_copy.read_bytes()
    for same_or_none in (config, replace(config, detection=None)):
        with updating(same_or_none) as update:
            update.is_discarded = True
    assert sample_copy.read_bytes() == before


def test_the_analysis_can_be_skipped_unless_it_is_stale(sample_copy):
    for rules, pull_requests in [(None, 4), ((Detection(confirm_runs=2),), 0)]:
        with updating(Config(sample_copy, detection=rules)) as update:
            update.connection.execute("update store.runs set forgotten_at = now()")
            update.changes_analysis = False
        assert query(sample_copy, "select count(distinct pr) as n from runs") == [
            {"n": pull_requests}
        ]


@pytest.mark.parametrize("name", ["store", "v1", "analysis", "main", "benchhouse", "it's é.x"])
def test_the_files_name_does_not_matter(sample_db, name):
    db = shutil.copy(sample_db, f"{name}.db")
    assert query(db, "select count(*) as n from results") == [{"n": 709}]


@pytest.mark.skipif(os.name != "posix", reason="needs symlinks and modes")
def test_a_symlink_and_the_files_mode_survive(sample_copy):
    target = sample_copy.rename("store.duckdb")
    target.chmod(0o640)
    Path("link.duckdb").symlink_to(target)
    run_ok("ingest", write_history("more.csv", {"test_a": [1]}), "--db", "link.duckdb")
    assert Path("link.duckdb").is_symlink()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640
    assert query(target, "select count(*) as n from runs") == [{"n": 8}]


def test_a_reader_in_this_process_keeps_its_state_and_a_new_one_sees_the_next(sample_copy):
    count = "select count(*) from v1.ci_failures"
    with duckdb.connect(sample_copy, read_only=True) as notebook:
        with updating(Config(sample_copy)) as update:
            update.connection.execute("delete from store.ci_failures")
        assert notebook.execute(count).fetchall() != [(0,)]
        with reading(sample_copy) as fresh:
            assert fresh.execute(count).fetchall() == [(0,)]


def test_a_read_write_connection_in_this_process_is_named(sample_copy):
    config = Config(sample_copy, lock_wait_s=0)
    named = pytest.raises(BenchhouseError, match="open read-write in this process")
    with duckdb.connect(sample_copy), named, updating(config):
        pass


def test_a_file_that_is_replaced_meanwhile_is_not_overwritten(sample_db, sample_copy):
    refused = pytest.raises(BenchhouseError, match="another program changed")
    with refused, updating(Config(sample_copy)):
        shutil.copy(sample_db, "restored")
        Path("restored").replace(sample_copy)
    assert sample_copy.read_bytes() == sample_db.read_bytes()


def test_the_memory_limit_applies_and_its_spill_is_removed(sample_copy):
    config = Config(sample_copy, memory_limit="32MB")
    explained = pytest.raises(BenchhouseError, match="raise memory_limit")
    with explained, updating(config) as update:
        update.connection.execute("create temp table t as select random() from range(6000000)")
        assert list(Path().glob("*.draft-*/spill/*"))
        update.connection.execute("select list(range) from range(20000000)").fetchall()
    assert file_names() == [sample_copy.name]


def make_newer(db):
    with duckdb.connect(db) as connection:
        connection.execute("insert into store.benchhouse_migrations values (999, 'later', now())")


def make_foreign(db):
    db.unlink()
    with duckdb.connect(db) as connection:
        connection.execute("create table orders as select 1 as id")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (make_newer, "newer benchhouse"),
        (make_foreign, "not a benchhouse warehouse"),
        (lambda db: db.write_text("a,b\n1,2\n"), "not a benchhouse warehouse"),
        (lambda db: db.write_bytes(db.read_bytes()[:13000]), "cannot open"),
    ],
)
def test_a_file_that_is_not_ours_to_change_is_refused_untouched(sample_copy, spoil, message):
    history = write_history("more.csv", {"test_a": [1]})
    spoil(sample_copy)
    before = sample_copy.read_bytes()
    for command in (["ingest", history], ["query", "from runs"]):
        outcome = run(*command, "--db", sample_copy)
        assert outcome.status == 2
        assert message in outcome.stderr
    assert sample_copy.read_bytes() == before
    assert file_names() == [history.name, sample_copy.name]
