"""Writing runs, with whatever context a test is about, as a long CSV."""

import csv
import random
from datetime import timedelta
from pathlib import Path

from tests.support import FIRST_RUN_AT, sha


def day(number, hours=0):
    return (FIRST_RUN_AT + timedelta(days=number, hours=hours)).isoformat()


def near(level, *seed):
    return level * random.Random(repr(seed)).gauss(1, 0.005)


def measured(project, number, level=100, **fields):
    """The row of one test at commit `number`, measured on that day."""
    row = {"project": project, "commit_sha": sha(number), "run_at": day(number), "test_id": "t"}
    row |= fields
    return {"ops": near(level, *row.values())} | row


def write_rows(path, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list({name: None for row in rows for name in row}))
        writer.writeheader()
        writer.writerows(rows)
    return Path(path)


def pytest_report(project, number, mean, *, run_day=None, cpu="Xeon", median=None, **commit):
    """What pytest-benchmark saves for one parametrized test."""
    stats = {"mean": mean, "median": median or mean, "min": mean / 2, "max": 2 * mean, "rounds": 9}
    return {
        "machine_info": {"node": "box", "cpu": {"brand_raw": cpu}, "python_version": "3.12.1"},
        "commit_info": {"id": sha(number), "time": day(number), "project": project} | commit,
        "datetime": day(number if run_day is None else run_day, hours=1),
        "benchmarks": [
            {"fullname": "t.py::test_a[8]", "param": "8", "params": {"size": 8}, "stats": stats}
        ],
    }
