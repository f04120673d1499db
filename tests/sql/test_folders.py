"""Ids that differ only by leading folders are one test, unless they are measured side by side."""

import pytest

from tests.sql.scenes import Scenes

A, LONGER = "bench/a.py::t[1]", "checkout/bench/a.py::t[1]"
# Each project's runs, as a commit's number and the ids that it holds, and each id's test.
CASES = {
    "longer later": ([(0, A), (1, LONGER)], [A, A]),
    "shorter later": ([(0, LONGER), (1, A), (2, "a.py::t[1]")], [LONGER] * 3),
    "other checkout": ([(0, LONGER), (1, f"work/{A}")], [LONGER] * 2),
    "run again elsewhere": ([(0, A), (0, LONGER)], [A, A]),
    "one run": ([(0, A), (1, A, LONGER)], [A, A, LONGER]),
    "two jobs": ([(0, f"x/{A}"), (0, f"y/{A}"), (1, A)], [f"x/{A}", f"y/{A}", A]),
    "other folder": ([(0, "cpu/a.py::t"), (1, "gpu/a.py::t")], ["cpu/a.py::t", "gpu/a.py::t"]),
    "part of a name": ([(0, A), (1, f"micro{A}")], [A, f"micro{A}"]),
    "packages": ([(0, "a/util::B"), (1, "b/a/util::B")], ["a/util::B", "b/a/util::B"]),
    "namesakes": (
        [(0, "x/a.py::t", "y/a.py::t"), (1, "ci/x/a.py::t", "ci/y/a.py::t")],
        ["x/a.py::t", "y/a.py::t"] * 2,
    ),
    "bare name": ([(0, A), (1, "t[1]"), (2, LONGER)], [A] * 3),
    "cut short": ([(0, A), (1, "checkout/bench/a.py::t[...")], [A, A]),
}


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    scenes = Scenes(tmp_path_factory.mktemp("folders"))
    for project, (runs, _) in CASES.items():
        for at, (commit, *test_ids) in enumerate(runs):
            series = {test_id: [10 * at + place + 1] for place, test_id in enumerate(test_ids)}
            scenes.main(project, series, start=commit, noise=0)
    scenes.pull("pull first", 1, 0, {LONGER: (1, 1)})
    scenes.main("pull first", {A: [2]}, start=5)
    return scenes.warehouse()


def ids_in(warehouse, project):
    found = warehouse.query(f"select test_id from results where project = '{project}' order by ops")
    return found["test_id"].to_list()


@pytest.mark.parametrize("project", CASES)
def test_which_ids_are_one_test(warehouse, project):
    assert ids_in(warehouse, project) == CASES[project][1]


def test_main_names_the_test_though_a_pull_request_came_first(warehouse):
    assert ids_in(warehouse, "pull first") == [A, A]


@pytest.mark.parametrize(
    ("offered", "known"),
    [
        ([f"other/{A}", "t[1]", "new"], {f"other/{A}": A, "t[1]": A}),
        ([A, f"vendor/{A}"], {A: A}),
    ],
)
def test_a_run_that_is_not_stored_is_matched_by_the_same_rule(warehouse, offered, known):
    found = warehouse.query(
        "with offered as"
        f" (select 'longer later' as project, 0 as run, unnest({offered}) as test_id)"
        " select test_id, series_id from analysis.known_ids('offered', 'analysis.test_ids')"
    )
    assert dict(found.rows()) == known
