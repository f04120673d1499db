"""Input past a limit is refused before it is held in memory."""

import gzip
import tracemalloc

import pytest

from benchhouse.ingest.source.limits import MEGABYTE
from tests.ingest.reading import read, write

TABLE = b"pr,test_id,ops\n1,a,1\n"
RECORD = b'{"pr": 1, "test_id": "a", "ops": 1}\n'
BOMBS = {
    "row": (TABLE, b"x", "3: this line is longer than the limit of 4 MB"),
    "record": (RECORD, b"[],", "2: this line is longer than the limit of 4 MB"),
    "empty lines": (TABLE, b"\n", "more lines than the limit of 1,100,000"),
    "arrays": (b"[", b"[],", "limit of 3,000,000 arrays and objects"),
    "numbers": (b'{"machine_info": {}, "benchmarks": [', b"1,", "limit of 25,000,000 values"),
    "string": (b'[{"unit": "s", "value": 1, "name": "', b"x", "longer than the limit of 16 MB"),
    "log": (b"BenchmarkA-2 100 2 ns/op\n", b"\n", "limit of 2,000,000 lines"),
}


@pytest.mark.parametrize("kind", BOMBS)
def test_a_small_archive_of_a_huge_text(kind):
    start, piece, cause = BOMBS[kind]
    megabyte = gzip.compress(piece * (MEGABYTE // len(piece)), 1)
    path = write("input.gz", gzip.compress(start) + megabyte * 400)
    tracemalloc.start()
    try:
        (error,) = read(path, pr=1).errors
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert cause in error
    assert peak < 100 * MEGABYTE


@pytest.mark.parametrize("content", [TABLE + b"1,b\n" * 9, TABLE + b"1,b,x\n" * 9])
def test_a_table_of_bad_rows_is_refused_whole(content, monkeypatch):
    monkeypatch.setattr("benchhouse.ingest.tables.reading.MOST_BAD_ROWS", 8)
    (error,) = read(write("input", content)).errors
    assert error.startswith("input:3: ")
    assert "more rows than the limit" in error


def test_a_table_of_one_test_over_and_over_is_refused(monkeypatch):
    monkeypatch.setattr("benchhouse.ingest.screening.MOST_REPEATS", 8)
    assert "--column run_id=HEADER" in read(write("input", TABLE + b"1,a,1\n" * 9)).errors[0]
