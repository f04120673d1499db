"""The Spark job gives one warehouse's verdicts. It needs Java: run it with `make test-spark`."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from benchhouse import Warehouse
from tests.support import DATA, write_history

pytestmark = pytest.mark.spark

# Two executors, each a JVM of its own with its own Python workers, on the loopback address only.
CLUSTER = shlex.join([
    "--master", "local-cluster[2,1,1024]",
    "--conf", "spark.driver.bindAddress=127.0.0.1",
    "--conf", "spark.driver.host=127.0.0.1",
    "--conf", "spark.ui.enabled=false",
    "--conf", "spark.sql.shuffle.partitions=4",
    "pyspark-shell",
])  # fmt: skip
# Ids and ranks are counted within one warehouse, and the sources are other files.
OF_ONE_WAREHOUSE = ["incident_id", "rank", "source", "project_group"]
VIEWS = [
    "results", "trends", "change_points", "test_noise", "regressions", "incidents", "pr_verdicts",
]  # fmt: skip


def run_job(*arguments):
    environment = os.environ | {
        "PYSPARK_SUBMIT_ARGS": CLUSTER,
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "localhost",
    }
    command = [sys.executable, "-m", "benchhouse.spark", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=900)


def comparable(frame):
    frame = frame.drop(OF_ONE_WAREHOUSE, strict=False)
    return frame.sort(
        [name for name, kind in frame.schema.items() if not (kind.is_float() or kind.is_nested())]
    )


def test_the_workers_verdicts_are_one_warehouses():
    Path("rules.toml").write_text("[[detection]]\nproject = 'acme/0'\nmin_change_pct = 60")
    whole = Warehouse(config="rules.toml")
    steady = {f"test_{index}": [100] * 40 for index in range(10)}
    histories = [
        write_history(
            f"{index}.csv",
            steady | {"test_slower": [100] * (15 + index) + [70] * (25 - index)},
            project=f"acme/{index}",
            runner="007",
            seed=index,
        )
        for index in range(6)
    ]
    whole.ingest(DATA, *histories)
    whole.export_all("lake", partition=True)

    job = run_job("lake/results", "out", "--groups", "3", "--config", "rules.toml")

    assert job.returncode == 0, job.stderr
    assert len(list(Path("out/results").iterdir())) > 1
    for view in VIEWS:
        found = comparable(pl.read_parquet(f"out/{view}"))
        assert found.height
        assert_frame_equal(found, comparable(whole.query(f"from {view}")), rel_tol=1e-9)
    slower = pl.read_parquet("out/regressions").filter(verdict="persistent", test_id="test_slower")
    assert sorted(slower["project"]) == [f"acme/{index}" for index in range(1, 6)]

    again = run_job("lake/results", "out")
    assert (again.returncode, "already exists" in again.stderr) == (2, True)
