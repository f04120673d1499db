"""Each mechanism has a history that is judged rightly with it, and wrongly without."""

import csv
import math
import random

import pytest

from benchmarks.mechanisms import MECHANISMS, without
from tests.sql.scenes import Scenes, levels, rows, slowdowns, suite

FLAT = [100] * 60


def times(*factors):
    return [math.prod(each) for each in zip(*factors, strict=True)]


def step(size, at=40, length=60):
    return levels((1, at), (size, length - at))


def found(project, expected):
    return lambda warehouse: slowdowns(warehouse, project) == expected


def judged(project, pr, verdict):
    where = f"pr = {pr} and test_id = 'a'"
    return lambda warehouse: rows(warehouse, "pr_verdicts", project, where)[0]["verdict"] == verdict


def drifts(project):
    return lambda warehouse: (
        not slowdowns(warehouse, project)
        and bool(rows(warehouse, "trend_summary", project, "is_drifting"))
    )


IS_RIGHT = {
    "host": found("host", {("a", 6): "unconfirmed"}),
    "peers": found("peers", {("a", 40): "persistent"}),
    "own share": found("own share", {}),
    "clipping": found("clipping", {("a", 40): "persistent"}),
    "streaks": found("streaks", {}),
    "wander": found("wander", {}),
    "shared commits": found(
        "shared commits", dict.fromkeys([(t, 40) for t in "abcdef"], "persistent")
    ),
    "record dips": judged("gate", 1, "noisy"),
    "first stalls": judged("stalling suite", 1, "noisy"),
    "unexcused drops": judged("peers", 1, "unconfirmed"),
    "unseen stalls": judged("short", 1, "noisy"),
    "family votes": found("family", {(f"a[{i}]", 14): "unconfirmed" for i in range(30)}),
    "CPU pools": found("pool", {("a", 40): "persistent"}),
    "upheavals": found("upheaval", {(test, 12): "suite_wide" for test in suite(None, 10)}),
    "first points": found("first", {("a", 1): "persistent"}),
    "slides": drifts("slide"),
    "drifts": drifts("drift"),
}


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    scenes = Scenes(tmp_path_factory.mktemp("mechanisms"))
    chance = random.Random(1)

    def scatter(sd, length=60):
        return [math.exp(chance.gauss(0, sd)) for _ in range(length)]

    hosts = [100, 130, 75, 110, 80, 125, 100, 135]
    scenes.main("host", suite(hosts, 10, a=times(hosts, step(0.8, 6, 8))))

    cache = times(FLAT, scatter(0.1))
    scenes.main("peers", {"a": times(cache, step(0.92)), "b": cache, "c": cache})
    scenes.pull("peers", 1, 59, {"a": (46, 92), "b": (50, 100), "c": (50, 100)})

    cache = [100 + 25 * math.sin(2.4 * i) for i in range(60)]
    scenes.main("own share", {"a": times(cache, step(1.15)), "b": cache})

    stalls = [1 / 3 if i in (12, 22, 33) else 1 for i in range(60)]
    scenes.main("clipping", {"a": times(FLAT, step(0.9), stalls)})

    two_speed = [70 if i in (12, 19, 25, 31) or 36 <= i < 40 else 100 for i in range(40)]
    scenes.main("streaks", {"a": two_speed})

    swells = {f"t{n}": [100 + 2 * math.sin(n + i / 5) for i in range(60)] for n in range(7)}
    scenes.main("wander", swells | {"a": times(FLAT, step(0.965))}, noise=0.006)

    early = levels((100, 39), (87, 1), (80, 20))
    scenes.main(
        "shared commits", dict.fromkeys("bcdef", times(FLAT, step(0.8))) | {"a": early}, noise=0.02
    )

    scenes.main("gate", suite(FLAT, 10, a=[80 if i % 25 == 5 else 100 for i in range(60)]))
    scenes.pull("gate", 1, 59, suite((100, 100), 10, a=(80, 100)))

    stalling = {f"t{n}": [80 if i % 25 == n else 100 for i in range(60)] for n in range(10)}
    scenes.main("stalling suite", stalling | {"a": FLAT}, noise=0.003)
    scenes.pull(
        "stalling suite", 1, 59, dict.fromkeys(stalling, (100, 100)) | {"a": (94.5, 100)}, noise=0
    )

    scenes.main("short", suite([100] * 4, 10, a=[100] * 4), noise=0.003)
    scenes.pull("short", 1, 3, suite((100, 100), 10, a=(91, 100)), noise=0)

    scenes.main(
        "family", suite([100] * 16, 24) | {f"a[{i}]": levels((100, 14), (80, 2)) for i in range(30)}
    )

    models = chance.choices(["Zen", "Lake"], k=60)
    scenes.main(
        "pool", {"a": times(FLAT, step(0.92), [1 if cpu == "Zen" else 0.7 for cpu in models])}
    )
    with scenes.files[-1].open() as file:
        header, *points = csv.reader(file)
    with scenes.files[-1].open("w", newline="") as file:
        metadata = [f'{{"cpu": "{cpu}"}}' for cpu in models]
        csv.writer(file).writerows(
            [*row, cell]
            for row, cell in zip([header, *points], ["metadata", *metadata], strict=True)
        )

    scenes.main("upheaval", suite(levels((100, 12), (70, 2)), 10))
    scenes.main("first", {"a": levels((900, 1), (100, 20))})
    scenes.main("slide", {"a": [100 * 0.9995**commit for commit in range(220)]})
    scenes.main("drift", {"a": [100 * 0.995**commit for commit in range(60)]})
    return scenes.warehouse()


@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_a_verdict_depends_on_it(warehouse, mechanism, tmp_path):
    is_right = IS_RIGHT[mechanism]

    assert is_right(warehouse)
    assert not is_right(without(mechanism, warehouse, tmp_path / "without.duckdb"))
