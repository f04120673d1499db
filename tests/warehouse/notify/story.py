"""What the tests of notifying share."""

from pathlib import Path

from tests.support import query, run_ok, write_history
from tests.warehouse.sync.server import Answer

DB = Path("benchhouse.duckdb")
LEVEL = [100] * 30
HOSTILE = "test_x[@octocat <!channel> <img src=x> #1 [a](http://example.org) `*b*`]"
SECRET = "T0/B0/s3cretPath"
WEBHOOK = 'kind = "webhook"\nurl_env = "HOOK_URL"\n'
OF_LIB = 'project = "acme/lib"\n'


class Hook:
    """A receiver that takes every POST, unless it has refusals left to give."""

    def __init__(self, server):
        self.received, self.refusals = [], []
        self.server = server
        server.intercept = self._answer

    def _answer(self, request):
        if self.refusals:
            return self.refusals.pop(0)
        self.received.append(request.json())
        return Answer(200, b"ok")

    def heard(self):
        return [(event["project"], event["kind"]) for event in self.received]


def configure(*targets):
    Path("benchhouse.toml").write_text("".join(f"[[notify]]\n{target}\n" for target in targets))


def measure_lib(levels, start=36):
    """Further runs of acme/lib, with both tests at these shares of their first level."""
    series = dict.fromkeys(["test_parse", HOSTILE], levels)
    run_ok("ingest", write_history(f"from-{start}.csv", series, noise=0.003, start=start))


def lib_incident():
    [incident] = query(DB, "select incident_id from incidents where project = 'acme/lib'")
    return incident["incident_id"]
