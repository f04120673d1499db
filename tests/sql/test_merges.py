"""Which pull request landed at which commit, however it was merged."""

from datetime import datetime, timedelta

import pytest

from benchhouse.config import Config
from benchhouse.ingest.batch import Batch, GitCommit, PullRequest, Result, Run
from benchhouse.ingest.builder import build_batch
from benchhouse.ingest.hints import Hints
from benchhouse.load.batches import load
from benchhouse.store.connecting import reading
from benchhouse.store.update import updating
from tests.support import sha

START = datetime.fromisoformat("2024-01-01")
ELSEWHERE = "e" * 40


def made_at(number, seconds=0):
    return START + timedelta(hours=number, seconds=seconds)


def runs(project, *contexts):
    findings = []
    for value, context in enumerate(contexts, start=1):
        findings.append(Run(project, project=project, runner="CPU", **context))
        baseline = 10 + value if "pr" in context else None
        findings.append(Result(0, None, "t", "ops", "ops/s", "ops/s", True, value, baseline))
    return build_batch(findings, project, Hints())


def main(number, **context):
    return {"commit_sha": sha(number), "committed_at": made_at(number)} | context


def merged(project, pr, at, merge_sha=ELSEWHERE, **fields):
    pull = PullRequest(project, pr, state="merged", merged_at=at, merge_sha=merge_sha, **fields)
    return Batch(pull_requests=[pull])


def ghstack(project, pr, number, **fields):
    """GitHub hears of it a little after the commit, and names a merge commit that is off main."""
    return merged(project, pr, made_at(number, 20), base_branch=f"gh/me/{pr}/base", **fields)


def clone(project, count, **changes):
    commits = [GitCommit(project, sha(n), n, made_at(n), f"Change {n}") for n in range(count)]
    return Batch(git_commits=[c._replace(**changes.get(f"at{c.position}", {})) for c in commits])


def scenes():
    every = [main(number) for number in range(4)]
    yield runs("trailer in git", every[0], every[1], every[3])
    yield clone("trailer in git", 4, at1={"trailer_pr": 119}, at2={"trailer_pr": 120})
    yield from (ghstack("trailer in git", 118 + number, number) for number in (1, 2))

    yield runs("trailer in run", every[0], main(1, trailer_pr=119), main(2, trailer_pr=120))
    yield ghstack("trailer in run", 119, 1)

    yield runs("title", every[0], every[3])
    yield clone("title", 4)
    yield ghstack("title", 120, 2, title="Change 2")

    yield runs("time", *every)
    yield from (ghstack("time", 118 + number, number) for number in (1, 2))

    yield runs("rebase", *every)
    yield clone("rebase", 4, at1={"committed_at": made_at(2)})
    yield merged("rebase", 120, made_at(2, 1), sha(2))

    yield runs("queue", *every)
    yield merged("queue", 119, made_at(1, 1800))
    yield merged("queue", 120, made_at(1, 1801), sha(1))

    yield runs("backport", *every)
    yield merged("backport", 120, made_at(1, 20), base_branch="release/1.0")

    from_drci = {"base_sha": sha(1), "is_commit_inferred": True}
    yield runs(
        "stack",
        every[0],
        every[1],
        *({"pr": pr} | from_drci for pr in (1, 2, 3, 4)),
        {"pr": 5, "base_sha": sha(-1), "base_branch": "gh/me/5/base"},
        {"pr": 6, "base_sha": sha(-2), "base_branch": "gh/me/6/base"},
    )
    yield clone("stack", 3)
    sides = [(sha(-1), sha(1)), (sha(-2), None), (sha(-3), sha(2))]
    yield Batch(git_commits=[GitCommit("stack", s, None, START, "", twin_sha=t) for s, t in sides])
    facts = [{"is_stack_bottom": True}, *({"base_sha": side} for side, _ in sides)]
    yield from (ghstack("stack", pr, 9, **each) for pr, each in enumerate(facts, start=1))


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    config = Config(tmp_path_factory.mktemp("merges") / "merges.duckdb")
    with updating(config) as update:
        load(update.connection, ([batch] for batch in scenes()))
    with reading(config.db) as connection:
        yield connection


@pytest.mark.parametrize(
    ("project", "landings"),
    [
        ("trailer in git", [(119, 1), (120, 3)]),
        ("trailer in run", [(119, 1), (120, 2)]),
        ("title", [(120, 3)]),
        ("time", [(119, 1), (120, 2)]),
        ("rebase", [(120, 1), (120, 2)]),
        ("queue", [(119, 1), (120, 1)]),
        ("backport", []),
    ],
)
def test_the_first_measured_commit_that_holds_a_pull_request(connection, project, landings):
    found = connection.execute(
        "select pr, commit_sha from analysis.merges inner join v1.commits"
        " using (project, commit_order) where project = ? order by pr, commit_order",
        [project],
    ).fetchall()

    assert found == [(pr, sha(number)) for pr, number in landings]


def test_only_the_bottom_of_a_stack_has_measured_main(connection):
    found = connection.sql("select pr from v1.runs where project = 'stack' and is_on_trend")

    assert set(found.fetchall()) == {(None,), (1,), (2,), (5,)}
