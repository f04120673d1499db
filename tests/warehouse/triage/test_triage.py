"""Each decision takes effect, outlasts new data and a rebuild, and can be undone."""

import shutil
from unittest.mock import ANY

import polars as pl
import pytest

from benchhouse import BenchhouseError, Warehouse
from tests.support import query, run, run_ok, sha, write_history
from tests.warehouse.store.batching import analysis_put_off

DAYS = 30
STEADY = {f"suite/test_a.py::test_steady[{n}]": [100 * (n + 1)] * DAYS for n in range(10)}
SLOW, FLAKY, HUSHED = (f"suite/test_a.py::test_{name}" for name in ("slow", "flaky", "hushed[big]"))
OLD, MIDDLE, NEW = (f"suite/test_a.py::test_{name}" for name in ("load", "load[v1]", "read[v1]"))
SERIES = STEADY | {
    SLOW: [70] * DAYS,
    HUSHED: [100] * 12 + [70] * 18,
    FLAKY: [100] * 22 + [50] * 8,
    OLD: [40] * 11,
    MIDDLE: [None] * 10 + [40] * 10,
    NEW: [None] * 20 + [40] * 10,
    "suite/test_a.py::test_twin": [10] * DAYS,
    "suite/test_b.py::test_twin": [20] * DAYS,
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("triage")
    write_history(folder / "cpu.csv", SERIES)
    write_history(folder / "gpu.csv", {SLOW: [100] * 15 + [60] * 15}, runner="GPU", start=100)
    write_history(
        folder / "other.csv",
        {OLD: [5] * 3, FLAKY: [5] * 3, "test_twin": [5] * 3},
        project="acme/app",
    )
    write_history(folder / "bad.csv", {SLOW: [69]}, start=DAYS)
    run_ok("ingest", "--db", folder / "w.duckdb", *sorted(folder.glob("*.csv")))
    return folder / "w.duckdb"


@pytest.fixture(scope="module")
def decided(original):
    """The warehouse after a decision of each kind, then new data, then a rebuild."""
    db = shutil.copyfile(original, original.with_name("decided.duckdb"))
    incident = open_slowdowns(db)["CPU", FLAKY, sha(22)]
    for command in [
        ["ack", incident, "--note", "it's the new checksum"],
        ["mute", "test_hushed[b*]"],
        ["alias", "test_load", "test_load[v1]", "--project", "acme/lib"],
        ["alias", "test_load[v1]", "test_read[v1]", "--project", "acme/lib"],
        ["annotate", "--runner", "GPU", "--commit", sha(115)[:8].upper(), "--note", "new driver"],
        ["forget", "--source", "bad.csv"],
    ]:
        with analysis_put_off():
            run_ok(*command, "--db", db, stdin="y\n")
    later = {test: values[:14] for test, values in STEADY.items()} | {FLAKY: [50] * 4 + [25] * 10}
    new_data = write_history(db.with_name("later.csv"), later, start=DAYS + 1)
    bad_again = shutil.copy(db.with_name("bad.csv"), db.with_name("again.csv"))
    run_ok("ingest", "--db", db, new_data, bad_again)
    run_ok("rebuild", "--db", db)
    return db


@pytest.fixture
def db(decided, tmp_path, monkeypatch):
    copy = shutil.copyfile(decided, tmp_path / "w.duckdb")
    monkeypatch.setenv("BENCHHOUSE_DB", str(copy))
    return copy


def open_slowdowns(db):
    rows = run("regressions", "--db", db, "--format", "json").json()
    return {(row["runner"], row["test_id"], row["commit_sha"]): row["incident_id"] for row in rows}


def points(db, test_id):
    return Warehouse(db).trend(test_id, project="acme/lib", runner="CPU").height


def test_only_a_further_drop_of_an_acknowledged_test_is_open(original, db):
    before, after = open_slowdowns(original), open_slowdowns(db)
    assert {test_id for _, test_id, _ in before} == {FLAKY, HUSHED, SLOW}
    assert list(after) == [("CPU", FLAKY, sha(DAYS + 5))]
    assert set(after.values()).isdisjoint(before.values())
    assert "Not listed: 1 incident acknowledged, 1 test muted" in run_ok("regressions").stdout


def test_an_ack_keeps_its_note_and_can_be_undone(original, db):
    incident = open_slowdowns(original)["CPU", FLAKY, sha(22)]
    assert "Note: it's the new checksum" in run_ok("regressions", "--all").stdout
    assert run_ok("ack", incident, "--undo").stdout == f"Incident {incident} is open.\n"
    assert open_slowdowns(db)["CPU", FLAKY, sha(22)] == incident


def test_a_mute_keeps_the_data_opens_the_gate_and_can_be_undone(db, tmp_path):
    columns = "project,runner,pr,test_id,ops,baseline_ops"
    (tmp_path / "pr.csv").write_text(f"{columns}\nacme/lib,CPU,7,{HUSHED},35,70\n")
    assert points(db, HUSHED) == DAYS
    assert run("check", "pr.csv").status == 0
    assert "matches 1 test" in run_ok("mute", "test_hushed[b*]", "--undo").stdout
    assert ("CPU", HUSHED, sha(12)) in open_slowdowns(db)
    assert run("check", "pr.csv").status == 1


def test_aliases_form_a_chain_that_can_be_undone(db):
    assert points(db, NEW) == DAYS
    run_ok("alias", "test_load[v1]", "test_read[v1]", "--undo")
    assert (points(db, MIDDLE), points(db, NEW)) == (20, 10)


def test_an_annotation_restarts_the_level_and_can_be_undone(db):
    levels = Warehouse(db).trend(SLOW, runner="GPU")["level"]
    assert (levels[14], levels[15]) == pytest.approx((100, 60), rel=0.03)
    assert "annotated: new driver" in run_ok("trend", SLOW, "--runner", "GPU").stdout
    run_ok("annotate", "--runner", "GPU", "--commit", sha(115), "--undo")
    assert ("GPU", SLOW, sha(115)) in open_slowdowns(db)


def test_a_forgotten_run_stays_away_until_it_is_restored(db):
    results = f"select test_id from results where commit_sha = '{sha(DAYS)}'"
    assert query(db, results) == []
    (decision,) = query(db, "from triage where decision = 'forget'")
    run_ok("forget", "--run", decision["run_id"], "--undo")
    assert query(db, results) == [{"test_id": SLOW}]
    assert query(db, "from triage where decision = 'forget'") == []


@pytest.mark.parametrize("answer", ["n\n", ""])
def test_forget_shows_what_would_go_and_needs_a_yes(db, decided, answer):
    outcome = run("forget", "--commit", sha(100)[:7], stdin=answer)
    assert outcome.status == 2
    assert "gpu.csv" in outcome.stdout
    assert "Forget 1 run with 1 result?" in outcome.stderr
    assert "--yes" in outcome.stderr
    assert db.read_bytes() == decided.read_bytes()


@pytest.mark.parametrize(
    ("conditions", "runs"),
    [
        ({"source": "gpu.csv"}, 30),
        ({"source": "pu.csv"}, 0),
        ({"source": "?pu.csv"}, 60),
        ({"source": "./bad.csv"}, 1),
        ({"commit": sha(1)[:6]}, 2),
        ({"commit": sha(1), "project": "acme/app"}, 1),
        ({"commit": sha(1), "source": "gpu.csv"}, 0),
        ({"commit": sha(1)[:2]}, 0),
    ],
)
def test_forget_takes_only_the_runs_that_meet_every_condition(original, conditions, runs):
    if runs:
        assert Warehouse(original).forget(**conditions, dry_run=True).height == runs
    else:
        with pytest.raises(BenchhouseError, match="no run"):
            Warehouse(original).forget(**conditions, dry_run=True)


def test_every_decision_is_exported(db, tmp_path):
    run_ok("export", "--all", tmp_path / "out")
    rows = pl.read_parquet(tmp_path / "out/triage.parquet").drop("decided_at", "run_id").rows()
    assert [tuple(cell for cell in row if cell is not None) for row in rows] == [
        ("ack", "acme/lib", ANY, "it's the new checksum"),
        ("mute", "test_hushed[b*]"),
        ("alias", "acme/lib", OLD, MIDDLE),
        ("alias", "acme/lib", MIDDLE, NEW),
        ("annotate", "acme/lib", "GPU", sha(115), DAYS + 14 + 16, "new driver"),
        ("forget", "acme/lib", "CPU", sha(DAYS), ANY),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ack", 99], "no incident 99: choose from"),
        (["ack", 99, "--undo"], "no acknowledged incident 99"),
        (["mute", "test_flakey"], "did you mean test_flaky"),
        (["mute", " "], "the pattern is empty"),
        (["mute", "flaky", "--undo"], "no mute 'flaky'"),
        (["mute", "flaky", "--project", "acme/lip"], "choose from acme/lib, acme/app"),
        (["alias", "test_twin", "test_flaky"], "is in acme/app, acme/lib: pass --project"),
        (["alias", NEW, "test_load", "--project", "acme/lib"], f"already an alias of {MIDDLE}"),
        (["alias", NEW, "test_load"], "in different projects"),
        (["alias", "test_twin", NEW], "give the full id"),
        (["alias", NEW, "test_read[v1]"], "already one test"),
        (["alias", "test_flaky", NEW], "they are two tests"),
        (["alias", FLAKY, "test_raed[v1]"], "did you mean test_read[v1]"),
        (["alias", OLD, NEW, "--undo"], "no alias"),
        (["annotate", "--runner", "gpu", "--commit", sha(115)], "no runner 'gpu': choose from GPU"),
        (["annotate", "--runner", "GPU", "--commit", sha(115)[:6] + "z"], sha(115)[:7]),
        (["annotate", "--runner", "CPU", "--commit", sha(1)], "pass --project"),
        (["annotate", "--runner", "GPU", "--commit", sha(116), "--undo"], "no annotated commit"),
        (["forget", "--yes"], "pass --run, --source or --commit"),
        (["forget", "--yes", "--run", "abc"], "no run 'abc'"),
        (["forget", "--undo", "--source", "gpu.csv"], "no forgotten run"),
    ],
)
def test_a_mistaken_decision_is_explained_and_changes_nothing(db, decided, arguments, message):
    outcome = run(*arguments)
    assert outcome.status == 2
    assert message in outcome.stderr
    assert db.read_bytes() == decided.read_bytes()


