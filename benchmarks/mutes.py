"""What 300 glob mutes add to the cost of one more run of 5,000 tests, as a ratio within one run."""

import shutil
import tempfile
from pathlib import Path

import duckdb
import polars as pl

from benchmarks import inputs
from benchmarks.speed import Cost, benchhouse, show

TESTS, COMMITS, MUTES = 5000, 40, 300


def add_run(db: Path, run: Path, mutes: int) -> Cost:
    """Mutes go straight into a copy's store, as 300 commands would take minutes."""
    copy = shutil.copyfile(db, db.with_name("copy.duckdb"))
    with duckdb.connect(copy) as connection:
        connection.execute(
            "insert into store.mutes (pattern, decided_at)"
            " select '*test_*' || n || '[?]', timestamp '2024-01-01' from range(?) as numbers (n)",
            [mutes],
        )
    return benchhouse("ingest", "--db", copy, run)


def main() -> None:
    rows = inputs.history(0, TESTS, COMMITS + 1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        db = folder / "history.duckdb"
        history = inputs.save(rows.filter(pl.col("run") < COMMITS), folder / "history.csv")
        benchhouse("ingest", "--db", db, history)
        run = inputs.save(rows.filter(run=COMMITS), folder / "run.csv")
        turns = [(add_run(db, run, MUTES), add_run(db, run, 0)) for _ in range(3)]
    muted, plain = (min(costs) for costs in zip(*turns, strict=True))
    show(f"add a run with {MUTES} glob mutes", muted, "with none", plain)


if __name__ == "__main__":
    main()
