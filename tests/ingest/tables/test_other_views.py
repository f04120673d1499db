from benchhouse.ingest.registry import detect
from tests.ingest.tables.reading import document
from tests.support import query


def test_no_view_but_results_passes_for_input(sample_db):
    """A new view that fails here needs one of its columns in `layout._OTHER_VIEWS`."""
    views = query(
        sample_db,
        "select table_name, list(column_name) as names from duckdb_columns()"
        " where schema_name = 'v1' group by table_name",
    )
    recognised = []
    for view in views:
        header, numbers = ",".join(view["names"]), ",".join("1" for _ in view["names"])
        if detect(document(f"{header}\n{numbers}\n")):
            recognised.append(view["table_name"])
    assert recognised == ["results"]
