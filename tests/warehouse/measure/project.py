"""A git repository whose benchmark command reports times that each commit sets, with noise."""

import json
import subprocess
from pathlib import Path

BENCH = """\
#!/bin/sh
# Seeded by the number of runs so far. Every fifth run of a test is half as slow again.
test -e broken && { echo "does not build"; exit 1; }
echo "$*" >> "$LOG"
awk -F, -v run="$(wc -l < "$LOG")" -v only="$*" '
    BEGIN { srand(run); print "test,value,unit" }
    only == "" || index(only, $1) {
        print $1 "," $2 * (1 + rand() / 50) * ((run + NR) % 5 ? 1 : 1.5) ",ms"
    }
' times.csv > "$BENCHHOUSE_OUT"
"""
# Counts repeat exactly, so one pair settles what takes several with times.
COUNTS = """test ! -e broken && (echo test,value,unit; sed 's/$/,B/' times.csv) > $BENCHHOUSE_OUT"""
PROFILE = """awk -F, '{ print "main (a.py:" NR ");" $1 " (a.py:" NR ") " $2 }' \
    times.csv > $BENCHHOUSE_OUT; true"""


def git(*arguments):
    identity = ["-c", "user.name=Tests", "-c", "user.email=tests@example.org"]
    return subprocess.check_output(["git", *identity, *arguments], text=True).strip()


def write_times(**times):
    Path("times.csv").write_text(
        "".join(f"{test},{ms}\n" for test, ms in ({"load": 10, "save": 20} | times).items())
    )


def make(monkeypatch, commits, **settings):
    """`commits` has the times of each, or None for one that does not build. Returns their shas."""
    monkeypatch.setenv("LOG", str(Path("log").absolute()))
    monkeypatch.setenv("BENCHHOUSE_DB", str(Path("w.duckdb").absolute()))
    Path("log").touch()
    Path("project").mkdir()
    monkeypatch.chdir("project")
    git("init", "-q", "-b", "main")
    Path("bench").write_text(BENCH)
    lines = [
        f"{key} = {json.dumps(text)}" for key, text in ({"command": "sh bench"} | settings).items()
    ]
    Path("benchhouse.toml").write_text("\n".join(["[run]", *lines]))
    for number, times in enumerate(commits):
        Path("broken").touch() if times is None else Path("broken").unlink(missing_ok=True)
        write_times(**(times or {}))
        Path("library.py").write_text(f"VERSION = {number}")
        git("add", "-A")
        git("commit", "-qm", f"Change {number}")
    return git("rev-list", "--reverse", "HEAD").split()


def logged():
    """The arguments of each run so far."""
    return Path("../log").read_text().splitlines()
