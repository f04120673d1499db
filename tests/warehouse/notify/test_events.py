"""Which events a history gives as it is lived."""

import duckdb

from tests.support import query, run_ok, sha, write_history
from tests.warehouse.notify.story import DB, LEVEL, WEBHOOK, configure


def kinds(project):
    return [row["kind"] for row in query(DB, f"from events where project = '{project}'")]


def test_what_is_over_when_first_seen_is_no_event_and_a_rebuild_adds_none(troubled):
    events = query(DB, "from events")
    assert sorted(event["project"] for event in events) == ["acme/lib", "acme/old", "acme/small"]
    run_ok("rebuild")
    assert query(DB, "from events") == events


def test_a_verdict_that_flickers_is_told_once_and_again_only_if_it_lasts(troubled):
    def measure(levels, start):
        series = {"test_dump": levels}
        run_ok("ingest", write_history("more.csv", series, project="acme/small", start=start))

    def set_minimum(size):
        (DB.parent / "benchhouse.toml").write_text(f"[[detection]]\nmin_change_pct = {size}")

    for start, size in enumerate([30, 5, 30, 5], 36):
        set_minimum(size)
        measure([80], start)
    assert kinds("acme/small") == ["confirmed", "withdrawn"]
    measure([80] * 10, 40)
    assert kinds("acme/small") == ["confirmed", "withdrawn", "reopened"]


def test_an_incident_that_gets_a_new_id_as_its_commit_moves_is_not_told_again(troubled):
    [before] = query(DB, "from events where project = 'acme/old'")
    with duckdb.connect(DB) as connection:  # as if it had first been placed eight commits later
        connection.execute(
            "update store.incident_ledger set commit_ref = ?, previous_ref = ?"
            " where project = 'acme/old'",
            [sha(38), sha(37)],
        )
    run_ok("rebuild")
    [incident] = query(DB, "from incidents where project = 'acme/old'")
    assert incident["incident_id"] != before["incident_id"]
    assert query(DB, "from events where project = 'acme/old'") == [
        before | {"incident_id": incident["incident_id"]}
    ]


def test_an_incident_that_is_folded_into_another_is_withdrawn_in_its_favour(troubled):
    [kept] = query(DB, "from events where project = 'acme/old'")
    with duckdb.connect(DB) as connection:  # as if the drop had once been seen as two
        connection.execute(
            "insert into store.incident_ledger select * replace (99 as incident_id)"
            " from store.incident_ledger where project = 'acme/old';"
            "insert into store.events"
            " select * replace ('e' as event_id, 'e' as opening_event_id, 99 as incident_id)"
            " from store.events where project = 'acme/old'"
        )
    run_ok("rebuild")
    assert query(DB, "select kind, merged_into from events where incident_id = 99") == [
        {"kind": "confirmed", "merged_into": None},
        {"kind": "withdrawn", "merged_into": kept["incident_id"]},
    ]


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
