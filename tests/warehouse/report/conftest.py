import csv

import pytest

from tests.support import query, run_ok, sha, write_history
from tests.warehouse.report.story import (
    ACKED,
    ANNOTATED,
    CHANGE,
    MARKUP,
    MUTED,
    NOTE,
    PR,
    PROJECT,
    SLOWED,
    histories,
)


@pytest.fixture(scope="session")
def story_db(tmp_path_factory, clean_environment):
    folder = tmp_path_factory.mktemp("story")
    inputs = [
        write_history(folder / f"{runner}.csv", series, project=PROJECT, runner=runner)
        for runner, series in histories().items()
    ]
    with (folder / "pr.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["project", "runner", "pr", "base_sha", "test_id", "ops", "baseline_ops"])
        writer.writerow([PROJECT, "CPU", PR, sha(CHANGE - 1), SLOWED, 600, 1000])
        writer.writerow([PROJECT, "CPU", PR, sha(CHANGE - 1), "test_added", 50, None])
    db = folder / "story.duckdb"
    run_ok("ingest", "--db", db, *inputs, folder / "pr.csv")
    (acked,) = query(db, f"select incident_id from incidents where '{ACKED}' in test_ids")
    run_ok("ack", "--db", db, acked["incident_id"], "--note", MARKUP)
    run_ok("mute", "--db", db, MUTED)
    run_ok("annotate", "--db", db, "--runner", "GPU", "--commit", sha(ANNOTATED), "--note", NOTE)
    return db


@pytest.fixture(scope="session")
def site(story_db):
    run_ok("report", "--db", story_db, story_db.parent / "site")
    return story_db.parent / "site"


@pytest.fixture(scope="module")
def running_browser():
    pytest.importorskip("selenium")
    from tests.warehouse.report.browser import CHROMIUM, DRIVER, chromium

    if not (CHROMIUM and DRIVER):
        pytest.skip("chromium and chromedriver are not both on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def browser(running_browser):
    """A test that uses it also fails on any script error or attempt to reach the network."""
    yield running_browser
    running_browser.emulate()
    assert running_browser.texts("[role=alert]") == []
    assert running_browser.errors() == []
