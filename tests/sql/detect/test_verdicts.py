"""Verdicts on main, for each kind of history that has misled some tool."""

import random
from itertools import accumulate

import pytest

from tests.sql.scenes import Scenes, levels, rows, slowdowns, suite
from tests.support import sha

FLAT = [100] * 40
DROP = levels((100, 20), (80, 20))
DRIFT = [100 * 0.995**commit for commit in range(60)]


def on_hosts(values, speeds):
    return [value * speed for value, speed in zip(values, speeds, strict=True)]


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    scenes = Scenes(tmp_path_factory.mktemp("detection"))
    chance = random.Random(0)
    scenes.main("single", {"a": DROP})
    scenes.main("three", dict.fromkeys("abc", DROP))
    scenes.main("quiet", suite([100] * 100, 50), noise=0.03)
    scenes.main("dip", {"a": levels((100, 15), (70, 8), (100, 15))})
    scenes.main("fixed soon", {"a": levels((100, 15), (60, 2), (100, 15))})
    # Its siblings slip a little at the same two commits, which must not explain it away.
    slips = {test: levels((100, 15), (85, 2), (100, 15)) for test in "bc"}
    scenes.main("shared slip", slips | {"a": levels((100, 15), (65, 2), (100, 15))})
    scenes.main("others gain", suite(levels((100, 20), (140, 20)), 12, a=FLAT), noise=0.03)
    wandering = list(
        accumulate((chance.gauss(0, 0.7) for _ in range(140)), lambda old, new: 0.7 * old + new)
    )
    scenes.main(
        "plain",
        {"a": [(100 + each) / (1.065 if i >= 110 else 1) for i, each in enumerate(wandering)]},
        noise=0,
    )
    scenes.main("stall", {"a": levels((100, 15), (70, 1), (100, 15))})
    scenes.main("brief rise", {"a": levels((100, 15), (900, 4), (100, 15))})
    for points in range(1, 5):
        scenes.main(
            f"last {points}", suite([100] * (20 + points), a=levels((100, 20), (70, points)))
        )
    scenes.main("freak", {"a": levels((100, 12), (70, 18), (1, 1))})
    scenes.main("relanded", {"a": levels((100, 8), (70, 6), (100, 6), (70, 20))})
    scenes.main("stalls", {"a": [v / 2 if i % 10 == 3 else v for i, v in enumerate(DROP)]})
    scenes.main("short", suite([100] * 14, 10, a=levels((100, 11), (70, 3))))
    scenes.main("suite, twice", suite(levels((100, 20), (70, 2))))
    scenes.main("gap", {"a": [*DROP[:19], None, *DROP[20:]]})
    scenes.main("tiny", {"a": levels((1000, 30), (999, 10))}, noise=0)
    scenes.main("drift", {"a": DRIFT})
    scenes.main("drift in suite", suite([100] * 60, a=DRIFT))
    scenes.main("drift of suite", suite(DRIFT))
    scenes.main("old drift", suite([100] * 160, a=DRIFT + DRIFT[-1:] * 100))
    scenes.main("young", suite(FLAT, 10, a=levels((None, 10), (900, 1), (100, 29))))
    scenes.main("young, faster", suite(FLAT, 10, a=levels((None, 10), (100, 1), (860, 29))))
    scenes.main("second commit", suite([100, 100], a=[100, 40]), noise=0.15)
    scenes.main("over", suite([100] * 28, 10, a=levels((100, 20), (70, 6), (100, 2))))
    scenes.main("huge", {"a": [1.7e308] * 12, "b": levels((1.7e308, 6), (1e308, 6))}, noise=0.001)
    calm = [chance.gauss(100, 12) for _ in range(150)] + [100] * 70
    scenes.main("new hosts", {"calmed": calm, "stirred": calm[::-1]})
    scenes.main("two-speed", suite([100] * 80, a=chance.choices([100, 100, 60], k=80)))
    scenes.main("spiky", suite([100] * 80, a=[70 if i % 16 == 5 else 100 for i in range(80)]))

    hosts = [0.95, 0.7, 1.3, 1.2, 0.8, 0.75, 1.1, 1.25, 0.9, 1.0] * 4
    scenes.main(
        "shared", suite(on_hosts(FLAT, hosts), a=on_hosts(levels((100, 20), (88, 20)), hosts))
    )
    streak = [70 if i % 4 == 1 or 32 <= i < 40 else 100 for i in range(72)]
    scenes.main("streak of hosts", suite(streak, 10))
    scenes.main("slow hosts", suite([70 if i in (10, 11, 39) else 100 for i in range(40)]))
    swapped = {f"t{i}": levels((100, 20), (chance.uniform(55, 90), 20)) for i in range(30)}
    scenes.main("swap", swapped)
    scenes.main("swap", dict.fromkeys(swapped, FLAT), runner="GPU")
    scenes.main("family", suite(FLAT, 20) | {f"one[{i}]": DROP for i in range(30)})
    scenes.main("large family", suite(FLAT, 9) | {f"one[{i}]": DROP for i in range(14)})
    for runner in ("CPU", "GPU"):
        scenes.main("code", suite(DROP), runner=runner)
    scenes.main("seldom", {"a": DROP})
    scenes.main(
        "seldom", {"a": [v if i % 3 == 1 else None for i, v in enumerate(DROP)]}, runner="GPU"
    )
    return scenes.warehouse()


