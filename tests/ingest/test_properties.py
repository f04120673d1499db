"""Seeded properties: what is written can be read back, and damage never causes a traceback."""

import csv
import io
import json
from contextlib import suppress
from datetime import UTC, datetime

import polars as pl
import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st

from benchhouse.ingest.batch import RESULT_SCHEMA
from benchhouse.ingest.errors import InputError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.recognition import batches_of, read_as
from benchhouse.ingest.registry import FORMAT_NAMES, detect, format_named
from benchhouse.ingest.screening import screen
from benchhouse.ingest.source.document import Document
from benchhouse.ingest.values.numbers import parse_number
from benchhouse.ingest.values.spreadsheet import escape
from benchhouse.ingest.values.times import parse_time
from benchhouse.ingest.values.units import normalise
from tests.ingest.tables.reading import read, small_pieces
from tests.support import ROOT

FIXTURES = ROOT / "tests" / "fixtures"


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.explicit, Phase.generate],  # shrinking a table takes minutes
        suppress_health_check=list(HealthCheck),
    )


names = st.text("ab1é,;\"'=-+@#\t\r\n []\\", min_size=1, max_size=6)
figures = st.floats(allow_nan=False, allow_infinity=False).filter(bool)  # 0 s is a failed run
times = st.datetimes(datetime(1990, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001
runs = st.fixed_dictionaries(
    {
        "project": names,
        "runner": names,
        "pr": st.none() | st.integers(1, 10**6),
        "commit_sha": st.sampled_from(["1234567", "12e4567", "0000001", "abcdef0"]),
        "run_at": st.none() | times,
        "commit_title": st.none() | names,
        "same_host": st.none() | st.booleans(),
        "source": names,
    }
)
results = st.fixed_dictionaries(
    {
        "metric": names,
        "unit": st.sampled_from(["s", "ops/s", "B", "points"]),
        "original_unit": names,
        "higher_is_better": st.booleans(),
        "value": figures,
        "baseline_value": st.none() | figures,
        "samples": st.none() | st.integers(1, 10**12),
        "param_values": st.none() | st.lists(names, max_size=2),
        "source_line": st.none() | st.integers(1, 10**6),
    }
)


@st.composite
def exports(draw):
    """Rows of the `results` view, in any order."""
    rows = [
        {"run_id": str(number), **run, "test_id": test_id, **result}
        for number, run in enumerate(draw(st.lists(runs, min_size=1, max_size=3)))
        for test_id, result in draw(st.dictionaries(names, results, min_size=1, max_size=3)).items()
    ]
    return draw(st.permutations(rows))


def as_cell(value):
    if isinstance(value, list):
        return json.dumps(value)
    return escape(value) if isinstance(value, str) else value


def as_csv(rows):
    file = io.StringIO()
    writer = csv.DictWriter(file, rows[0])
    writer.writeheader()
    writer.writerows({name: as_cell(value) for name, value in row.items()} for row in rows)
    return file.getvalue().encode()


def as_parquet(rows):
    file = io.BytesIO()
    pl.DataFrame(rows, infer_schema_length=None).write_parquet(file)
    return file.getvalue()


def as_jsonl(rows):
    return "".join(json.dumps(row, default=str) + "\n" for row in rows).encode()


WRITERS = {"csv": as_csv, "parquet": as_parquet, "jsonl": as_jsonl}


@pytest.mark.parametrize("input_format", WRITERS)
@seeded(25)
@given(rows=exports())
def test_rows_come_back_as_written(input_format, rows):
    found = read(WRITERS[input_format](rows), input_format)
    assert found.rejects == []
    for row, got in zip(rows, found.rows, strict=True):
        got |= {"source_line": got["line"], "run_id": row["run_id"]}
        got["param_values"] = got["param_values"] and json.loads(got["param_values"])
        assert {name: got[name] for name in row} == row
    assert len(found.runs) == len({row["run_id"] for row in rows})


csv_lines = st.lists(
    st.sampled_from(["a", "b", "1", "2", ",", ",", ",", '"', '""', "#", "\r"]), max_size=6
).map("".join) | st.sampled_from(["a,b,1", '"a,b",,2', '"a\nb",c,3'])


@seeded(30)
@given(lines=st.lists(csv_lines, max_size=5), block_bytes=st.integers(1, 30))
def test_the_size_of_blocks_changes_nothing(lines, block_bytes):
    text = "test_id,commit_sha,ops\nfirst,a,1\n" + "\n".join(lines) + "\n"
    whole = read(text)
    with pytest.MonkeyPatch.context() as patch:
        small_pieces(patch, block_bytes, rows=1000)
        in_blocks = read(text)
    assert in_blocks.rows == whole.rows
    assert [each.line for each in in_blocks.rejects] == [each.line for each in whole.rejects]


@seeded(20)
@given(
    values=st.lists(st.floats(-1e100, 1e100).filter(bool), min_size=1, max_size=20),
    unit=st.sampled_from(["ns", "us", "ms", "KOps/s", "MB/s"]),
)
def test_a_column_is_scaled_as_single_values_are(values, unit):
    rows = [
        {"test_id": f"t{at}", "metric": "gap", "value": value, "unit": unit}
        for at, value in enumerate(values)
    ]
    assert read(as_csv(rows)).column("value") == list(map(normalise(unit).scale, values))


@seeded(100)
@given(cents=st.integers(0, 10**14), marks=st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_numbers_come_back(cents, marks):
    text = f"{cents // 100:,}.{cents % 100:02}".translate(str.maketrans(",.", marks))
    assert parse_number(text) == cents / 100


@seeded(100)
@given(
    time=times,
    layout=st.sampled_from(["%Y/%m/%d %T", "%d.%m.%Y %T", "%b %d, %Y %I:%M:%S %p", "%c"]),
)
def test_times_come_back(time, layout):
    assert parse_time(time.strftime(layout)) == time.replace(microsecond=0)


def _samples():
    """Small inputs in each format, by the name of the format."""
    rows = [
        {"pr": 7, "run_at": "2024-03-04 16:47", "test_id": name, "value": 1.5, "unit": "µs"}
        for name in ("a[1,2]", "b")
    ]
    contents = [write(rows) for write in WRITERS.values()]
    comment = {
        "id": 1,
        "issue_url": "https://api.github.com/repos/acme/widgets/issues/7",
        "user": {"login": "github-actions[bot]"},
        "created_at": "2024-03-04T16:47:00Z",
        "updated_at": "2024-03-04T16:47:00Z",
        "body": (FIXTURES / "pages" / "commenter.md").read_text(encoding="utf-8"),
    }
    contents.append(json.dumps([comment]).encode())
    paths = [path for folder in ("formats", "pages") for path in (FIXTURES / folder).rglob("*.*")]
    documents = [Document("sample", content) for content in contents]
    documents += map(Document.from_path, sorted(paths))
    samples = {}
    for document in documents:
        if found := detect(document):
            samples.setdefault(found.name, []).append(document.head_bytes)
    return samples


SAMPLES = _samples()
FILE_FORMATS = sorted({*FORMAT_NAMES} - {"criterion"})  # which is a folder
HINTS = Hints(pr=1, lower_is_better=("*",))
debris = st.binary(max_size=3) | st.sampled_from(
    [b"-", b"0", b"e999", b"NaN", b"null", b"[]", b"{}", b'"', b",", b"\n", b"\t", b"|", b"9" * 30]
)
damages = st.lists(
    st.tuples(st.integers(0, 10_000), st.sampled_from([0, 1, 5, 40, 10**6]), debris),
    min_size=1,
    max_size=3,
)


def damaged(content, damage):
    """Each damage replaces some bytes, at a place given in ten-thousandths of the length."""
    for place, length, replacement in damage:
        start = len(content) * place // 10_000
        content = content[:start] + replacement + content[start + length :]
    return content


def check_rows_or_error(content, input_format):
    """Straight from the reader, since `read_paths` would turn many a fault into an InputError."""
    document = Document("damaged", content)
    document.hints = HINTS
    with suppress(InputError):
        detect(document)
        known_runs = set()
        for batch in screen(document, batches_of(document, format_named(input_format))):
            known_runs |= batch.runs.keys()
            rows = batch.results
            assert rows.schema == RESULT_SCHEMA
            assert set(rows["run"]) <= known_runs
            assert rows.select("run", "test_id", "metric").is_unique().all()
            assert (rows["value"].is_finite().fill_null(False) == (rows["status"] == "ok")).all()


@pytest.mark.parametrize("input_format", FILE_FORMATS)
@seeded(40)
@given(damage=damages, choice=st.integers(0, 9))
@example(damage=[(5000, 10**6, b"")], choice=0)
def test_damage_gives_rows_or_an_input_error(input_format, damage, choice):
    samples = SAMPLES[input_format]
    check_rows_or_error(damaged(samples[choice % len(samples)], damage), input_format)


@pytest.mark.parametrize("input_format", FILE_FORMATS)
def test_json_of_another_shape_gives_rows_or_an_input_error(input_format):
    for content in (b"0", b"null", b'"a"', b"[]", b"[0]", b"[[]]", b"[{}]", b"{}", b'{"a": 0}'):
        check_rows_or_error(content, input_format)


def test_a_misshapen_vitest_report_is_told_which_key_it_lacks():
    document = Document("bench.json", b'{"files": [{"groups": [{"benchmarks": []}]}]}')

    with pytest.raises(InputError, match=r"vitest format \('fullName' is missing\)"):
        list(read_as(document, format_named("vitest")))
