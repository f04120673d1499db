from pathlib import Path

from benchhouse.ingest.github.client import Client
from benchhouse.ingest.github.fetch import Fetcher
from benchhouse.ingest.github.ranges import fetch_ranges
from tests.support import query, run_ok, sha
from tests.warehouse.sync.bodies import data_js
from tests.warehouse.sync.history import serve_range
from tests.warehouse.sync.server import REPOSITORY, refusal

DB = Path("benchhouse.duckdb")


def test_an_incidents_unmeasured_commits_are_fetched_once_and_no_others(github):
    levels = [100] * 20 + [50] * 6 + [100] * 20 + [60] * 6
    github.files["gh-pages", "dev/bench/data.js"] = data_js(levels)
    github.routes["/tags"] = [{"name": "v1.0", "commit": {"sha": sha(45)}}]
    commits = {
        sha(-1): ("Cache the parser (#7)\n\nIt was slow.", ["src/parse.py"]),
        sha(46): ("Change 46", ["README.md"]),
    }
    serve_range(github, sha(45), commits)
    github.intercept = lambda request: refusal(403) if "/commits/" in request.path else None
    assert "commits were not fetched" in run_ok("sync", REPOSITORY).stderr

    github.intercept = lambda request: None
    github.requests.clear()
    run_ok("sync", REPOSITORY)
    assert query(DB, "select cause, commits from incidents where status = 'open'") == [
        {"cause": "code", "commits": 2}
    ]
    suspects = query(
        DB, "from suspects semi join (from incidents where status = 'open') using (incident_id)"
    )
    assert [(each["commit_sha"], each["pr"], each["is_measured"]) for each in suspects] == [
        (sha(-1), 7, False),
        (sha(46), None, True),
    ]
    assert query(DB, "select name from store.git_refs where kind = 'tag'") == [{"name": "v1.0"}]
    assert len(github.requests) == 4 + 2

    github.requests.clear()
    run_ok("sync", REPOSITORY)
    assert len(github.requests) == 4


def fetched(previous, last, length=None, unknown_shas=()):
    fetcher = Fetcher(Client(0), REPOSITORY, None)
    list(fetch_ranges(fetcher, [(previous, last, length, unknown_shas)]))
    return fetcher.fetched


def test_a_range_follows_first_parents_and_is_whole_or_nothing(github):
    listed = serve_range(github, sha(0), {sha(n): ("Merge", []) for n in range(1, 131)})
    listed.insert(5, {"sha": sha(-1), "parents": [{"sha": sha(0)}]})
    listed[6]["parents"].append({"sha": sha(-1)})
    line = fetched(sha(0), sha(130)).range_commits
    assert [row[3:5] for row in line] == [(number, sha(number)) for number in range(1, 131)]

    listed[0]["parents"] = [{"sha": sha(-2)}]
    assert fetched(sha(0), sha(130)).range_commits == []


def test_a_commits_files_are_all_listed_or_not_known(github):
    paths = [f"{number:04}" for number in range(3000)]
    serve_range(github, sha(0), {sha(1): ("Some", paths[:350]), sha(2): ("Too many", paths)})
    [known] = fetched(sha(0), sha(2)).facts.commit_paths
    assert (known.sha, known.paths) == (sha(1), paths[:350])
