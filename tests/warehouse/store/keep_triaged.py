"""Keeps a warehouse that a release wrote and its users triaged, for later releases to open.

python -m tests.warehouse.store.keep_triaged PATH/TO/THAT/RELEASES/benchhouse FORMAT
"""

import gzip
import json
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.ingest.reading import write
from tests.support import ROOT, sha, write_history
from tests.warehouse.load.runs import measured, near, pytest_report, write_rows

SECRETS = {"api_token": "made-up-token", "db_url": "postgres://app:made-up-password@db/shop"}


def kept(version):
    return ROOT / f"tests/fixtures/warehouses/triaged-{version}.duckdb.gz"


def write_reports():
    """Ten reports of main, whose last four were really of a branch, and slower."""
    for number in range(10):
        mean, branch = (0.01, "main") if number < 6 else (0.02, "spike")
        report = pytest_report("tool", number, near(mean, number), median=0.009, branch=branch)
        write(f"reports/{number}.json", report)
    return "reports"


def write_secrets():
    report = pytest_report("leaky", 0, 0.01)
    report["benchmarks"][0]["extra_info"] = SECRETS | {"dataset": "small"}
    return write("leaky.json", json.dumps(report))


def commands():
    """The later drop is seen first, so that the ids are not those that a fresh warehouse gives."""
    write_history("late.csv", {"late": [100] * 24 + [60] * 6, "old_name": [9] * 15})
    write_history(
        "early.csv", {"early": [100] * 12 + [50] * 18, "new_name": [None] * 15 + [9] * 15}
    )
    write_rows("future.csv", [measured("clock", 0), measured("clock", 1, run_at="2999-01-01")])
    return [
        ["ingest", "late.csv"],
        ["ingest", "early.csv", "future.csv", write_reports(), write_secrets()],
        ["ack", "1", "--note", "Intended"],
        ["mute", "new_*", "--note", "Too noisy"],
        ["alias", "old_name", "new_name"],
        ["annotate", "--project", "acme/lib", "--runner", "CPU", "--commit", sha(3)],
        ["forget", "--project", "acme/lib", "--commit", sha(1), "--yes"],
    ]


def main(program, version):
    with TemporaryDirectory() as folder, chdir(folder):
        for arguments in commands():
            subprocess.run([program, *arguments], check=True)
        kept(version).write_bytes(gzip.compress(Path("benchhouse.duckdb").read_bytes(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), sys.argv[2])
