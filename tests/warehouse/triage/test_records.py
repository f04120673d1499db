"""An incident is a record, and a decision belongs to the slowdown that was decided on."""

import json
import random
import shutil
from pathlib import Path

import duckdb
import pytest

from benchhouse import BenchhouseError, Warehouse
from tests.sql.scenes import levels
from tests.support import run_ok, sha, write_history
from tests.warehouse.load.runs import pytest_report
from tests.warehouse.store.batching import analysis_put_off

FLAT = [100] * 40


def loaded(series, **options):
    warehouse = Warehouse()
    warehouse.ingest(write_history("main.csv", series, **options))
    return warehouse


@pytest.fixture(scope="module")
def dropped_db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dropped")
    history = write_history(folder / "main.csv", {"a": levels((100, 20), (70, 20))})
    Warehouse(folder / "dropped.duckdb").ingest(history)
    return folder / "dropped.duckdb"


@pytest.fixture
def warehouse(dropped_db):
    """One incident: test a lost 30% at commit 20."""
    return Warehouse(shutil.copyfile(dropped_db, "benchhouse.duckdb"))


def standing(warehouse):
    sql = "select incident_id, test_ids, status from incidents"
    return {number: (tests, status) for number, tests, status in warehouse.query(sql).rows()}


def test_another_slowdown_takes_neither_the_id_nor_the_ack_of_a_blip():
    warehouse = loaded({"blip": [*FLAT, 70], "real": [*FLAT, 100]})
    warehouse.ack(1, note="Only a blip")

    later = write_history("later.csv", {"blip": [100] * 6, "real": [77] * 6}, start=41)
    said = run_ok("ingest", later).stderr

    assert standing(warehouse) == {2: (["real"], "open")}
    assert (
        "Incident 1, which was acknowledged, is withdrawn: later runs did not confirm it." in said
    )
    assert run_ok("explain", 1).stdout.startswith("Incident 1 was withdrawn on")
    with pytest.raises(BenchhouseError, match="incident 1 was withdrawn"):
        warehouse.ack(1)


def test_an_ack_does_not_spread_to_a_series_that_joins_later(warehouse):
    with analysis_put_off():
        warehouse.ack(1)

    warehouse.ingest(write_history("b.csv", {"b": levels((100, 20), (50, 20))}))

    assert standing(warehouse) == {1: (["a"], "acknowledged"), 2: (["b"], "open")}


def test_forgetting_the_commits_around_a_drop_keeps_its_id_ack_and_events(warehouse):
    with analysis_put_off():
        warehouse.ack(1)

    said = run_ok("forget", "--commit", sha(20), "--yes").stderr
    runs = warehouse.query("select run_id from runs where commit_sha in ?", [[sha(19), sha(21)]])
    warehouse.forget(run_ids=runs["run_id"].to_list())

    assert f"now lies in {sha(19)[:7]}..{sha(21)[:7]}" in said
    assert standing(warehouse) == {1: (["a"], "acknowledged")}
    assert warehouse.query("select kind from events").rows() == [("confirmed",)]


def test_an_annotation_affects_nothing_before_its_commit(warehouse):
    before = warehouse.query("from incidents").rows()

    with analysis_put_off():
        for later in (21, 23):
            warehouse.annotate(runner="CPU", commit=sha(later))
    warehouse.annotate(runner="CPU", commit=sha(25))
    assert warehouse.query("from incidents").rows() == before

    said = run_ok("annotate", "--runner", "CPU", "--commit", sha(20)).stderr
    assert "Incident 1 is withdrawn: its commit was annotated" in said
    warehouse.annotate(runner="CPU", commit=sha(20), undo=True)
    assert warehouse.query("from incidents").rows() == before


def test_a_confirmed_incident_outlasts_its_slipping_under_the_threshold():
    warehouse = loaded({"a": levels((100, 20), (97.2, 6))}, noise=0.001)

    warehouse.ingest(write_history("later.csv", {"a": [97.8] * 20}, noise=0.001, start=26))

    assert warehouse.query("from change_points").is_empty()
    assert standing(warehouse) == {1: (["a"], "open")}
    assert "evidence has weakened" in " ".join(run_ok("regressions").stdout.split())
    Path("benchhouse.toml").write_text("[[detection]]\nmin_change_pct = 3")
    assert "is withdrawn: it is below the thresholds that are now set" in run_ok("rebuild").stderr


def test_people_are_told_when_an_acknowledged_incident_gets_much_worse():
    warehouse = loaded({"a": levels((100, 20), (80, 4))})
    warehouse.ack(1)
    reruns = [write_history(f"{n}.csv", {"a": [40] * 4}, start=20, seed=n) for n in (1, 2, 3)]

    said = run_ok("ingest", *reruns).stderr

    assert "Incident 1, which was acknowledged, is open again, as it got much worse" in said
    assert warehouse.query("select kind from events")["kind"].to_list() == ["confirmed", "worsened"]


