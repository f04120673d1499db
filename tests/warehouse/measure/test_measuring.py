"""`run`, `check --against` and `bisect`, in a real repository with a real shell command."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchhouse import BenchhouseError, Warehouse
from tests.support import ROOT, run, run_ok
from tests.warehouse.measure.project import COUNTS, PROFILE, git, logged, make, write_times

SAME, SLOW = {}, {"save": 26}


def verdicts(outcome, key="test_id"):
    return {row[key]: row["verdict"] for row in json.loads(outcome.stdout)}


def test_the_working_tree_is_judged_against_its_merge_base_and_left_alone(monkeypatch):
    make(monkeypatch, [SAME, {"load": 30}], select="{ids}", setup="touch built")
    git("checkout", "-qb", "topic", "HEAD~")
    write_times(save=23)
    state = git("status", "--porcelain", "--ignored"), git("for-each-ref"), git("worktree", "list")

    outcome = run("check", "--against", "main", "--format", "json")

    assert (outcome.status, verdicts(outcome)) == (1, {"load": "unchanged", "save": "regression"})
    assert (logged()[0], logged()[-1]) == ("", "save"), "it narrows to the tests in doubt"
    assert state == (
        git("status", "--porcelain", "--ignored"),
        git("for-each-ref"),
        git("worktree", "list"),
    )
    assert not Path("../w.duckdb").exists()


def test_unchanged_code_passes_unless_the_budget_runs_out_first(monkeypatch):
    make(monkeypatch, [SAME])

    assert run_ok("check", "--against", "main", "--strict").stdout.startswith("Passed")
    assert len(logged()) <= 16
    hurried = run("check", "--against", "main", "--strict", "--budget", "0.01s")
    assert (hurried.status, hurried.stdout.split()[0]) == (3, "Inconclusive:")
    assert "the --budget ran out" in hurried.stderr


@pytest.mark.parametrize(
    ("command", "problem"),
    [
        ("echo last words; exit 7", "exited with status 7"),
        ("echo last words", "wrote nothing to $BENCHHOUSE_OUT"),
        (
            "echo last words; sleep 60 & echo $! > $LOG; wait",
            "was stopped after its timeout of 0.5s",
        ),
    ],
)
def test_a_command_that_fails_is_shown_with_the_end_of_its_output(monkeypatch, command, problem):
    make(monkeypatch, [SAME], timeout="0.5s")

    outcome = run("run", "HEAD", "--command", command)

    assert outcome.status == 2
    assert f"error: the command {problem} at" in outcome.stderr
    assert outcome.stderr.endswith("  | last words\n")
    assert not any(is_running(pid) for pid in logged())


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def test_an_interrupted_backfill_keeps_its_runs_and_carries_on(monkeypatch, tmp_path):
    shas = make(monkeypatch, [SAME] * 9)
    (tmp_path / "scratch").mkdir()
    hanging = 'sh bench; test "$(wc -l < $LOG)" -lt 3 || sleep 60'
    process = subprocess.Popen(
        [sys.executable, "-m", "benchhouse", "run", f"{shas[0]}..main", "--command", hanging],
        env=os.environ | {"TMPDIR": str(tmp_path / "scratch")},
    )
    while len(logged()) < 3 and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(signal.SIGTERM)

    assert process.wait() == 2
    assert not [*(tmp_path / "scratch").iterdir()]
    assert "Added 6 runs of project on" in run_ok("run", f"{shas[0]}..main").stdout
    measured = Warehouse().query("select commit_sha from runs order by commit_order")
    assert measured["commit_sha"].to_list() == shas[1:]
    git("tag", "v1")
    assert "Added 0 runs" in run_ok("run", f"{shas[0]}..main", "--steps", 3).stdout
    assert Warehouse().query("select unnest(tags) from commits").item() == "v1"


def test_an_incident_leads_to_a_proven_commit_and_function(monkeypatch):
    history = [SAME] * 16 + [None, SAME] + [SLOW] * 14
    shas = make(monkeypatch, history, select="{ids}", profile=PROFILE)
    steady = COUNTS.replace(",B/", ",ms/")
    run_ok("run", f"{shas[0]}..main", "--steps", 11, "--repeats", 2, "--command", steady)
    warehouse = Warehouse()

    found = verdicts(run_ok("bisect", 1, "--format", "json"), "commit_sha")

    assert (found[shas[17]], found[shas[18]]) == ("old", "culprit")
    incident = warehouse.incidents().row(0, named=True)
    assert (incident["culprit_sha"], incident["cause"], incident["is_cause_proven"]) == (
        shas[18],
        "code",
        True,
    )
    assert warehouse.query("select function_name from profile_changes").row(0) == ("save (a.py)",)
    assert warehouse.query("select kind from events")["kind"].to_list() == ["confirmed", "proven"]
    assert warehouse.query("from runs").height == 20, "ten commits built, and bisect added none"
    said = run_ok("explain", 1).stdout
    assert "Cause: code (proven)" in said
    assert "save (a.py)" in said


def test_a_gain_is_found_too_and_a_commit_that_does_not_build_leaves_it_unsure(monkeypatch):
    shas = make(monkeypatch, [SLOW, SLOW, SAME, None, {"load": 5}], command=COUNTS)
    with Path("benchhouse.toml").open("a") as config:  # which must not hide that they changed
        config.write("\n[[detection]]\ngate = false")

    assert run_ok("bisect", shas[0], shas[2], "--test", "save").stdout.startswith(
        f"Proven: {shas[2][:7]}"
    )
    unsure = run("bisect", shas[2], "main", "--format", "json")
    assert (unsure.status, [*verdicts(unsure, "commit_sha").values()]) == (
        3,
        ["old", "skipped", "new"],
    )


def test_ends_that_measure_the_same_clear_every_commit(monkeypatch):
    shas = make(monkeypatch, [SAME] * 12, command=COUNTS)
    rows = [f"{sha},save,{20 if number < 6 else 30},ms" for number, sha in enumerate(shas)]
    Path("../ci.csv").write_text("\n".join(["commit,test,value,unit", *rows]))
    run_ok("ingest", "../ci.csv", "--git", ".")

    assert run_ok("bisect", 1).stdout.startswith("No change")

    incident = Warehouse().incidents().row(0, named=True)
    assert (incident["cause"], incident["is_cause_proven"]) == ("environment", True)


@pytest.mark.skipif(not shutil.which("valgrind"), reason="the recipe needs Valgrind")
def test_instruction_counts_settle_a_check(monkeypatch):
    command = "valgrind -q --tool=callgrind --callgrind-out-file=$BENCHHOUSE_OUT awk -f loop.awk"
    make(monkeypatch, [{}], command=command)
    Path("loop.awk").write_text("BEGIN { while (i++ < 100000); }")
    git("add", "-A")
    git("commit", "-qm", "Count")
    Path("loop.awk").write_text("BEGIN { while (i++ < 120000); }")

    [row] = Warehouse().check(against="main").results.to_dicts()

    assert (row["test_id"], row["unit"]) == ("awk -f loop.awk", "instructions")
    assert (row["verdict"], row["repeats"] <= 4) == ("regression", True)


def test_a_warehouse_of_an_earlier_release_needs_no_rebuild_first(monkeypatch):
    make(monkeypatch, [SAME], command=COUNTS)
    kept = ROOT / "tests/fixtures/warehouses/format-8.duckdb.gz"
    Path("../w.duckdb").write_bytes(gzip.decompress(kept.read_bytes()))
    warehouse = Warehouse()

    assert warehouse.check(against="main").verdict == "passed"
    run_id = warehouse.query("select min(run_id) from v1.runs").item()
    assert warehouse.forget(run_ids=run_id, dry_run=True).height == 1
    with pytest.raises(BenchhouseError, match="takes no FILE"):
        warehouse.check("results.json", against="main")


def test_run_says_that_a_commit_is_off_main_and_measures_nothing_in_a_shallow_clone(monkeypatch):
    make(monkeypatch, [SAME, SAME])
    git("checkout", "-qb", "topic")
    git("commit", "-q", "--allow-empty", "-m", "Try something")
    assert "Off main: 1 run" in run_ok("run", "HEAD").stdout

    git("clone", "-q", "--depth=1", Path.cwd().as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    assert "a shallow clone" in run("run", "HEAD", "--repeats", "2").stderr
    assert len(logged()) == 1


def test_a_range_with_three_dots_is_refused_with_its_remedy(monkeypatch):
    make(monkeypatch, [SAME, SAME])

    outcome = run("run", "HEAD~...HEAD")

    assert outcome.status == 2
    assert "give a range as HEAD~..HEAD" in outcome.stderr
