import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from benchhouse import Warehouse
from benchhouse.cli import COMMANDS
from tests.support import COMMAND, run, run_ok, run_process

LONG_QUERY = ["query", "--format", "csv", "from range(10_000_000)"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")


def modules_imported(*args):
    outcome = run_process(*args, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert outcome.status == 0
    return {line.rpartition("|")[2].strip() for line in outcome.stderr.splitlines()}


def test_help_loads_no_heavy_library():
    modules = modules_imported("--help")

    assert "click" in modules
    assert not modules & {"duckdb", "polars", "sqlglot", "rich", "httpx"}


def test_query_loads_only_duckdb(sample_db):
    modules = modules_imported("query", "--db", sample_db, "select now(), * from runs")

    assert modules & {"duckdb", "polars", "sqlglot", "pytz"} == {"duckdb"}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_listed_takes_db_and_is_in_the_api(command):
    assert f"\n  {command} " in run_ok("--help").stdout
    assert "--db FILE" in run_ok(command, "--help").stdout
    assert callable(getattr(Warehouse, command))


def test_version():
    assert run_ok("--version").stdout.startswith("benchhouse 0.")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["regresions"], "Did you mean 'regressions'?"),
        (["--nonsense"], "--help"),
        (["--db", "a.duckdb", "schema"], "after the command"),
        (["query", "--formt", "csv"], "--format"),
        (["query", "--format", "xml", "select 1"], "'markdown'"),
        (["query", "--file", "absent.sql"], "absent.sql"),
        (["ingest"], "PATH"),
        (["ingest", "a.csv", "--time", "soon"], "--time"),
        (["ingest", "a.csv", "--pr", "0"], "--pr"),
    ],
)
def test_misuse_is_one_line_and_status_2(arguments, advice):
    outcome = run(*arguments)

    assert (outcome.status, outcome.stdout, outcome.stderr.count("\n")) == (2, "", 1)
    assert advice in outcome.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["query", "select 1"],
        ["schema"],
        ["regressions"],
        ["noise"],
        ["trend", "test_a"],
        ["check", "--pr", "1"],
        ["export", "runs", "out/runs.csv"],
        ["export", "--all", "lake"],
        ["report", "site"],
        ["rebuild"],
        ["mute", "test_a"],
    ],
    ids=" ".join,
)
def test_a_missing_warehouse_is_an_error_and_nothing_is_created(tmp_path, arguments):
    outcome = run(*arguments)

    assert outcome.status == 2
    assert "no warehouse at benchhouse.duckdb" in outcome.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (PermissionError(13, "Permission denied", "a.csv"), "error: a.csv: Permission denied\n"),
        (MemoryError(), "error: out of memory\n"),
        (KeyError("x"), "error: unexpected KeyError: 'x'"),
    ],
)
def test_no_failure_exits_with_the_status_of_a_regression(monkeypatch, failure, message):
    def fail(*args):
        raise failure

    monkeypatch.setattr(Warehouse, "schema", fail)

    outcome = run("schema")

    assert outcome.status == 2
    assert outcome.stderr.startswith(message)
    assert "Traceback" in run("schema", env={"BENCHHOUSE_DEBUG": "1"}).stderr


def start(db, *args, stdout=subprocess.PIPE):
    return subprocess.Popen(
        [*COMMAND, *map(str, args), "--db", db],
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        # A test runner started in the background hands down its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@posix_only
@pytest.mark.parametrize(
    ("arguments", "status"), [(LONG_QUERY, 0), (["regressions"], 0), (["check", "--pr", "2119"], 2)]
)
def test_a_closed_pipe_is_quiet(sample_db, arguments, status):
    with start(sample_db, *arguments) as process:
        process.stdout.close()

        assert "rror" not in process.stderr.read()
        assert process.wait(timeout=120) == status


@posix_only
def test_ctrl_c_is_one_line(sample_db):
    with start(sample_db, *LONG_QUERY) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)

        assert process.communicate(timeout=120)[1] == "error: interrupted\n"
        assert process.returncode == 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk_is_an_error(sample_db):
    with Path("/dev/full").open("w") as full, start(sample_db, "schema", stdout=full) as process:
        assert process.communicate(timeout=120)[1] == "error: No space left on device\n"
        assert process.returncode == 2
