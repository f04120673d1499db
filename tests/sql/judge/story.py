"""Histories in which each test slows down for a reason of its own, all in one warehouse."""

import csv
import json
import math
import random
import shutil
import subprocess
from dataclasses import dataclass
from datetime import timedelta

from duckdb import DuckDBPyConnection

from benchhouse import Hints, Warehouse
from benchhouse.engine.frames import fetch
from tests.sql.scenes import levels, suite
from tests.support import FIRST_RUN_AT, sha, write_history

APP, LIB = "acme/app", "acme/lib"
COMMITS = 100
SETTINGS = f"""
[[causes]]
project = "{APP}"
installs_from_main = ["{LIB}"]
docs = ["recipes/"]

[[causes]]
project = "orphan"
installs_from_main = "acme/unheard-of"
"""
# Commit number: the test that drops there, and the files that the commit changes.
DROPS = {
    12: ("code", ["app/core.py", "docs/core.md"]),
    15: ("docs", ["docs/tutorial.py", "tests/test_core.py", ".github/workflows/lint.yml"]),
    18: ("own", ["benchmarks/test_own.py"]),
    21: ("neighbour", ["app/core.py", "benchmarks/test_code.py", "benchmarks/test_unborn.py"]),
    24: ("lock", ["uv.lock"]),
    27: ("adapted", ["uv.lock", "app/compat.py"]),
    30: ("workflow", [".github/workflows/benchmarks.yml"]),
    33: ("configured", ["recipes/train.py"]),
    36: ("mixed", ["app/core.py", ".github/workflows/push.yml"]),
    39: ("gained", ["README.md"]),
    42: ("upstream", ["app/core.py"]),
    45: ("helper", ["benchmarks/conftest.py"]),
    48: ("release", ["pyproject.toml", "app/core.py"]),
    52: ("parser", ["app/parser.py"]),
    62: ("fixed", ["app/core.py"]),
}
OTHER_CHANGES = {51: ["app/cli.py"], 53: ["app/log.py"], 70: ["app/core.py"], 80: ["app/cache.py"]}
UNMEASURED = {51, 52, 53, 54}
LIB_CHANGES = {39: ["lib/io.py"], 42: ["lib/tensor.py"]}


@dataclass
class Story:
    warehouse: Warehouse
    shas: list[str]  # of APP's commits
    connection: DuckDBPyConnection | None = None  # spares opening the file for each question

    def rows(self, sql, *params):
        if self.connection:
            return fetch(self.connection, sql, params).to_dicts()
        return self.warehouse.query(sql, list(params)).to_dicts()

    def incident(self, name):
        """The one incident of the project with that name, or else of APP's test."""
        [row] = self.rows("from incidents where project = $1 or $2 in test_ids", name, app_id(name))
        return row

    def view(self, view, name):
        sql = f"from {view} where incident_id = ?"
        return self.rows(sql, self.incident(name)["incident_id"])

    def copy(self, folder):
        return Story(Warehouse(shutil.copy(self.warehouse.db, folder)), self.shas)


def app_id(name):
    return f"benchmarks/test_{name}.py::test_{name}"


def tell_story(folder):
    (folder / "benchhouse.toml").write_text(SETTINGS)
    warehouse = Warehouse(config=folder / "benchhouse.toml")
    changes = {number: paths for number, (_, paths) in DROPS.items()} | OTHER_CHANGES
    app_shas = clone(folder / "app", changes)
    lib_shas = clone(folder / "lib", LIB_CHANGES)
    app = {app_id(name): levels((100, at), (60, COMMITS - at)) for at, (name, _) in DROPS.items()}
    app[app_id("fixed")] = levels((100, 62), (60, 8), (100, 30))
    app[app_id("cache")] = levels((100, 80), (200, 20))
    app[app_id("lucky")] = levels((100, 85), (150, 15))
    app[app_id("lost")] = [100] * 90
    app |= suite([100] * COMMITS, size=20)
    app_runs = daily_runs(APP, app, app_shas, skip=UNMEASURED)
    branch = daily_runs(APP, {"test_0": [50] * 6}, app_shas[COMMITS:], first_day=COMMITS)
    lib_runs = daily_runs(LIB, {"test_tensor": levels((100, 42), (50, 58))}, lib_shas)
    for name, runs in [("app", app_runs + branch), ("lib", lib_runs)]:
        warehouse.ingest(write_runs(folder / f"{name}.csv", runs), hints=Hints(git=folder / name))
    warehouse.ingest(write_runs(folder / "machines.csv", _machines()), *_histories(folder))
    return Story(warehouse, app_shas)


