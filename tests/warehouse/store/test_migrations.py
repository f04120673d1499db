import gzip
import shutil
from pathlib import Path

import duckdb
import pytest

from benchhouse.store import migrate
from benchhouse.store.connecting import reading
from tests.support import ROOT, query, run, run_ok, sha, write_history
from tests.warehouse.store import keep_triaged

WAREHOUSES = ROOT / "tests/fixtures/warehouses"
FACTS = [
    "select run_id, project, runner, pr, base_sha, run_at from v1.runs",
    "select run_id, metric, value, baseline_value from v1.results",
    "select project, pr, category, job from v1.ci_failures",
    "select pattern, note from store.mutes",
    "from main.notes",
]


@pytest.fixture
def add_migration(monkeypatch):
    """Adds the next numbered script to a copy of the real ones."""
    monkeypatch.setattr(migrate, "MIGRATIONS", shutil.copytree(migrate.MIGRATIONS, Path("sql")))
    return lambda sql: Path(f"sql/{migrate.latest_version() + 1:03}_next.sql").write_text(sql)


def test_a_migration_commits_with_its_ledger_row_or_not_at_all(add_migration):
    add_migration("create table good (a integer);")
    add_migration("create table half (a integer); select error('broken');")
    connection = duckdb.connect()
    with pytest.raises(duckdb.Error, match="broken"):
        migrate.migrate(connection)
    connection.rollback()
    assert migrate.format_version(connection) == migrate.latest_version() - 1
    assert connection.execute("show tables").fetchall() == [("good",)]


def test_a_failed_migration_leaves_the_file_and_a_good_one_applies(sample_copy, add_migration):
    before = sample_copy.read_bytes()
    add_migration("create table added as select 1 as n; select error('broken');")
    assert run("rebuild", "--db", sample_copy).status == 2
    assert sample_copy.read_bytes() == before

    next(Path("sql").glob("*_next.sql")).write_text("create table added as select 1 as n")
    run_ok("rebuild", "--db", sample_copy)
    assert query(sample_copy, "from added") == [{"n": 1}]


def test_a_warehouse_of_this_format_is_kept_for_later_releases():
    kept = WAREHOUSES / f"format-{migrate.latest_version()}.duckdb.gz"
    assert kept.exists(), "run: python -m tests.warehouse.store.keep_warehouse"


@pytest.mark.parametrize(
    "kept", sorted(WAREHOUSES.glob("format-*.duckdb.gz")), ids=lambda p: p.name
)
def test_every_kept_warehouse_can_be_read_and_added_to(kept):
    db = Path("old.duckdb")
    db.write_bytes(gzip.decompress(kept.read_bytes()))

    def facts():
        with reading(db) as connection:
            return [set(connection.sql(sql).fetchall()) for sql in FACTS]

    before = facts()
    assert all(before)
    run_ok("ingest", write_history("more.csv", {"test_a": [1]}), "--db", db)
    after = facts()
    assert all(old <= new for old, new in zip(before, after, strict=True))
    assert len(after[0]) == len(before[0]) + 1


def look(*questions):
    with duckdb.connect("old.duckdb", read_only=True) as connection:
        return [connection.sql(sql).fetchall() for sql in questions]


def test_format_2_keeps_its_triage_and_ids_and_gains_context_from_its_files():
    db = Path("old.duckdb")
    db.write_bytes(gzip.decompress(keep_triaged.kept(2).read_bytes()))
    lasting = [
        "select run_id, test_id, value from v1.results order by all",
        "select decision, note, decided_at from v1.triage order by all",
        "select incident_id, commit_sha, status from v1.incidents where project < 't' order by 1",
    ]

    before = look(*lasting)
    assert len({kind for kind, *_ in before[1]}) == 5
    assert [row[:2] for row in before[2]] == [(1, sha(24)), (2, sha(12))]
    assert look("select count(*) from v1.incidents where project = 'tool'") == [[(1,)]]

    said = run_ok("ingest", keep_triaged.write_reports(), "--db", db).stdout

    assert "no new runs (10 runs already stored)" in said
    assert look(*lasting) == before
    assert look(
        "select count(*) from v1.incidents where project = 'tool'",
        "select commit_sha from v1.trends where project = 'clock'",
        "select distinct metadata['cpu'] from v1.runs where project = 'tool'",
        "select distinct median_s, named_params['size'] from v1.results where project = 'tool'",
    ) == [[(0,)], [(sha(0),)], [("Xeon",)], [(0.009, "8")]]


def test_format_3_keeps_its_acks_and_ids_and_loses_its_secrets():
    db = Path("old.duckdb")
    db.write_bytes(gzip.decompress(keep_triaged.kept(3).read_bytes()))
    lasting = [
        "select run_id, test_id, value from v1.results order by all",
        "select * from v1.triage order by decided_at",
        "select incident_id, commit_sha, status, note from v1.incidents order by 1",
        "select event_id, kind, incident_id from v1.events order by all",
    ]

    before, leaky = look(*lasting), "select metadata from v1.runs where project = 'leaky'"
    assert (1, sha(24), "acknowledged", "Intended") in before[2]
    assert "made-up-token" in str(look(leaky))

    run_ok("rebuild", "--db", db)

    assert look(*lasting) == before
    assert "small" in str(look(leaky))
    assert "made-up" not in str(look(leaky))
    assert b"made-up" not in db.read_bytes()


@pytest.mark.parametrize(
    ("decision", "said"),
    [
        (["ack", "2"], "Incident 2 is acknowledged."),
        (["alias", "early", "late"], "were measured side by side"),
    ],
    ids=["ack", "alias"],
)
def test_a_decision_can_be_the_first_command_after_an_upgrade(decision, said):
    Path("old.duckdb").write_bytes(gzip.decompress(keep_triaged.kept(3).read_bytes()))
    outcome = run(*decision, "--db", "old.duckdb")
    assert said in outcome.stdout + outcome.stderr


def test_views_of_another_release_are_explained_and_rebuilt(sample_copy):
    with duckdb.connect(sample_copy) as connection:
        connection.execute("drop view v1.test_noise; delete from analysis.definitions")
    assert "run `benchhouse rebuild`" in run("noise", "--db", sample_copy).stderr
    run_ok("rebuild", "--db", sample_copy)
    run_ok("noise", "--db", sample_copy)
