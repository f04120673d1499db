import pytest

from benchhouse.ingest.github import client
from tests.warehouse.sync.server import TOKEN, GitHub


@pytest.fixture(autouse=True)
def github(monkeypatch):
    """The only server that a test here can reach."""
    server = GitHub()
    monkeypatch.setenv("GITHUB_API_URL", server.url)
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(client, "FIRST_RETRY_S", 0)
    monkeypatch.setattr(client, "WRITE_PAUSE_S", 0)
    yield server
    server.close()


@pytest.fixture
def elsewhere():
    """A server of another origin, which must never see the token."""
    server = GitHub()
    yield server
    server.close()