def clone(path, changes):
    """A commit a day on main, which changes the README unless told otherwise, and a branch."""
    script = ""
    for number in range(COMMITS + 6):
        message = f"Change {number} (#{1000 + number})"
        time = int((FIRST_RUN_AT + timedelta(days=number)).timestamp())
        script += f"commit refs/heads/{'main' if number < COMMITS else 'release/1'}\n"
        script += f"mark :{number + 1}\ncommitter t <t@example.org> {time} +0000\n"
        script += f"data {len(message)}\n{message}\n" + f"from :{number}\n" * (number == COMMITS)
        for file in changes.get(number, ["README.md"]):
            script += f"M 644 inline {file}\ndata <<END\n{path.name} {number}\nEND\n"
    marks = path.with_suffix(".marks")
    subprocess.run(["git", "init", "-q", "--bare", "-b", "main", path], check=True)
    command = ["git", "-C", path, "fast-import", "--quiet", f"--export-marks={marks}"]
    subprocess.run(command, input=script.encode(), check=True)
    shas = dict(line.split() for line in marks.read_text().splitlines())
    return [shas[f":{number + 1}"] for number in range(len(shas))]


def daily_runs(project, series, shas, *, skip=(), first_day=0, metadata=None):
    """Rows of a run a day, an hour after each commit."""
    generator = random.Random(project)
    return [
        [
            project,
            shas[day],
            (FIRST_RUN_AT + timedelta(days=first_day + day, hours=1)).isoformat(),
            json.dumps(metadata(day)) if metadata else "",
            test_id,
            value * math.exp(generator.gauss(0, 0.005)),
        ]
        for test_id, values in series.items()
        for day, value in enumerate(values)
        if day not in skip
    ]


def _machines():
    """Projects without a clone, whose one test drops on day 15."""
    drop = {"parse": levels((100, 15), (60, 15))}
    shas = [sha(day) for day in range(30)]
    facts = {
        "new-cpu": lambda day: {"cpu": "Xeon" if day < 15 else "EPYC", "load": str(day / 7)},
        "pool": lambda day: {
            "cpu": ["Xeon", "EPYC"][day % 2],
            "degrees": f"4{day}.5",
            "pool": f"1.0.{day}",
        },
        "upgrade": lambda day: {"cpu": "Xeon", "numpy": "1.26.4" if day < 15 else "2.0.0"},
        "nightly": lambda day: {"torch": f"2.4.0.dev{day}"},
    }
    runs = [row for name in facts for row in daily_runs(name, drop, shas, metadata=facts[name])]
    runs += daily_runs("rerun", drop, shas[:11] + [shas[11]] * 7 + shas[18:])
    back_and_forth = {"parse": levels((100, 15), (60, 14), (100, 1))}
    return runs + daily_runs("control", back_and_forth, [*shas[:29], shas[14]])


def _histories(folder):
    steady, drop = [100] * 40, levels((100, 20), (60, 20))
    histories = [
        ("partial", "CPU", {"deep": levels((100, 20), (30, 8), (100, 12)), "mild": drop}),
        ("still", "GPU", {"shared": drop}),
        ("still", "CPU", {"shared": steady}),
        ("rose", "GPU", {"shared": drop}),
        ("rose", "CPU", {"shared": levels((100, 20), (130, 20))}),
        ("swap", "CPU", suite(levels((100, 20), (200, 20)), 24, slower=drop)),
        ("ranks", "CPU", {"old": levels((100, 15), (90, 25)), "new": levels((100, 38), (45, 2))}),
        ("retired", "py36", {"test": levels((100, 10), (20, 10))}),
        ("retired", "py311", {"test": levels((100, 30), (85, 10))}),
        (
            "weekly",
            "CPU",
            {"daily": steady, "rare": [5 if day % 7 == 0 else None for day in range(40)]},
        ),
        ("eased", "CPU", {"test": levels((100, 10), (30, 15), (50, 15))}),
        ("blip", "CPU", {"test": levels((100, 20), (50, 2), (100, 18))}),
        ("twice", "CPU", suite(levels((100, 15), (60, 5), (30, 20)), 12)),
        ("orphan", "CPU", {"test": drop}),
        ("short", "CPU", {"test": [100, 100, 30]}),
    ]
    return [
        write_history(
            folder / f"{project}-{runner}.csv", series, project=project, runner=runner, noise=0.005
        )
        for project, runner, series in histories
    ]


def write_runs(path, rows):
    with path.open("w", newline="") as file:
        header = ["project", "commit_sha", "run_at", "metadata", "test_id", "ops"]
        csv.writer(file).writerows([header, *rows])
    return path
