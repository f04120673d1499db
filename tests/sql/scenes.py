"""Small histories, each a project of its own, so that many share one warehouse and one build."""

import csv
import math
import random
from datetime import timedelta

from benchhouse import Warehouse
from benchhouse.store.connecting import reading
from tests.audits import broken_rules
from tests.support import FIRST_RUN_AT, sha, write_history

PR_COLUMNS = "project runner pr commit_sha base_sha run_at test_id ops baseline_ops same_host"


def levels(*stretches):
    """levels((100, 3), (50, 2)) is [100, 100, 100, 50, 50]."""
    return [level for level, length in stretches for _ in range(length)]


def suite(values, size=30, **others):
    """`size` tests that all have those values, and any others as given."""
    return {f"test_{number}": values for number in range(size)} | others


class Scenes:
    def __init__(self, folder):
        self.folder = folder
        self.files = []

    def main(self, project, series, **options):
        self.files.append(write_history(self._new_path(), series, project=project, **options))

    def pull(self, project, pr, base, pairs, *, noise=0.01, same_host=None, is_stored=True):
        """A run of a pull request on commit number `base`, as {test: (ops, baseline ops)}."""
        generator = random.Random(f"{project} {pr}")
        run_at = FIRST_RUN_AT + timedelta(days=base, hours=1, seconds=pr)
        run = [project, "CPU", pr, sha(-pr), sha(base), run_at.isoformat()]
        path = self._new_path()
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(PR_COLUMNS.split())
            for test_id, pair in pairs.items():
                noisy = [ops and ops * math.exp(generator.gauss(0, noise)) for ops in pair]
                writer.writerow([*run, test_id, *noisy, same_host])
        if is_stored:
            self.files.append(path)
        return path

    def warehouse(self, name="scenes", **options):
        warehouse = Warehouse(self.folder / f"{name}.duckdb", **options)
        warehouse.ingest(*self.files, strict=True)
        assert audit(warehouse) == {}
        return warehouse

    def _new_path(self):
        return self.folder / f"{len(list(self.folder.glob('*.csv')))}.csv"


def audit(warehouse):
    """The rows that break each rule in sql/audits."""
    with reading(warehouse.db) as connection:
        return broken_rules(connection)


def slowdowns(warehouse, project):
    """{(test, commit number): verdict} for all that is not noise."""
    rows = warehouse.query(
        "select test_id, commit_order - 1, verdict from regressions"
        f" where project = '{project}' and verdict != 'noisy'"
    ).rows()
    return {(test_id, commit): verdict for test_id, commit, verdict in rows}


def rows(warehouse, view, project, where="true"):
    sql = f"from {view} where project = '{project}' and {where} order by all"
    return warehouse.query(sql).to_dicts()
