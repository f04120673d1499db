"""Saved pages have short names, short shas and no dates. A history of main has them in full."""

from pathlib import Path

from benchhouse import Warehouse

TEST_ID = "benchmarks/test_envs.py::test_simple"
POINTS = """
select test_id, commit_sha from trends
where runner = 'CPU' and ends_with(test_id, 'test_simple') order by position
"""


def test_pages_and_a_history_make_one_series(sample_copy):
    warehouse = Warehouse(sample_copy)
    shas = [sha.ljust(40, "0") for sha in warehouse.query(POINTS)["commit_sha"]] + ["f" * 40]
    lines = [
        f"pytorch/rl,CPU,{sha},2024-0{month}-01,{TEST_ID},ops,10"
        for month, sha in enumerate(shas, start=1)
    ]
    header = "project,runner,commit_sha,committed_at,test_id,metric,ops"
    Path("main.csv").write_text("\n".join([header, *lines]))

    warehouse.ingest("main.csv", strict=True)

    assert len(shas) > 2
    assert warehouse.query(POINTS).rows() == [(TEST_ID, sha) for sha in shas]
