"""Blame with hindsight, and the gate without it."""

import polars as pl
import pytest

from benchhouse import Warehouse
from tests.sql.scenes import Scenes, levels, rows, slowdowns, suite

DROP = levels((100, 20), (70, 20))
STEADY = suite((100, 100))


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    scenes = Scenes(tmp_path_factory.mktemp("pulls"))
    scenes.main("blame", suite([100] * 40, a=DROP))
    for pr, base, pair in [
        (1, 5, (70, 100)),  # never merged, though its drop is of the same size
        (2, 19, (100, 100)),  # shares the culprit's base
        (3, 19, (30, 100)),  # so does this, with a drop of another size
        (4, 17, (70, 100)),  # the culprit, which landed after later ones
        (5, 25, (70, 70)),  # inherits the drop
        (6, 39, (40, 70)),  # too recent to tell
        (7, 30, (95, 70)),
        (8, 10, (100, 112)),  # a lucky baseline
    ]:
        scenes.pull("blame", pr, base, STEADY | {"a": pair})
    for base in range(30):
        pair = DROP[base + 1], DROP[base]
        scenes.pull("pulls only", 100 + base, base, STEADY | {"a": pair})
    scenes.main("gate", suite([100] * 30) | {"jumpy": [100, 60, 100] * 10})
    return scenes


@pytest.fixture(scope="module")
def warehouse(scenes):
    return scenes.warehouse()


def test_only_the_pull_request_that_landed_the_drop_is_blamed(warehouse):
    judged = rows(warehouse, "pr_verdicts", "blame", "test_id = 'a'")
    [incident] = rows(warehouse, "incidents", "blame")

    assert {row["pr"]: row["verdict"] for row in judged} == {
        1: "not_landed",
        2: "unchanged",
        3: "not_landed",
        4: "persistent",
        5: "unchanged",
        6: "unconfirmed",
        7: "improved",
        8: "noisy",
    }
    assert incident["suspect_prs"] == [4]


def test_pull_requests_do_not_bend_the_trend_line(warehouse):
    assert slowdowns(warehouse, "blame") == {("a", 20): "persistent"}


def test_baselines_alone_make_a_trend_line(warehouse):
    blamed = rows(warehouse, "pr_verdicts", "pulls only", "verdict = 'persistent'")

    assert [(row["pr"], row["test_id"]) for row in blamed] == [(119, "a")]
    assert all(row["is_inferred"] for row in rows(warehouse, "trends", "pulls only"))


@pytest.mark.parametrize(
    ("pairs", "same_host", "failures", "suite_verdict"),
    [
        (STEADY, None, [], "unchanged"),
        (STEADY | {"test_3": (90, 100)}, None, ["test_3"], "unchanged"),
        (STEADY | {"jumpy": (60, 100)}, None, [], "unchanged"),
        (suite((100, None), test_3=(90, None)), None, ["test_3"], "unchanged"),
        (suite((75, None)), None, [], "suite_wide"),
        (suite((75, 75), test_3=(60, 75)), True, ["test_3"], "unchanged"),
        (suite((70, 100)), False, [], "suite_wide"),
        (suite((70, 100)), True, [], "regression"),
        (suite((70, 100)), None, [], "regression"),
    ],
)
def test_gate(scenes, warehouse, pairs, same_host, failures, suite_verdict):
    path = scenes.pull("gate", 9, 29, pairs, same_host=same_host, is_stored=False)

    check = warehouse.check(path)

    assert check.results.filter(verdict="regression")["test_id"].to_list() == failures
    assert check.suites["verdict"].to_list() == [suite_verdict]
    assert check.passed == (not failures and suite_verdict != "regression")
    assert warehouse.check(path, accept=["test_*"]).passed


def test_gate_sees_through_a_slowdown_of_half_the_suite(scenes, warehouse):
    slowed = suite((70, 100), 17)

    check = warehouse.check(scenes.pull("gate", 9, 29, STEADY | slowed, is_stored=False))

    assert (check.verdict, check.suites["verdict"].item()) == ("failed", "regression")
    assert set(check.results.filter(verdict="inconclusive")["test_id"]) == set(slowed)
    assert check.warnings == ["CPU: no result for 1 of the tests that main has, such as jumpy"]


def test_gate_matches_a_full_id_to_the_bare_name_in_the_history(scenes, warehouse):
    pairs = {"bench.py::test_1": (70, None), "bench.py::unknown": (70, None)}

    results = warehouse.check(scenes.pull("gate", 9, 29, pairs, is_stored=False)).results

    assert results["verdict"].to_list() == ["regression", "new"]


def test_gate_is_inconclusive_for_a_project_without_history(scenes, warehouse):
    check = warehouse.check(scenes.pull("typo", 9, 29, suite((100, None)), is_stored=False))

    assert check.verdict == "inconclusive"
    assert "nothing to judge it against" in check.warnings[0]


def test_check_compare_and_the_view_agree(sample_db):
    sample = Warehouse(sample_db)
    as_compared = {
        "regression": "worse",
        "improved": "better",
        "unchanged": "unchanged",
        "new": "added",
    }
    key = ["runner", "test_id", "metric"]
    for pr in (2119, 2170, 2308, 3252):
        checked = sample.check(pr=pr).results.sort(key)["verdict"].to_list()
        viewed = sample.query("from pr_verdicts where pr = ?", [pr]).sort(key)
        compared = sample.compare(pr=pr).results.filter(pl.col("verdict") != "removed").sort(key)

        assert viewed["check_verdict"].to_list() == checked
        assert (viewed["verdict"] == "unchanged").to_list() == [
            each == "unchanged" for each in checked
        ]
        assert compared["verdict"].to_list() == [
            as_compared.get(each, "unsure") for each in checked
        ]


def test_medians_with_no_history_borrow_the_noise_of_the_means(tmp_path):
    scenes = Scenes(tmp_path)
    scenes.main("medians", suite([100] * 40, 10, jumpy=[100, 60, 100, 100] * 10))
    pairs = suite((130, 130), 10, test_3=(115, 130), jumpy=(90, 130))
    pull = scenes.pull("medians", 1, 39, pairs)
    header, *lines = pull.read_text().splitlines()
    header = header.replace("ops", "value") + ",metric,unit"
    pull.write_text("\n".join([header, *(f"{line},median_ops,ops/s" for line in lines)]))

    judged = rows(scenes.warehouse(), "pr_verdicts", "medians", "verdict != 'unchanged'")

    assert {row["test_id"]: row["verdict"] for row in judged} == {
        "test_3": "unconfirmed",
        "jumpy": "noisy",
    }


def test_a_pull_request_based_on_the_drop_is_not_to_blame_for_it(tmp_path):
    scenes = Scenes(tmp_path)
    scenes.main("based", suite([100] * 40, 10, a=DROP))
    scenes.pull("based", 1, 20, suite((100, 100), 10, a=(69, 70)))

    assert not rows(scenes.warehouse(), "pr_verdicts", "based", "incident_id is not null")
