"""Which ids are one test, and a test's family, name and parameters in each tool's spelling."""

import json
import shutil

import duckdb
import pytest

from benchhouse import Hints
from tests.sql.scenes import Scenes, rows, suite

A, LONGER = "bench/a.py::t[1]", "checkout/bench/a.py::t[1]"
CUT = "bench/a.py::t[..."
# Each project's runs, as a commit's number and the ids that it holds, and each id's test.
FOLDERS = {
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
    "cut alike": ([(0, A), (1, CUT, f"{CUT} (main 2)")], [A, CUT, f"{CUT} (main 2)"]),
    "only cut": ([(0, CUT, f"{CUT} #2")], [CUT, f"{CUT} #2"]),
}
KNOWN_IDS = """
with offered as (select ? as project, 0 as run, unnest(?) as test_id)
select test_id, series_id from analysis.known_ids('offered', 'analysis.test_ids')
"""
NAMES = {
    "bench/test_a.py::test_sort[8-a/b::c]": ("bench/test_a.py::test_sort", "test_sort"),
    "bench/test_a.py::TestA::test_sort": ("bench/test_a.py::TestA::test_sort", "test_sort"),
    "bench/test_a.py::test_long[abc...": ("bench/test_a.py::test_long", "test_long"),
    "test_twice[1] #2": ("test_twice", "test_twice"),
    "example.com/a/b::BenchmarkSum/fast/n=8-4": ("example.com/a/b::BenchmarkSum", "BenchmarkSum"),
    "BenchmarkGet-16": ("BenchmarkGet", "BenchmarkGet"),
    "BM_Copy/size:64/real_time": ("BM_Copy", "BM_Copy"),
    "BM_Sort<std::vector<int>>/8": ("BM_Sort", "BM_Sort"),
    "BM_Order/std::less": ("BM_Order", "BM_Order"),
    "Tables/Insert/8/threads:2": ("Tables/Insert", "Tables/Insert"),
    "org.acme.Codec.encode[LARGE-2]": ("org.acme.Codec.encode", "org.acme.Codec.encode"),
    "suite.Joins.time_merge[a/b]": ("suite.Joins.time_merge", "suite.Joins.time_merge"),
    "Acme.Hashes.Sha(N: 8, Path: a/b)": ("Acme.Hashes.Sha", "Acme.Hashes.Sha"),
    "fibonacci/recursive/20": ("fibonacci/recursive", "fibonacci/recursive"),
    "a.bench.ts::sort > large > quick": ("a.bench.ts::sort > large", "sort > large"),
    "test_filter[a > b]": ("test_filter", "test_filter"),
    "parse json/small": ("parse json", "parse json"),
    "engine::tests::bench_add": ("engine::tests::bench_add", "bench_add"),
    "./build/tool --fast": ("./build/tool --fast", "./build/tool --fast"),
    "GET /users/all": ("GET /users/all", "GET /users/all"),
    "sha-256": ("sha-256", "sha-256"),
    "[cold]": ("[cold]", "[cold]"),
}
COMMANDS = {"make -j 8 all": "make -j", "./pack8 -8": "./pack8", "gcc8 -O2": "gcc8 -O2"}
SIBLINGS = {
    "brackets": "one[{}]",
    "go": "pkg::BenchmarkOne/case{}/fast-8",
    "google": "BM_One/{}/real_time",
    "criterion": "one/{}",
    "dotnet": "Suite.One(N: {})",
}


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    scenes = Scenes(tmp_path_factory.mktemp("test_ids"))
    for project, (runs, _) in FOLDERS.items():
        for at, (commit, *test_ids) in enumerate(runs):
            series = {test_id: [10 * at + place + 1] for place, test_id in enumerate(test_ids)}
            scenes.main(project, series, start=commit, noise=0)
    scenes.pull("pull first", 1, 0, {LONGER: (1, 1)})
    scenes.main("pull first", {A: [2]}, start=5)

    full = ["a.py::test_once", "a.py::test_twice", "b.py::test_twice", "a.py::test_long[abcdef]"]
    scenes.main("ids", {test_id: [1] for test_id in full})
    printed = ["test_once", "test_twice", "a.py::test_long[abc..."]
    scenes.main("ids", {test_id: [1] for test_id in printed}, start=1)
    parametrized = ["f[True-None]", "f[reduce-overhead-None]", "g[reduce-overhead-None]", "h[1-2]"]
    scenes.main("params", {test_id: [1] for test_id in parametrized})

    scenes.main("names", {test_id: [1] for test_id in NAMES})
    for project, spelling in SIBLINGS.items():
        slower = {spelling.format(size): [100] * 20 + [70] * 10 for size in range(14)}
        scenes.main(project, suite([100] * 30, 9) | slower)
    scan = [{"command": name, "mean": 1, "parameters": {"n": "8"}} for name in COMMANDS]
    (report := scenes.folder / "hyperfine.json").write_text(json.dumps({"results": scan}))
    warehouse = scenes.warehouse()
    warehouse.ingest(report, hints=Hints(project="commands", commit="4f2a9c1"))
    return warehouse


