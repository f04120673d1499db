"""The order of the SQL files."""

import pytest

from benchhouse.build import order


@pytest.fixture
def steps(tmp_path, monkeypatch):
    monkeypatch.setattr(order, "SQL_ROOT", tmp_path)
    (tmp_path / "phase").mkdir()
    return tmp_path / "phase"


def test_a_file_runs_after_those_that_it_reads(steps):
    (steps / "a.sql").write_text("select * from analysis.some_macro('c')")
    (steps / "b.sql").write_text("with a as (select * from store.runs) select * from a")
    (steps / "c.sql").write_text("select * from b")

    assert order.ordered_steps("phase") == [("b", ["store.runs"]), ("c", ["b"]), ("a", ["c"])]