def test_ids_and_acks_hold_through_any_sequence_of_commands():
    chance = random.Random(3)
    drops = {"a": 12, "b": 12, "c": 21, "d": 30}
    history = {
        test: levels((100, at), (chance.choice([60, 75, 90]), 40 - at))
        for test, at in drops.items()
    }
    history |= {"old": levels((100, 10), (70, 8), (None, 22)), "new": levels((None, 18), (70, 22))}
    history["jumpy"] = [65 if commit in (16, 25, 34) else 100 for commit in range(40)]
    warehouse = loaded({test: values[:14] for test, values in history.items()})
    fed, meanings, acked, forgotten = 14, {}, {}, set()

    def ingest():
        nonlocal fed
        count = chance.randint(5, 8)
        if piece := {
            test: values[fed : fed + count] for test, values in history.items() if fed < 40
        }:
            warehouse.ingest(write_history(f"{fed}.csv", piece, start=fed, noise=0.015))
        fed = min(fed + count, 40)

    def ack():
        number = chance.choice(sorted(standing(warehouse)))
        acked[number] = names(warehouse.ack(number, note=str(number))["test_ids"][0])

    def forget():
        commit = chance.choice(sorted({*range(fed)} - forgotten))
        forgotten.add(commit)
        warehouse.forget(commit=sha(commit))

    def annotate():
        warehouse.annotate(
            runner="CPU", commit=sha(chance.choice(sorted({*range(fed)} - forgotten)))
        )

    def alias():
        if fed > 20:
            warehouse.alias(
                "old",
                "new",
                undo=warehouse.query("from triage where decision = 'alias'").height > 0,
            )

    def names(tests):
        return {"old" if test == "new" else test for test in tests}

    steps = [ingest] * 4 + [ack, alias] * 2 + [forget, annotate, warehouse.rebuild]
    for step in chance.sample(steps, len(steps)):
        step()
        now = warehouse.query("from incidents").to_dicts()
        gone = set(warehouse.query("from withdrawn_incidents")["incident_id"])
        for row in now:
            number, tests = row["incident_id"], names(row["test_ids"])
            assert tests & meanings.setdefault(number, tests), "an id means one slowdown"
            assert (row["note"] == str(number)) == (number in acked)
            assert row["status"] in ("recovered", "acknowledged" if number in acked else "open")
            assert tests <= acked.get(number, tests), "an ack never spreads"
        assert {row["incident_id"] for row in now} ^ gone == {*range(1, len(now) + len(gone) + 1)}
        assert meanings.keys() <= {*range(1, len(now) + len(gone) + 1)}
    assert len(meanings) >= 4
    assert acked


def test_stored_rules_change_only_when_a_file_states_rules():
    config = Path("benchhouse.toml")
    config.write_text("[[detection]]\nmin_change_pct = 7")
    warehouse = loaded({"a": [100]})

    config.write_text("lock_wait_s = 5")
    assert run_ok("rebuild").stderr == ""
    assert warehouse.query("select min_change_pct from settings").item() == 7

    config.write_text("detection = []")
    assert "The stored [[detection]] rules were removed." in run_ok("rebuild").stderr
    assert warehouse.query("select min_change_pct from settings").item() == 2.5


def test_a_users_macro_replaces_no_function_of_the_analysis(warehouse):
    before = warehouse.query("select worst_change_pct from incidents").rows()
    with duckdb.connect(warehouse.db) as connection:
        connection.execute("create macro ln(x) as 0; create macro median(x) as min(x)")

    warehouse.rebuild()

    assert warehouse.query("select worst_change_pct from incidents").rows() == before


def write_report(**extra_info):
    report = pytest_report("shop", 0, 0.01)
    report["benchmarks"][0]["extra_info"] = extra_info
    Path("run.json").write_text(json.dumps(report))
    return "run.json"


def test_only_known_or_wanted_metadata_is_stored_and_never_a_password():
    report = write_report(
        api_token="hush-1", db_url="postgres://app:hush-2@db/shop", note="hush-3", torch="2.4.0"
    )

    run_ok(
        "ingest",
        report,
        "--keep-metadata",
        "extra_info.db_url",
        "--meta",
        "mirror=https://me:hush-4@host/a?token=hush-5",
    )

    [facts] = Warehouse().query("select metadata::json from runs").row(0)
    assert (
        json.loads(facts).items()
        >= {"extra_info.db_url": "postgres://db/shop", "extra_info.torch": "2.4.0"}.items()
    )
    assert "hush" not in facts
    assert b"hush" not in Path("benchhouse.duckdb").read_bytes()


def test_an_erased_run_leaves_the_file_and_does_not_come_back():
    run_ok("ingest", write_report(), "--meta", "note=do-not-keep-this")
    assert b"do-not-keep-this" in Path("benchhouse.duckdb").read_bytes()

    run_ok("forget", "--source", "run.json", "--erase", "--yes")
    run_ok("ingest", "run.json", "--meta", "note=do-not-keep-this")

    assert b"do-not-keep-this" not in Path("benchhouse.duckdb").read_bytes()
    assert Warehouse().query("from results where project = 'shop'").is_empty()
