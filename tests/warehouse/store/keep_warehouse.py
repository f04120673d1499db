"""Keeps a warehouse of today's format for later releases to open. Run it with each migration.

python -m tests.warehouse.store.keep_warehouse
"""

import gzip
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from benchhouse import Warehouse
from benchhouse.store.migrate import latest_version
from tests.support import ROOT


def main():
    kept = ROOT / f"tests/fixtures/warehouses/format-{latest_version()}.duckdb.gz"
    with TemporaryDirectory() as folder, chdir(ROOT):  # so that the sources are relative paths
        warehouse = Warehouse(Path(folder, "kept.duckdb"))
        warehouse.ingest("data")
        with duckdb.connect(warehouse.db) as connection:
            connection.execute("create table notes as select 'A table of the user' as note")
        warehouse.mute("test_simple", note="Triage is kept too")
        kept.write_bytes(gzip.compress(warehouse.db.read_bytes(), mtime=0))
    print(f"Wrote {kept.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