def test_triage_does_not_create_a_warehouse(tmp_path):
    outcome = run("mute", "anything")
    assert outcome.status == 2
    assert "there is no warehouse" in outcome.stderr
    assert list(tmp_path.iterdir()) == []


def test_an_acknowledged_incident_that_deepens_is_open_until_acknowledged_again():
    warehouse = Warehouse()
    warehouse.ingest(write_history("first.csv", {"test_a": [100] * 20 + [85] * 2}))
    incident = warehouse.incidents()["incident_id"].item()
    assert warehouse.ack(incident)["status"].item() == "acknowledged"
    warehouse.ingest(write_history("later.csv", {"test_a": [40] * 10}, start=22))
    reopened = warehouse.incidents()["incident_id"].item()
    warehouse.ack(reopened)
    assert warehouse.incidents().is_empty()


def test_a_mute_of_one_metric_leaves_the_others(tmp_path):
    rows = [
        f"{sha(day)},2024-01-{day + 1:02},parse,{metric},{100 if day < 10 else 200},{unit}"
        for day in range(20)
        for metric, unit in [("time", "ms"), ("memory", "B")]
    ]
    (tmp_path / "a.csv").write_text(
        "\n".join(["commit_sha,run_at,test_id,metric,value,unit", *rows])
    )
    warehouse = Warehouse(tmp_path / "w.duckdb")
    warehouse.ingest(tmp_path / "a.csv")

    run_ok("mute", "parse", "--metric", "time", "--db", warehouse.db)

    assert warehouse.regressions()["metric"].to_list() == ["memory"]
    with pytest.raises(BenchhouseError, match="no metric 'speed': choose from memory, time"):
        warehouse.mute("parse", metric="speed")
    with pytest.raises(BenchhouseError, match="no muted metric 'memory': choose from time"):
        warehouse.mute("parse", metric="memory", undo=True)
