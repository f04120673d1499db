"""Keeping the warehouse in a release, with a line of text standing in for each update."""

import os
import subprocess

import pytest

from tests.support import ROOT
from tests.warehouse.sync.server import REPOSITORY, TOKEN, refusal


def update(work='echo ours >> "$BENCHHOUSE_DB"'):
    script = f"""
        set -euo pipefail
        source "{ROOT}/action/release.sh"
        work() {{ {work}; }}
        restore; update work; exit "$failure"
    """
    settings = {
        "GITHUB_REPOSITORY": REPOSITORY,
        "RELEASE": "benchhouse-data",
        "BENCHHOUSE_DB": "db",
    }
    return subprocess.run(
        ["bash", "-c", script], env=os.environ | settings, capture_output=True, text=True
    )


def test_the_newest_copy_is_built_on_and_five_are_kept(releases, elsewhere):
    releases.add("notes.txt", b"")
    releases.add("benchhouse-20240601T000000Z.duckdb", b"")
    for number in range(6, 11):
        releases.add(f"benchhouse-{number}.duckdb", f"{number}\n".encode())
    releases.add("benchhouse-11.duckdb", b"", state="starter")
    assert update().returncode == 0
    assert releases.content("benchhouse-11.duckdb") == b"10\nours\n"
    assert list(releases.assets) == ["notes.txt", *(f"benchhouse-{n}.duckdb" for n in range(7, 12))]
    assert "authorization" not in elsewhere.requests[0].headers


@pytest.mark.parametrize("rivals_number", [2, 9])
def test_a_job_that_loses_a_race_starts_again(releases, github, rivals_number):
    releases.add("benchhouse-1.duckdb", b"first\n")
    rival = [(f"benchhouse-{rivals_number}.duckdb", b"first\ntheirs\n")]
    github.intercept = lambda request: (
        request.method == "POST" and rival and releases.add(*rival.pop()) and None
    )
    assert update().returncode == 0
    assert releases.content(f"benchhouse-{rivals_number + 1}.duckdb") == b"first\ntheirs\nours\n"


def test_a_command_that_fails_is_saved_and_one_that_changes_nothing_is_not(releases):
    assert update('echo half > "$BENCHHOUSE_DB"; return 2').returncode == 2
    assert update("true").returncode == 0
    assert list(releases.assets) == ["benchhouse-1.duckdb"]


@pytest.mark.parametrize("path", ["/tags/", "/assets/"])
def test_nothing_is_saved_unless_the_restore_succeeded(releases, github, path):
    releases.add("benchhouse-1.duckdb", b"first\n")
    github.intercept = lambda request: refusal(403) if path in request.path else None
    outcome = update()
    assert (outcome.returncode, github.writes()) == (2, [])
    assert "GitHub answered 403" in outcome.stderr
    assert TOKEN not in outcome.stderr