def ids_in(warehouse, project):
    found = warehouse.query(f"select test_id from results where project = '{project}' order by ops")
    return found["test_id"].to_list()


@pytest.mark.parametrize("project", FOLDERS)
def test_which_ids_are_one_test(warehouse, project):
    assert ids_in(warehouse, project) == FOLDERS[project][1]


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
    assert dict(warehouse.query(KNOWN_IDS, ["longer later", offered]).rows()) == known


def test_a_short_name_joins_the_one_full_id_that_fits(warehouse):
    assert {row["test_id"]: row["points"] for row in rows(warehouse, "trend_summary", "ids")} == {
        "a.py::test_once": 2,
        "a.py::test_long[abcdef]": 2,
        "a.py::test_twice": 1,
        "b.py::test_twice": 1,
        "test_twice": 1,
    }


def test_parameters_are_split_only_where_siblings_settle_it(warehouse):
    assert {
        row["test_id"]: row["param_values"] for row in rows(warehouse, "results", "params")
    } == {
        "f[True-None]": ["True", "None"],
        "f[reduce-overhead-None]": ["reduce-overhead", "None"],
        "g[reduce-overhead-None]": None,
        "h[1-2]": ["1", "2"],
    }


def test_family_and_name_leave_out_the_parameters(warehouse):
    found = warehouse.query(
        "select test_id, family, test_name from results where project = 'names'"
    )
    assert {test_id: (family, name) for test_id, family, name in found.rows()} == NAMES


def test_a_commands_family_ends_before_its_first_parameter(warehouse):
    found = rows(warehouse, "results", "commands")
    assert {row["test_id"]: row["family"] for row in found} == COMMANDS


@pytest.mark.parametrize("project", SIBLINGS)
def test_the_cases_of_one_function_are_not_the_whole_suite(warehouse, project):
    verdicts = [row["verdict"] for row in rows(warehouse, "regressions", project)]
    assert verdicts == ["persistent"] * 14


@pytest.mark.parametrize(
    ("offered", "known"),
    [
        (["h[1-2-8]"], [("h[1-2-8]", "h[1-2]")]),
        (["h[1-2][8]"], [("h[1-2][8]", "h[1-2]")]),
        (["h[1-2][8]", "h[1-2][9]"], []),
        (["h[1-3]"], []),
    ],
)
def test_an_id_of_an_earlier_release_goes_on_in_the_one_that_adds_to_it(upgraded, offered, known):
    assert upgraded.execute(KNOWN_IDS, ["params", offered]).fetchall() == known


@pytest.fixture(scope="module")
def upgraded(warehouse):
    with duckdb.connect(shutil.copy(warehouse.db, warehouse.db.with_stem("upgraded"))) as client:
        client.execute("insert into store.former_ids values ('params', 'h[1-2]', 1000000)")
        yield client
