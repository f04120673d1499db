import os
import shutil

import pytest

from tests.support import DATA, SHARED, run_ok

pytest_plugins = ["tests.audits"]

OUTSIDE_INFLUENCES = (
    "BENCHHOUSE_",
    "GITHUB_",
    "GH_",
    "RUNNER_",
    "NO_COLOR",
    "FORCE_COLOR",
    "COLUMNS",
    "AWS_",
    "AZURE_",
    "GOOGLE_",
    "SLACK_",
)
# Cloud clients that find no credentials ask the machine's metadata service for some.
NO_METADATA_LOOKUP = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "NO_GCE_CHECK": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
}


@pytest.fixture(scope="session", autouse=True)
def clean_environment(tmp_path_factory):
    """Keep the developer's settings, and CI's, from reaching any test or fixture."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(OUTSIDE_INFLUENCES):
                patch.delenv(name)
        for name, value in NO_METADATA_LOOKUP.items():
            patch.setenv(name, value)
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        yield


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    """The folder of real pages, histories and samples that may lie beside the checkout."""
    if not (SHARED / "data").is_dir():
        pytest.skip("no ../shared beside the checkout")
    return SHARED


@pytest.fixture(scope="session")
def sample_db(tmp_path_factory, clean_environment):
    """A warehouse of data/, shared by every test: read it, but do not change it."""
    db = tmp_path_factory.mktemp("sample") / "sample.duckdb"
    run_ok("ingest", "--db", db, DATA)
    return db


@pytest.fixture
def sample_copy(sample_db, tmp_path):
    """A warehouse of data/ that the test may change."""
    return shutil.copyfile(sample_db, tmp_path / "sample.duckdb")
