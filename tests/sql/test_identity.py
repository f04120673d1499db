"""Which tests, runs, commits and incidents are the same, however the data arrives."""

import pytest

from benchhouse import Warehouse
from tests.sql.scenes import Scenes, levels, rows, suite
from tests.support import sha

DERIVED = ["trends", "trend_summary", "test_noise", "change_points", "regressions", "pr_verdicts"]


def snapshot(warehouse):
    tables = {view: f"select columns(lambda c: c != 'incident_id') from {view}" for view in DERIVED}
    tables["results"] = "from results"
    tables["incidents"] = "select * exclude (incident_id) from incidents"
    return {view: warehouse.query(f"{sql} order by all").rows() for view, sql in tables.items()}


def test_order_and_batching_of_ingestion_change_nothing(tmp_path):
    scenes = Scenes(tmp_path)
    for runner in ("CPU", "GPU"):
        for start, level in ((0, 100), (30, 80)):
            series = suite([100] * 30, 12, a=[level] * 30)
            scenes.main("p", series, runner=runner, start=start, noise=0.02)
    scenes.pull("p", 1, 29, suite((100, 100), 12, a=(80, 100)))
    at_once = scenes.warehouse()

    piecemeal = Warehouse(tmp_path / "piecemeal.duckdb")
    for batch in (scenes.files[3:0:-2], scenes.files[2:], scenes.files[:1]):
        piecemeal.ingest(*batch)

    assert len(rows(at_once, "change_points", "p")) == 2
    assert snapshot(piecemeal) == snapshot(at_once)


def test_a_partial_reading_of_a_run_gives_way_to_the_full_one(tmp_path):
    scenes = Scenes(tmp_path)
    scenes.main("p", {"a": [1], "b": [2]}, noise=0)
    scenes.main("p", {"a": [1]}, noise=0)
    scenes.main("p", {"c": [3]}, noise=0)  # another job's tests
    whole, part, other = scenes.files
    warehouse = Warehouse(tmp_path / "partial.duckdb")

    added = [warehouse.ingest(*paths).runs for paths in ([part, other], [whole], [part])]

    assert added == [2, 1, 0]
    assert warehouse.query("select test_id from results order by 1").rows() == list(zip("abc"))


def test_an_incident_keeps_its_id_when_its_commit_moves(tmp_path):
    scenes = Scenes(tmp_path)
    sparse = [None if commit in (18, 19) else 100 if commit < 18 else 70 for commit in range(21)]
    scenes.main("p", {"a": sparse})
    [before] = rows(scenes.warehouse(), "incidents", "p")

    scenes.main("p", {"a": [70, 70]}, start=18, seed=1)
    scenes.main("p", {"a": levels((70, 10), (40, 10))}, start=21)
    scenes.main("earlier", {"a": levels((100, 10), (50, 10))})
    first, further = rows(scenes.warehouse(), "incidents", "p")

    assert (before["verdict"], before["commit_sha"]) == ("unconfirmed", sha(20))
    assert (first["verdict"], first["commit_sha"]) == ("persistent", sha(18))
    assert first["incident_id"] == before["incident_id"] != further["incident_id"]


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    scenes = Scenes(tmp_path_factory.mktemp("names"))
    full = ["a.py::test_once", "a.py::test_twice", "b.py::test_twice", "a.py::test_long[abcdef]"]
    scenes.main("ids", {test_id: [1] for test_id in full})
    printed = ["test_once", "test_twice", "a.py::test_long[abc..."]
    scenes.main("ids", {test_id: [1] for test_id in printed}, start=1)
    parametrized = ["f[True-None]", "f[reduce-overhead-None]", "g[reduce-overhead-None]", "h[1-2]"]
    scenes.main("params", {test_id: [1] for test_id in parametrized})
    return scenes.warehouse()


def test_a_short_name_joins_the_one_full_id_that_fits(names):
    assert {row["test_id"]: row["points"] for row in rows(names, "trend_summary", "ids")} == {
        "a.py::test_once": 2,
        "a.py::test_long[abcdef]": 2,
        "a.py::test_twice": 1,
        "b.py::test_twice": 1,
        "test_twice": 1,
    }


def test_parameters_are_split_only_where_siblings_settle_it(names):
    assert {row["test_id"]: row["param_values"] for row in rows(names, "results", "params")} == {
        "f[True-None]": ["True", "None"],
        "f[reduce-overhead-None]": ["reduce-overhead", "None"],
        "g[reduce-overhead-None]": None,
        "h[1-2]": ["1", "2"],
    }
