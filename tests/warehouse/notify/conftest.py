import shutil

import pytest

from benchhouse.notify import webhooks
from tests.support import run_ok, write_history
from tests.warehouse.notify.story import DB, HOSTILE, LEVEL, SECRET, Hook
from tests.warehouse.sync.conftest import elsewhere, github  # noqa: F401


@pytest.fixture(scope="session")
def troubled_db(tmp_path_factory, clean_environment):
    """Four projects that got slower: just now, by a little, long ago, and for a while."""
    folder = tmp_path_factory.mktemp("troubled")
    histories = {
        "acme/lib": {"test_parse": LEVEL + [50] * 6, HOSTILE: LEVEL + [60] * 6},
        "acme/small": {"test_dump": LEVEL + [80] * 6},
        "acme/old": {"test_dump": LEVEL + [50] * 60},
        "acme/over": {"test_dump": LEVEL + [50] * 6 + [100] * 8},
    }
    for number, (project, series) in enumerate(histories.items()):
        write_history(folder / f"{number}.csv", series, project=project, noise=0.003)
    run_ok("ingest", "--db", folder / DB, *folder.glob("*.csv"))
    return folder / DB


@pytest.fixture
def troubled(troubled_db):
    shutil.copyfile(troubled_db, DB)


@pytest.fixture
def hook(elsewhere, monkeypatch):  # noqa: F811
    monkeypatch.setenv("HOOK_URL", f"{elsewhere.url}/services/{SECRET}")
    monkeypatch.setattr(webhooks, "SLACK_PAUSE_S", 0)
    return Hook(elsewhere)
