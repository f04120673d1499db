"""A test's family and name, in each tool's spelling."""

import json

import pytest

from benchhouse import Hints
from tests.sql.scenes import Scenes, rows, suite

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
    scenes = Scenes(tmp_path_factory.mktemp("families"))
    scenes.main("names", {test_id: [1] for test_id in NAMES})
    for project, spelling in SIBLINGS.items():
        slower = {spelling.format(size): [100] * 20 + [70] * 10 for size in range(14)}
        scenes.main(project, suite([100] * 30, 9) | slower)
    scan = [{"command": name, "mean": 1, "parameters": {"n": "8"}} for name in COMMANDS]
    (report := scenes.folder / "hyperfine.json").write_text(json.dumps({"results": scan}))
    warehouse = scenes.warehouse()
    warehouse.ingest(report, hints=Hints(project="commands", commit="4f2a9c1"))
    return warehouse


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
