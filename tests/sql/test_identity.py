"""Which tests, runs, commits and incidents are the same, however the data arrives."""

from benchhouse import Warehouse
from benchhouse.store.connecting import reading
from tests.sql.scenes import Scenes, levels, rows, suite
from tests.support import sha

DERIVED = ["trends", "trend_summary", "test_noise", "change_points", "regressions", "pr_verdicts"]


def snapshot(warehouse):
    tables = {view: f"select columns(lambda c: c != 'incident_id') from {view}" for view in DERIVED}
    tables["results"] = "from results"
    tables["incidents"] = "select * exclude (incident_id) from incidents"
    with reading(warehouse.db) as connection:
        return {
            view: connection.sql(f"{sql} order by all").fetchall() for view, sql in tables.items()
        }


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
