"""What repeats buy the gate, on a real pytest-benchmark suite and with no history.

    python -m benchmarks.repeats [--groups N] [--folder DIR]

Each round runs the suite three times, in a shuffled order: as the baseline, unchanged, and with
two tests slowed by 10%. The rounds are then judged one by one, and in groups of five.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchhouse import Hints, Warehouse

from .repeats_suite import WORKLOADS

SUITE = Path(__file__).with_name("repeats_suite.py")
PLUGINS = ["-p", "pytest_benchmark.plugin", "-p", SUITE.stem]
SIDES = ("base", "unchanged", "slowed")
PAIRS = 5
SECONDS_PER_TEST = 0.025


def slowed_in(group: int) -> list[str]:
    names = list(WORKLOADS)
    return [names[(2 * group + offset) % len(names)] for offset in range(2)]


def measure(folder: Path, group: int) -> None:
    """Write folder/GROUP/SIDE/ROUND.json, unless it is there from an earlier call."""
    order = random.Random(group)
    for pair in range(PAIRS):
        for side in order.sample(SIDES, len(SIDES)):
            path = folder / str(group) / side / f"{pair}.json"
            if path.exists():
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            command = [sys.executable, "-m", "pytest", *PLUGINS, SUITE.name]
            options = [f"--benchmark-max-time={SECONDS_PER_TEST}", f"--benchmark-json={path}"]
            slowed = " ".join(slowed_in(group)) if side == "slowed" else ""
            environment = {"SLOWED": slowed, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
            subprocess.run(
                [*command, *options],
                cwd=folder,
                env=os.environ | environment,
                check=True,
                capture_output=True,
            )


def tally(warehouse: Warehouse, group: Path, name: str, counts: Counter[str]) -> None:
    """Judge the files or folders called `name`, on either side."""
    hints = Hints(baseline=group / "base" / name)
    unchanged = warehouse.check(group / "unchanged" / name, hints=hints)
    counts["checks"] += 1
    counts["false"] += not unchanged.passed
    counts["needless doubt"] += unchanged.passed and unchanged.results["more_runs"].count() > 0
    results = warehouse.check(group / "slowed" / name, hints=hints).results
    for test in slowed_in(int(group.name)):
        row = results.filter(short_id=f"test_work[{test}]").row(0, named=True)
        counts["slowed"] += 1
        counts["caught"] += row["verdict"] == "regression"
        counts["doubted"] += row["more_runs"] is not None


def judge(folder: Path, groups: int, statistic: str) -> None:
    config = folder / f"{statistic}.toml"
    config.write_text(f'[[detection]]\nstatistic = "{statistic}"\n')
    warehouse = Warehouse(folder / f"{statistic}.duckdb", config=config)
    # With no warehouse at all, each check would first build an empty one.
    warehouse.ingest(folder / "0" / "base" / "0.json", hints=Hints(project="unrelated"))
    for label, names in [("1", [f"{pair}.json" for pair in range(PAIRS)]), (str(PAIRS), [""])]:
        counts: Counter[str] = Counter()
        for group in range(groups):
            for name in names:
                tally(warehouse, folder / str(group), name, counts)
        slowed, checks = counts["slowed"], counts["checks"]
        print(
            f"| {statistic} | {label} | {counts['caught']} of {slowed}"
            f" | {counts['doubted']} of {slowed} | {counts['false']} of {checks}"
            f" | {counts['needless doubt']} of {checks} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", type=int, default=8, help="of five rounds each")
    parser.add_argument("--folder", type=Path, help="keep the runs here, and reuse those it has")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = (arguments.folder or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(SUITE, folder)
        for group in range(arguments.groups):
            measure(folder, group)
        print("| Statistic | Pairs | Caught | Cannot tell | False failures | Needless doubts |")
        print("|---|--:|--:|--:|--:|--:|")
        for statistic in ("mean", "min"):
            judge(folder, arguments.groups, statistic)


if __name__ == "__main__":
    main()