@pytest.mark.parametrize(
    ("project", "expected"),
    [
        ("single", {("a", 20): "persistent"}),
        ("three", {(test, 20): "persistent" for test in "abc"}),
        ("quiet", {}),
        ("dip", {("a", 15): "recovered"}),
        ("fixed soon", {("a", 15): "recovered"}),
        ("shared slip", {("a", 15): "recovered"}),
        ("others gain", {}),
        ("plain", {("a", 110): "persistent"}),
        ("stall", {}),
        ("brief rise", {}),
        ("last 1", {("a", 20): "unconfirmed"}),
        ("last 2", {("a", 20): "unconfirmed"}),
        ("last 3", {("a", 20): "unconfirmed"}),
        ("last 4", {("a", 20): "persistent"}),
        ("freak", {("a", 12): "persistent", ("a", 30): "unconfirmed"}),
        ("relanded", {("a", 8): "recovered", ("a", 20): "persistent"}),
        ("stalls", {("a", 20): "persistent"}),
        ("short", {("a", 11): "unconfirmed"}),
        ("suite, twice", {(test, 20): "suite_wide" for test in suite(None)}),
        ("gap", {("a", 19): "persistent"}),
        ("tiny", {}),
        ("drift", {}),
        ("drift in suite", {}),
        ("drift of suite", {}),
        ("young", {("a", 11): "persistent"}),
        ("young, faster", {}),
        ("second commit", {}),
        ("over", {("a", 20): "recovered"}),
        ("huge", {("b", 6): "persistent"}),
        ("new hosts", {}),
        ("two-speed", {}),
        ("spiky", {}),
        ("shared", {("a", 20): "persistent"}),
        ("slow hosts", {}),
        ("streak of hosts", {}),
        ("large family", {(f"one[{i}]", 20): "persistent" for i in range(14)}),
        ("family", {(f"one[{i}]", 20): "persistent" for i in range(30)}),
    ],
)
def test_verdicts(warehouse, project, expected):
    assert slowdowns(warehouse, project) == expected


def test_a_brief_drop_and_its_recovery_are_both_change_points(warehouse):
    changes = rows(warehouse, "change_points", "fixed soon")

    assert sorted((row["commit_order"] - 1, row["change_pct"] < 0) for row in changes) == [
        (15, True),
        (17, False),
    ]


def test_a_recovery_names_its_commit_and_closes_the_incident(warehouse):
    [drop] = rows(warehouse, "regressions", "dip", "verdict = 'recovered'")
    [incident] = rows(warehouse, "incidents", "dip")

    assert drop["recovered_sha"] == sha(23)
    assert drop["change_pct"] == pytest.approx(-30, abs=1.5)
    assert incident["status"] == "recovered"


@pytest.mark.parametrize(
    ("project", "cause"), [("stall", "outlier"), ("slow hosts", "whole suite")]
)
def test_noise_is_listed_with_its_cause(warehouse, project, cause):
    dismissed = rows(warehouse, "regressions", project, "change_pct < -20")

    assert dismissed
    assert all(row["verdict"] == "noisy" and cause in row["reason"] for row in dismissed)


