import gzip
import io
from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import polars as pl
import pytest

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.registry import detect
from tests.ingest.reading import pick, read_text
from tests.ingest.tables.reading import document, read, small_pieces


def parquet(**columns):
    file = io.BytesIO()
    pl.DataFrame(columns).write_parquet(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "run_at",
    [
        pl.Series([datetime(2024, 3, 4, tzinfo=UTC)]).dt.replace_time_zone(None),
        pl.Series([datetime(2024, 3, 4, tzinfo=UTC)]).dt.convert_time_zone("Asia/Tokyo"),
        pl.Series([datetime(2024, 3, 4, tzinfo=UTC)]).dt.cast_time_unit("ns"),
        [date(2024, 3, 4)],
        [1709510400],
        ["2024-03-04"],
    ],
)
def test_types_of_time(run_at):
    found = read(parquet(run_at=run_at, test_id=["a"], ops=[1]), "parquet")
    assert found.column("run_at") == [datetime(2024, 3, 4, tzinfo=UTC)]


@pytest.mark.parametrize("ops", [pl.Series([0.1], dtype=pl.Float32), [Decimal("0.1")], ["0.1"]])
def test_types_of_number(ops):
    assert read(parquet(test_id=["a"], ops=ops), "parquet").column("value") == [0.1]


def test_text_is_not_unescaped_and_lists_are_parameters():
    content = parquet(
        test_id=pl.Series(["'=a", "b"], dtype=pl.Categorical),
        commit_sha=[1234567, 1234567],
        ops=[1, 2],
        param_values=[['x"y', "1"], None],
    )
    assert read(content, "parquet").select("test_id", "commit_sha", "param_values") == [
        ("'=a", "1234567", '["x\\"y", "1"]'),
        ("b", "1234567", None),
    ]


def test_accented_names_are_not_taken_for_another_encoding():
    found = read_text(parquet(pr=[1], test_id=["café"], ops=[1]))
    assert (pick(found.rows, "test_id"), found.notes) == (["café"], [])


def test_a_reject_has_its_rows_number_across_pieces(monkeypatch):
    small_pieces(monkeypatch)
    content = parquet(test_id=list("abcde"), ops=[1.0, 2, 3, float("nan"), 5])
    found = read(gzip.compress(content), "parquet")
    assert found.select("line", "test_id") == [(1, "a"), (2, "b"), (3, "c"), (5, "e")]
    assert [(reject.line, '"d"' in reject.text) for reject in found.rejects] == [(4, True)]


def test_hive_folders_name_the_project_and_runner(tmp_path):
    duckdb.sql(
        "copy (select 'acme/widgets' as project, 'GPU [a=1] 100%' as runner, 't' as test_id, 1 ops)"
        " to 'results' (format parquet, partition_by (project, runner))"
    )
    [file] = tmp_path.rglob("*.parquet")
    assert read(file, "parquet").select("project", "runner") == [("acme/widgets", "GPU [a=1] 100%")]


def test_another_views_export_is_not_taken_for_results():
    trends = parquet(test_id=["a"], value=[1.0], unit=["s"], noise_pct=[2.0])
    assert detect(document(trends)) is None
    with pytest.raises(InputError, match="another view"):
        read(trends, "parquet")


def test_a_truncated_file_says_so():
    content = parquet(test_id=["a"], ops=[1])[:-20]
    assert detect(document(content)).name == "parquet"
    with pytest.raises(InputError, match="cut short"):
        read(content, "parquet")


def test_a_nested_column_is_refused_by_name():
    with pytest.raises(InputError, match="column ops holds List"):
        read(parquet(test_id=["a"], ops=[[1, 2]]), "parquet")


@pytest.mark.parametrize("input_format", ["parquet", "csv", "jsonl"])
def test_context_and_statistics_are_read_from_each_kind_of_table(input_format, tmp_path):
    nested = "to_json({})" if input_format == "csv" else "{}"
    rows = f"""
        select 'abc' as commit_sha, branch, is_dirty, 't' as test_id, 2.5 as ops,
            0.4 as median_s, 0.3 as min_s,
            {nested.format("map {'cpu': 'M, 1'}")} as metadata,
            {nested.format("map {'size': '8'}")} as named_params
        from (values ('main', false), ('main', true), ('release/1', false)) as _ (branch, is_dirty)
    """
    path = tmp_path / f"results.{input_format}"
    duckdb.connect().execute(f"copy ({rows}) to '{path}'")
    found = read(path, input_format)
    assert [(run.branch, run.is_dirty, run.metadata) for run in found.runs.values()] == [
        ("main", False, {"cpu": "M, 1"}),
        ("main", True, {"cpu": "M, 1"}),
        ("release/1", False, {"cpu": "M, 1"}),
    ]
    assert set(found.select("median_s", "min_s", "named_params")) == {(0.4, 0.3, '{"size": "8"}')}


def test_damage_that_makes_polars_panic_prints_nothing(tmp_path, capfd):
    path, panics = tmp_path / "results.parquet", 0
    rows = pl.DataFrame({"pr": 1, "test_id": [f"t{at}" for at in range(40)], "ops": 1.5})
    rows.write_parquet(path, compression="uncompressed")
    whole = path.read_bytes()
    for position in range(4, 60):
        path.write_bytes(whole[:position] + b"\0" + whole[position + 1 :])
        try:
            read(path, "parquet")
        except InputError as error:
            panics += isinstance(error.__cause__, pl.exceptions.PanicException)
    assert panics
    assert capfd.readouterr().err == ""
