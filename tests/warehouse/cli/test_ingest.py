import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from benchhouse import BenchhouseError, Hints, Warehouse
from tests.support import DATA, query, run, run_ok, sha, write_history

DB = Path("benchhouse.duckdb")
HEADER = "project,runner,commit_sha,run_at,test_id,ops\n"
GOOD_ROW = "acme/lib,CPU,abc1234,2024-01-01,test_a,100\n"


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def bad_rows(count):
    return "".join(f"acme/lib,CPU,abc1234,2024-01-01,test_{n},fast\n" for n in range(count))


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A warehouse in which test_a lost 10%, and what its ingest printed."""
    folder = tmp_path_factory.mktemp("first")
    write_history(folder / "main.csv", {"test_a": [100] * 20 + [90] * 10, "test_b": [50] * 30})
    with chdir(folder):
        return folder / "my bench.duckdb", run_ok("ingest", "main.csv", "--db", "my bench.duckdb")


def test_it_says_what_was_added_and_found(first):
    _, outcome = first

    assert "warning" not in outcome.stderr
    assert outcome.stdout.startswith("Added 30 runs and 60 results to my bench.duckdb.\n")
    assert "1 open incident (1 persistent)" in outcome.stdout
    assert f"first seen at {sha(20)[:7]}: test_a -" in outcome.stdout
    assert "benchhouse regressions --db 'my bench.duckdb'" in outcome.stdout


def test_nothing_new_leaves_the_file_alone(sample_copy):
    before = sample_copy.stat()

    outcome = run_ok("ingest", DATA, "--db", sample_copy)

    assert outcome.stdout.startswith(f"Nothing new for {sample_copy} (7 runs already stored).")
    after = sample_copy.stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_bad_rows_and_files_are_reported_and_the_rest_is_stored():
    write("rows.csv", HEADER + GOOD_ROW + bad_rows(25))
    write("broken.json", '{"benchmarks": [')

    outcome = run("ingest", "broken.json", "rows.csv", "absent.csv")

    assert outcome.status == 2
    assert "Added 1 run and 1 result" in outcome.stdout
    assert "too short" in outcome.stdout
    assert outcome.stderr.count("warning: rows.csv:") == 10
    assert "25 rows not stored" in outcome.stderr
    assert "error: broken.json" in outcome.stderr
    assert "error: absent.csv" in outcome.stderr
    assert query(DB, "select count(*) as n, min(line) as first from rejects") == [
        {"n": 25, "first": 3}
    ]


def test_a_name_that_fits_two_tests_is_pointed_out_once():
    names = ["a.py::test_clone", "b.py::test_clone", "test_clone"]
    write_history("first.csv", {name: [100] for name in names})
    write_history("second.csv", {name: [100] for name in names}, start=1)

    assert "test_clone fits more than one test" in run_ok("ingest", "first.csv").stderr
    assert "test_clone" not in run_ok("ingest", "second.csv").stderr


@pytest.mark.parametrize(
    ("bad_input", "named"), [("rows.csv", "rows.csv:3"), ("absent.csv", "absent.csv")]
)
def test_strict_stores_nothing(sample_copy, bad_input, named):
    write("good.csv", HEADER + GOOD_ROW.replace("CPU", "GPU"))
    write("rows.csv", HEADER + GOOD_ROW + bad_rows(1))
    before = sample_copy.read_bytes()

    outcome = run("ingest", "--strict", "--db", sample_copy, "good.csv", bad_input)

    assert outcome.status == 2
    assert named in outcome.stderr
    assert sample_copy.read_bytes() == before


@pytest.mark.parametrize("path", ["absent.csv", "notes.txt", "empty", "header.csv", "bad.csv"])
def test_nothing_readable_creates_no_warehouse(tmp_path, path):
    write("notes.txt", "Buy milk.")
    write("header.csv", HEADER)
    write("bad.csv", HEADER + bad_rows(2))
    Path("empty").mkdir()

    outcome = run("ingest", path)

    assert outcome.status == 2
    assert path in outcome.stderr
    assert not list(tmp_path.glob("*duckdb*"))


def test_options_supply_what_stdin_lacks_and_narrow_what_is_said(first):
    shutil.copy(first[0], DB)
    write("base.txt", "BenchmarkParse-2  1000  100 ns/op\n")

    outcome = run(
        *("ingest", "-", "--project", "acme/go", "--runner", "linux", "--pr", "12"),
        *("--commit", "1234567", "--base", "12e4567", "--time", "2024-05-01 12:00+02:00"),
        *("--baseline", "base.txt", "--separate-hosts", "--input-format", "go"),
        stdin="BenchmarkParse-2  1000  200 ns/op\n",
    )

    assert outcome.status == 0, outcome.stderr
    columns = "project, runner, pr, commit_sha, base_sha, run_at::varchar, same_host, change_pct"
    [row] = query(DB, f"select {columns} from results where pr = 12")
    assert list(row.values()) == [
        *("acme/go", "linux", 12, "1234567", "12e4567", "2024-05-01 10:00:00", False),
        pytest.approx(-50),
    ]
    assert "open incident" not in outcome.stdout, "that is another project's"
    assert outcome.stdout.endswith("Next: benchhouse check --pr 12 --project acme/go\n")


def test_the_api_reports_progress_and_returns_problems_unless_strict(monkeypatch):
    monkeypatch.setattr("benchhouse.load.files.LARGE_INPUT", 1)
    write(
        "rows.csv",
        "commit_sha,run_at,test_id,ops\nabc1234,2024-01-01,a,1\nabc1234,2024-01-01,b,x\n",
    )
    warehouse, calls = Warehouse(), []

    with pytest.raises(BenchhouseError, match=r"rows\.csv:3"):
        warehouse.ingest("rows.csv", strict=True)
    ingested = warehouse.ingest(
        "rows.csv",
        "absent.csv",
        hints=Hints(project="acme/lib"),
        progress=lambda *call: calls.append(call),
    )

    assert (ingested.runs, ingested.results) == (1, 1)
    assert [reject.line for reject in ingested.rejects] == [3]
    assert [error.source for error in ingested.errors] == ["absent.csv"]
    assert warehouse.query("select project from runs").item() == "acme/lib"
    assert calls.index(("Reading results", 1, None)) < calls.index(("Storing", 0, None))


def test_rebuild_applies_new_settings(first):
    shutil.copy(first[0], DB)
    persistent = "select test_id from regressions where verdict = 'persistent'"
    assert query(DB, persistent) == [{"test_id": "test_a"}]

    write("benchhouse.toml", "[[detection]]\nmin_change_pct = 20\n")
    run_ok("rebuild")

    assert query(DB, persistent) == []


def test_a_project_that_the_file_overrules_is_not_spoken_of():
    write_history("history.csv", {"test_a": [100] * 20 + [50] * 8})

    said = run_ok("ingest", "history.csv", "--project", "other").stdout

    assert "Main has 1 open incident" in said
    assert said.endswith("Next: benchhouse regressions\n")