@pytest.mark.parametrize(
    ("project", "tests"),
    [("drift", 1), ("drift in suite", 1), ("drift of suite", 30), ("single", 0), ("old drift", 0)],
)
def test_drift_is_reported_as_drift(warehouse, project, tests):
    drifting = rows(warehouse, "trend_summary", project, "is_drifting")

    assert len(drifting) == tests
    for row in drifting:
        assert row["drift_pct"] == pytest.approx(-22, abs=5)
        assert row["slope_pct"] == pytest.approx(-0.5, abs=0.1)


@pytest.mark.parametrize("label", ["two-speed", "spiky"])
def test_noise_is_labelled(warehouse, label):
    labels = {row["test_id"]: row["label"] for row in rows(warehouse, "test_noise", label)}

    assert labels.pop("a") == label
    assert set(labels.values()) == {"stable"}


def test_a_change_after_a_first_point_is_no_noise(warehouse):
    [change] = rows(warehouse, "change_points", "young, faster")
    [noise] = rows(warehouse, "test_noise", "young, faster", "test_id = 'a'")

    assert (change["commit_sha"], change["change_pct"]) == (sha(11), pytest.approx(760, abs=30))
    assert noise["label"] == "stable"
    assert noise["detectable_pct"] < 8


@pytest.mark.parametrize("view", ["trends", "test_noise", "regressions"])
def test_assumed_noise_is_marked(warehouse, view):
    assert {row["is_noise_assumed"] for row in rows(warehouse, view, "second commit")} == {True}
    assert {row["is_noise_assumed"] for row in rows(warehouse, view, "single")} == {False}


def test_noise_follows_a_change_of_hosts(warehouse):
    noise = {row["test_id"]: row["noise_pct"] for row in rows(warehouse, "test_noise", "new hosts")}

    assert noise == {"calmed": pytest.approx(1, abs=0.4), "stirred": pytest.approx(12, abs=4)}


def test_the_largest_doubles_stay_finite(warehouse):
    points = rows(warehouse, "trends", "huge")

    assert len(points) == 24
    for column in ("adjusted_value", "rolling_median", "level"):
        assert all(0.9e308 < row[column] < 1.8e308 for row in points)


def test_one_low_point_before_an_annotation_is_no_incident(tmp_path):
    scenes = Scenes(tmp_path)
    scenes.main("annotated", suite(FLAT, 10, a=levels((100, 2), (80, 1), (100, 37))))
    warehouse = scenes.warehouse()

    warehouse.annotate(runner="CPU", commit=sha(3), note="new hosts")

    assert slowdowns(warehouse, "annotated") == {}


def test_new_hardware_is_one_incident(warehouse):
    [incident] = rows(warehouse, "incidents", "swap")

    assert (incident["verdict"], incident["tests"]) == ("suite_wide", 30)
    assert incident["commit_sha"] == sha(20)
    assert incident["cause"] == "unknown"  # breadth alone does not show hardware
    assert "GPU did not move" in incident["reason"]


def test_a_whole_suite_dropping_on_two_runners_points_to_code(warehouse):
    [incident] = rows(warehouse, "incidents", "code")

    assert incident["runners"] == ["CPU", "GPU"]
    assert "on CPU and GPU" in incident["reason"]


def test_a_runner_that_measures_seldom_joins_the_narrower_range(warehouse):
    [incident] = rows(warehouse, "incidents", "seldom")

    assert incident["runners"] == ["CPU", "GPU"]
    assert (incident["previous_sha"], incident["commit_sha"]) == (sha(19), sha(20))


def test_settings_apply_by_project_and_test(tmp_path):
    scenes = Scenes(tmp_path)
    series = {"small": levels((100, 20), (92, 20)), "late": levels((100, 34), (70, 6))}
    for project in ("strict", "lax"):
        scenes.main(project, series)
    scenes.main("quick", {"late": levels((100, 20), (70, 2))})
    (tmp_path / "benchhouse.toml").write_text(
        '[[detection]]\nproject = "lax"\nmin_change_pct = 10\n'
        '[[detection]]\nproject = "l*"\ntests = "late"\nconfirm_runs = 10\n'
        '[[detection]]\nproject = "quick"\nconfirm_runs = 2\n'
    )

    warehouse = scenes.warehouse()

    assert slowdowns(warehouse, "strict") == dict.fromkeys(
        [("small", 20), ("late", 34)], "persistent"
    )
    assert slowdowns(warehouse, "lax") == {("late", 34): "unconfirmed"}
    assert slowdowns(warehouse, "quick") == {("late", 20): "persistent"}
