"""Finding the rows and cells of a CSV file, however it was saved."""

import gzip
from datetime import UTC, datetime

import pytest

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.registry import detect
from tests.ingest.tables.reading import document, read, small_pieces

PLAIN = """\
commit_sha,run_at,test_id,value,unit
1234567,2024-03-04 16:47,café,1234.5,µs
12e4567,2024-03-15 09:05,café,0.25,ms
"""
HEADER, FIRST, SECOND = PLAIN.splitlines(keepends=True)
SEMICOLONS = PLAIN.replace(",", ";").replace(".", ",")

SAVED_AS = {
    "plain": PLAIN,
    "bom": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a bom": PLAIN.encode("utf-16-le"),
    "windows-1252": PLAIN.encode("cp1252"),
    "gzip": gzip.compress(PLAIN.encode()),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "cr cr lf under a title": f"Nightly\n{PLAIN}".replace("\n", "\r\r\n"),
    "no last newline": PLAIN.rstrip(),
    "tabs": PLAIN.replace(",", "\t"),
    "semicolons and decimal commas": SEMICOLONS,
    "excel's sep line": f"sep=;\n{SEMICOLONS}",
    "thousands": PLAIN.replace("1234.5", '"1,234.5"'),
    "european thousands": SEMICOLONS.replace("1234,5", "1.234,5"),
    "header in words": f"Commit SHA, Run At ,testId,VALUE,Unit\n{FIRST}{SECOND}",
    "header in other words": f"commit,date,benchmark,value,units\n{FIRST}{SECOND}",
    "padding": PLAIN.replace(",", " , "),
    "quoted": '"' + PLAIN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "quoted after spaces": '"' + PLAIN.replace(",", '", "').replace("\n", '"\n"')[:-1],
    "title rows": f'Nightly, "main\n,,,,\n\n{PLAIN}',
    "comments": f'# made by CI\n{HEADER}{FIRST}# a "rerun", as a, b, c, failed\n{SECOND}#end\n',
    "blank rows": f"{HEADER}\n{FIRST},,,,\n \n{SECOND}\n\n",
    "joined files": f"{HEADER}{FIRST}\ufeff{HEADER}{SECOND}",
    "rows end in a delimiter": HEADER + (FIRST + SECOND).replace("\n", ",\n"),
    "header ends in a delimiter": HEADER.replace("\n", ",\n") + FIRST + SECOND,
    "a data frame's index": f",{HEADER}0,{FIRST}1,{SECOND}",
    "day first": PLAIN.replace("2024-03-04", "04/03/2024").replace("2024-03-15", "15/03/2024"),
    "month first": PLAIN.replace("2024-03-04", "3/4/2024").replace("2024-03-15", "3/15/2024"),
    "unix time": PLAIN.replace("2024-03-04 16:47", "1709570820"),
    "decomposed accents": PLAIN.replace("é", "e\u0301", 1),
    "colours": PLAIN.replace("café", "\x1b[1mcafé\x1b[0m"),
}


@pytest.mark.parametrize("in_pieces", [False, True])
@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_every_way_of_saving_gives_the_same_rows(saved_as, in_pieces, monkeypatch):
    if in_pieces:
        small_pieces(monkeypatch, block_bytes=8, rows=1)
    assert detect(document(SAVED_AS[saved_as])).name == "csv"
    found = read(SAVED_AS[saved_as])
    assert found.select("commit_sha", "run_at", "test_id", "value", "original_unit") == [
        ("1234567", datetime(2024, 3, 4, 16, 47, tzinfo=UTC), "café", 0.0012345, "µs"),
        ("12e4567", datetime(2024, 3, 15, 9, 5, tzinfo=UTC), "café", 0.00025, "ms"),
    ]
    assert (found.rejects, found.warnings) == ([], [])


@pytest.mark.parametrize("block_bytes", [1, 10, 1000])
def test_lines_are_the_files_own(block_bytes, monkeypatch):
    small_pieces(monkeypatch, block_bytes)
    found = read('Title\n\ntest_id,ops\na,1\n\n"b\n\nc",2\nd,oops\n# note\ne,3\n')
    assert found.select("line", "test_id") == [(4, "a"), (6, "b\n\nc"), (11, "e")]
    assert [(reject.line, reject.text) for reject in found.rejects] == [(9, "d,oops")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("b,2,5,7", "has 3 cells, and this row 4"),
        ("b,2,5,", "has 3 cells, and this row 4"),
        ("b,2", "has 3 cells, and this row 2"),
        ('"b,x",2', "has 3 cells, and this row 2"),
        ('"b,2,5', "quote"),
        ('"b"x,2,5', "quote"),
        ("#b,2,5", "comment"),
    ],
)
def test_a_malformed_row_is_rejected_and_its_neighbours_kept(row, cause):
    found = read(f'test_id,ops,samples\na,1,\n{row}\nc,3,5\n"d",4,5\n')
    assert found.select("test_id", "value") == [("a", 1), ("c", 3), ("d", 4)]
    [reject] = found.rejects
    assert (reject.line, reject.text) == (3, row)
    assert cause in reject.reason


def test_quotes_inside_an_unquoted_cell_are_text():
    found = read('test_id,ops\nget["a],1\nput["b],2\n')
    assert found.column("test_id") == ['get["a]', 'put["b]']


def test_a_windows_micro_sign_far_below_an_ascii_head():
    rows = "".join(f"test_{number},1,ms\n" for number in range(6000))
    found = read(f"test_id,value,unit\n{rows}last,2,µs\n".encode("cp1252"))
    assert found.select("test_id", "value")[-1] == ("last", 2e-6)


def test_thousands_of_quoted_columns():
    names = ",".join(f'"m{number}_ms"' for number in range(2000))
    found = read(f'"commit",{names}\n"abc"{",1" * 2000}\n', "wide-csv")
    assert (len(found.rows), found.rejects) == (2000, [])


def test_a_very_long_reject_is_cut_short():
    [reject] = read(f"test_id,ops\na,1\n{'x,' * 100_000}\n").rejects
    assert len(reject.text) == 1000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "--column value=b"),
        ("test_id,ops,OPS\na,1,2\n", "input:1: has 2 columns called ops"),
    ],
)
def test_a_header_that_cannot_be_used(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_header_alone_and_an_unknown_column_are_noted():
    assert read("test_id,ops\n").warnings == ["input: has no rows"]
    assert read("test_id,ops,comit\na,1,b\n").warnings == ["input: ignored columns: comit"]
