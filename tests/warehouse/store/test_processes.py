"""One file shared by real processes, some of which die."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support import COMMAND, query, run, run_ok, write_history

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and renames")

# Runs the command line, pausing where it would call the method of PrivateCopy named first.
PAUSING_COMMAND = """
import sys, time
from benchhouse.cli import main
from benchhouse.store.private_copy import PrivateCopy
def pause(*_, **__):
    print("ready", flush=True)
    time.sleep(600)
setattr(PrivateCopy, sys.argv.pop(1), pause)
main()
"""
CLIENT = """
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read-only")
connection.execute(sys.argv[3]).fetchall()
print("ready", flush=True)
print(connection.execute(input()).fetchall())
"""


@contextmanager
def started(script, *arguments):
    """A Python process that has said "ready", and is killed afterwards."""
    command = [sys.executable, "-c", script, *map(str, arguments)]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            assert process.stdout.readline() == "ready\n", process.stderr.read()
            yield process
        finally:
            process.kill()


@pytest.fixture
def ingest(sample_copy):
    """The arguments that add an eighth run to the warehouse."""
    return ["ingest", str(write_history("more.csv", {"test_a": [1]})), "--db", str(sample_copy)]


def count_runs(db):
    return query(db, "select count(*) as n from runs")[0]["n"]


def leftovers():
    return [path.name for path in Path().glob("*.duckdb.*")]


@posix_only
def test_an_idle_reader_does_not_block_a_writer_and_keeps_its_state(sample_copy, ingest):
    with started(CLIENT, sample_copy, "read-only", "select 1") as notebook:
        run_ok(*ingest)
        assert count_runs(sample_copy) == 8
        assert notebook.communicate("select count(*) from results\n")[0] == "[(709,)]\n"


def test_concurrent_writers_take_turns_also_at_creating_the_file():
    histories = [write_history(f"{name}.csv", {"test_a": [1]}, runner=name) for name in "abc"]
    writers = [subprocess.Popen([*COMMAND, "ingest", history]) for history in histories]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert count_runs("benchhouse.duckdb") == 3
    assert leftovers() == []


@posix_only
def test_a_read_write_client_is_named_and_its_commits_outlive_its_crash(sample_copy, ingest):
    Path("benchhouse.toml").write_text("lock_wait_s = 0.2")
    with started(CLIENT, sample_copy, "read-write", "create table mine as select 42 as n") as user:
        outcome = run(*ingest)
        assert outcome.status == 2
        assert f"(PID {user.pid}); close that connection" in outcome.stderr
    assert leftovers() == ["sample.duckdb.wal"]
    run_ok(*ingest)
    assert leftovers() == []
    assert query(sample_copy, "from mine") == [{"n": 42}]
    assert count_runs(sample_copy) == 8


@posix_only
def test_a_writer_admits_only_readers_and_can_be_killed(sample_copy, ingest):
    before = sample_copy.read_bytes()
    for step in ("_copy_original", "_replace_target"):
        with started(PAUSING_COMMAND, step, *ingest):
            assert count_runs(sample_copy) == 7
            client = [sys.executable, "-c", CLIENT, sample_copy, "read-write", "select 1"]
            refused = subprocess.run(client, input=b"", capture_output=True)
            assert b"Could not set lock" in refused.stderr
        assert sample_copy.read_bytes() == before
    assert leftovers()
    run_ok(*ingest)
    assert count_runs(sample_copy) == 8
    assert leftovers() == []


@posix_only
def test_ctrl_c_leaves_the_last_good_state(sample_copy, ingest):
    before = sample_copy.read_bytes()
    # A job started in the background inherits an ignored SIGINT.
    listen = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with started(listen + PAUSING_COMMAND, "publish", *ingest) as writer:
        writer.send_signal(signal.SIGINT)
        assert writer.communicate()[1].endswith("error: interrupted\n")
        assert writer.returncode == 2
    assert sample_copy.read_bytes() == before
    assert leftovers() == []


@posix_only
@pytest.mark.parametrize("room", [0.5, 1], ids=["while copying", "while writing"])
def test_a_full_disk_leaves_the_last_good_state(sample_copy, ingest, room):
    before = sample_copy.read_bytes()
    limit = int(len(before) * room)
    script = (
        f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit}))\n"
        "from benchhouse.cli import main; main()"
    )
    full = subprocess.run([sys.executable, "-c", script, *ingest], capture_output=True, text=True)
    assert full.returncode == 2
    assert "error: the disk is full" in full.stderr
    assert sample_copy.read_bytes() == before
    assert leftovers() == []
