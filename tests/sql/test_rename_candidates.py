import pytest

from tests.support import query, run_ok, sha, write_history


def ended(ops):
    return [ops] * 10


def begun(ops, after=10):
    return [None] * after + [ops] * (20 - after)


# At the same commit the hardware changes: most tests double in speed, and test_io halves.
SERIES = {f"a.py::test_{name}": [100] * 10 + [200] * 10 for name in "abcdefgh"} | {
    "a.py::test_io[kept]": [100] * 10 + [50] * 10,
    "a.py::test_io[old]": ended(100),
    "a.py::test_io[one]": begun(200),
    "a.py::test_io[two]": begun(50),
    "a.py::test_train": ended(100),
    "a.py::test_train[False-None]": begun(240),
    "a.py::test_train[True-None]": begun(200),
    "a.py::test_moved": ended(100),
    "b.py::test_moved": begun(200),
    "a.py::test_deleted": ended(100),
    "a.py::test_unrelated": begun(2000),
    "a.py::test_paused": ended(100),
    "a.py::test_paused[1]": begun(200, after=15),
}
MOVED = [
    f"test_{file}.py::test_{name}[{size}]" for file in range(30) for name in "ab" for size in (1, 2)
]
MANY = {
    **{f"old/{each}": ended(100) for each in MOVED},
    **{f"new/{each}": begun(100) for each in MOVED},
    **{f"test_temporary[{run}]": [None] * run + [100] for run in range(1, 20)},
    "test_parse_large_documents": ended(100),
    "test_xparse_large_documents": begun(100),
}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("renames")
    few = write_history(folder / "few.csv", SERIES, project="few", noise=0)
    many = write_history(folder / "many.csv", MANY, project="many", noise=0)
    run_ok("ingest", "--db", folder / "w.duckdb", few, many)
    return folder / "w.duckdb"


def test_candidates_are_ranked_by_name_and_by_level_beside_their_peers(db):
    rows = query(db, "from rename_candidates where project = 'few'")
    assert [(r["old_test_id"], r["new_test_id"], r["rank"], r["change_pct"]) for r in rows] == [
        ("a.py::test_io[old]", "a.py::test_io[two]", 1, 0),
        ("a.py::test_moved", "b.py::test_moved", 1, 0),
        ("a.py::test_train", "a.py::test_train[False-None]", 1, 20),
        ("a.py::test_train", "a.py::test_train[True-None]", 2, 0),
    ]
    assert {(row["commit_sha"], *row["runners"]) for row in rows} == {(sha(10), "CPU")}


def test_a_candidate_is_not_applied(db):
    rows = query(db, "select points from trend_summary where test_name = 'test_moved'")
    assert rows == [{"points": 10}, {"points": 10}]


def test_the_sample_suggests_the_parameters_that_a_test_gained(sample_db):
    sql = "from rename_candidates where old_test_id = 'test_dqn_speed' and rank = 1"
    assert [row["new_test_id"] for row in query(sample_db, sql)] == ["test_dqn_speed[False-None]"]


def test_many_moved_tests_each_find_their_own_and_passing_names_find_none(db):
    rows = query(db, "from rename_candidates where project = 'many' and rank = 1")

    assert {row["old_test_id"]: row["new_test_id"] for row in rows} == {
        **{f"old/{each}": f"new/{each}" for each in MOVED},
        "test_parse_large_documents": "test_xparse_large_documents",
    }
