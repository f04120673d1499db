"""Which events a history gives as it is lived."""

import shutil
from pathlib import Path

import duckdb
import pytest

from tests.support import query, run_ok, sha, write_history
from tests.warehouse.notify.story import DB, LEVEL, WEBHOOK, configure


@pytest.fixture(scope="module")
def rebuilt_db(troubled_db, tmp_path_factory):
    """As if acme/lib's drop had first been seen as two."""
    db = shutil.copyfile(troubled_db, tmp_path_factory.mktemp("rebuilt") / DB)
    with duckdb.connect(db) as connection:
        connection.execute(
            "insert into store.incidents select * replace (99 as incident_id)"
            " from store.incidents where project = 'acme/lib';"
            "insert into store.incident_ledger select * replace (99 as incident_id)"
            " from store.incident_ledger where project = 'acme/lib';"
            "insert into store.events"
            " select * replace ('e' as event_id, 'e' as opening_event_id, 99 as incident_id)"
            " from store.events where project = 'acme/lib'"
        )
    run_ok("rebuild", "--db", db)
    return db


def events(db, project):
    return query(db, f"from events where project = '{project}'")


def test_what_is_over_when_first_seen_is_no_event_and_a_rebuild_adds_none(troubled_db, rebuilt_db):
    assert events(rebuilt_db, "acme/over") == []
    [event] = events(troubled_db, "acme/small")
    assert events(rebuilt_db, "acme/small") == [event]


def test_an_incident_that_is_folded_into_another_is_withdrawn_in_its_favour(
    troubled_db, rebuilt_db
):
    [kept] = events(troubled_db, "acme/lib")
    assert query(rebuilt_db, "select kind, merged_into from events where incident_id = 99") == [
        {"kind": "confirmed", "merged_into": None},
        {"kind": "withdrawn", "merged_into": kept["incident_id"]},
    ]


def test_a_verdict_that_flickers_is_told_once_and_again_only_if_it_lasts(troubled):
    def measure(start, commits, min_change_pct):
        Path("benchhouse.toml").write_text(f"[[detection]]\nmin_change_pct = {min_change_pct}")
        series = {"test_dump": [80] * commits}
        run_ok("ingest", write_history("more.csv", series, project="acme/small", start=start))
        return [row["kind"] for row in events(DB, "acme/small")]

    assert measure(36, 1, min_change_pct=30) == ["confirmed", "withdrawn"]
    assert measure(37, 12, min_change_pct=5) == ["confirmed", "withdrawn"]
    assert measure(49, 10, min_change_pct=5) == ["confirmed", "withdrawn", "reopened"]


def test_tests_that_stop_together_are_one_event_and_so_is_a_runner(hook):
    series = {"test_kept": LEVEL * 2, "test_a": [100] * 50, "test_b": [100] * 50, "old": [100] * 9}
    write_history("cpu.csv", series)
    write_history("gpu.csv", {"test_kept": [100] * 48, "test_c": [100] * 48}, runner="GPU")
    run_ok("ingest", "cpu.csv", "gpu.csv")
    configure(WEBHOOK)
    assert sorted(run_ok("notify").stdout.splitlines()) == [
        "Sent to webhook HOOK_URL: acme/lib: 2 tests stopped reporting on CPU",
        "Sent to webhook HOOK_URL: acme/lib: runner GPU stopped reporting",
    ]
    run_ok("ingest", write_history("cpu.csv", {"test_kept": [100]}, start=60))
    stops = query(DB, "select runners, test_ids, previous_sha from events order by all")
    assert [tuple(stop.values()) for stop in stops] == [
        (["CPU"], ["old"], sha(8)),
        (["CPU"], ["test_a", "test_b"], sha(49)),
        (["GPU"], [], sha(47)),
    ]
