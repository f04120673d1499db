"""Folders, encodings, limits and damage: what every format shares."""

import gzip
import inspect
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchhouse.ingest.errors import BenchhouseError, InputError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.read import read_paths
from benchhouse.ingest.registry import FORMAT_NAMES
from benchhouse.ingest.source.document import HEAD_SIZE, Document
from benchhouse.ingest.source.limits import MEGABYTE, PAGE_LIMIT
from tests.ingest.reading import PAGES, figures, fixture, pick, read, read_text, write
from tests.support import ROOT

PAGE = fixture("page.txt")
SAMPLES = {path.name: fixture(path.name) for path in sorted(PAGES.iterdir())}
SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)


def logged(text):
    return "".join(
        f"2024-05-01T10:00:00.1234567Z \x1b[1m{line}\x1b[0m\n" for line in text.split("\n")
    )


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("μ", "µ").encode("cp1252", "replace"),
        lambda text: text.replace("μ", "μ".encode().decode("cp437")).encode("utf-16"),
        lambda text: text.replace("\n", " \n\n").replace("μ", "u").encode(),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["bom", "powershell", "no-bom", "cr", "ansi", "code-page", "spaced", "gzip"],
)
def test_a_file_reads_the_same_however_it_was_saved(name, save):
    plain, saved = read_text(SAMPLES[name], pr=42), read_text(save(SAMPLES[name]), pr=42)

    assert plain.rows or plain.ci_failures
    assert figures(saved) == figures(plain)
    assert len(saved.ci_failures) == len(plain.ci_failures)


@pytest.mark.parametrize(
    "save",
    [logged, lambda text: text.replace("\t", "    "), lambda text: text.replace(" ", "\xa0")],
)
def test_a_page_survives_a_ci_log_and_the_clipboard(save):
    assert figures(read_text(save(PAGE))) == figures(read_text(PAGE))


def test_a_folder_is_read_in_order_and_says_what_it_skipped():
    for name in ("b.txt", "a/z.txt", ".git/page.txt", ".benchmarks/c.txt"):
        write(f"in/{name}", PAGE)
    for name in ("notes.md", "empty.txt", "machine.json", ".DS_Store"):
        write(f"in/{name}", "" if "empty" in name else "{}")
    found = read("in")

    assert [Path(run.source).name for run in found.runs[::2]] == ["c.txt", "z.txt", "b.txt"]
    assert found.warnings == ["in: skipped empty.txt, notes.md (not benchmark input)"]


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_small_tables_in_a_folder_are_read_as_each_is_alone(suffix):
    for number in range(10):
        rows = [{"pr": 1, "test": name, "value": number + 1, "unit": "µs"} for name in "aé"]
        lines = [",".join(rows[0]), *(",".join(map(str, row.values())) for row in rows)]
        lines = lines if suffix == "csv" else [json.dumps(row, ensure_ascii=False) for row in rows]
        write(f"in/{number}.{suffix}", "\r\n".join(lines))

    together, alone = read("in"), read(*sorted(Path("in").iterdir()))

    assert (len(together.runs), figures(together)) == (10, figures(alone))
    assert pick(together.rows, "source", "line") == pick(alone.rows, "source", "line")


def test_notes_that_mention_a_bots_columns_are_unrelated():
    write("in/page.txt", PAGE)
    write("in/notes.md", "Compare Ops with Ops on Repo HEAD.")

    assert read("in").warnings == ["in: skipped notes.md (not benchmark input)"]


def test_a_link_back_into_a_folder_is_followed_once():
    write("in/page.txt", PAGE)
    Path("in/again").symlink_to(Path("in").absolute(), target_is_directory=True)

    assert len(read("in").runs) == 2


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "bad: is empty"),
        ("Dear diary", "not in a known benchmark format"),
        (bytes(range(256)), "not in a known benchmark format"),
        (gzip.compress(PAGE.encode())[:-20], "gzip data is truncated"),
        (fixture("data.js")[:700], "the file may be truncated"),
        ('{\n"a": 1,\n?}', "bad:3: not valid JSON"),
        (fixture("pytest-benchmark.json") * 2, "more text follows the JSON"),
        (f"```json\n{fixture('comments.json')}```", "holds no rows of a bot"),
        ("window.BENCHMARK_DATA = []", 'has no "entries" object'),
    ],
    ids=range(9),
)
def test_an_unreadable_file_names_its_cause_and_spares_the_others(content, problem):
    found = read(write("bad", content), PAGES / "page.txt")

    assert problem in found.errors[0]
    assert len(found.runs) == 2


def test_a_missing_file_and_a_folder_without_benchmarks_are_errors():
    write("docs/notes.md", "Words.")

    assert read("gone", "docs").errors == [
        "gone: no such file or folder",
        "docs: holds no benchmark files, only notes.md",
    ]


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(PAGE.encode()))))

    assert pick(read("-").runs, "source") == ["stdin", "stdin"]


def test_input_format_overrides_detection_and_filters_a_folder():
    assert "holds no rows of a bot" in read(PAGES / "data.js", input_format="thread").errors[0]
    assert len(read(PAGES, input_format="data-js").runs) == 3
    with pytest.raises(BenchhouseError, match=r"choose from .*thread"):
        read(PAGES, input_format="xml")


@pytest.mark.parametrize("input_format", FORMAT_NAMES)
def test_no_reader_crashes_on_another_formats_file(input_format):
    paths = [write(f"{number}", text) for number, text in enumerate(["[1]", "{}", "null", "a"])]

    for path in paths:
        found = read(path, input_format=input_format, pr=1)
        assert found.errors or found.rejects
        assert not found.rows


def test_the_format_names_load_no_reader():
    code = "import sys, benchhouse.ingest.registry; sys.exit('polars' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_format_is_documented():
    manual = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")

    assert [name for name in FORMAT_NAMES if f"| `{name}` |" not in manual] == []


@pytest.mark.parametrize(
    "pack", [bytes, lambda data: gzip.compress(data, 1)], ids=["plain", "gzip"]
)
def test_a_page_over_the_limit_is_refused(pack):
    found = read_text(pack(PAGE.encode() + b" " * PAGE_LIMIT))

    assert "larger than the limit of 16 MB" in found.errors[0]


def test_a_comment_over_the_limit_is_refused():
    dump = [{"issue_url": "repos/a/b/issues/1", "body": "x" * (PAGE_LIMIT + 1)}]

    assert "larger than the limit of 16 MB" in read_text(dump).errors[0]


def test_json_over_the_limit_is_refused_unread():
    path = write("big.json", fixture("pytest-benchmark.json"))
    with path.open("r+b") as file:
        file.write(fixture("pytest-benchmark.json").encode().ljust(MEGABYTE))
        file.truncate(512 * MEGABYTE + 1)

    assert "larger than the limit of 512 MB" in read(path).errors[0]


def test_json_nested_past_the_limit_is_refused():
    assert Document.from_text("deep", "[" * 100 + "]" * 100).json()
    with pytest.raises(InputError, match="nested too deeply"):
        Document.from_text("deep", "[" * 100_000 + "]" * 100_000).json()


def test_no_depth_of_nesting_escapes_as_a_crash(tmp_path):
    room = sys.getrecursionlimit() - len(inspect.stack(0))
    for depth in range(room - 40, room):
        nested = "[" * depth + "]" * depth
        (tmp_path / "deep.json").write_text(f'[{{"name": "a", "unit": "s", "value": {nested}}}]')
        with pytest.raises(InputError):
            [list(each) for each in read_paths([tmp_path / "deep.json"], Hints(pr=1))]


def test_half_an_emoji_in_json_is_replaced():
    text = r'["\ud83d", "\ud83d\ude00", "\\ud83d"]'

    assert Document.from_text("title", text).json() == ["\ufffd", "😀", r"\ud83d"]


def test_a_batch_has_finite_values_and_one_result_to_a_name():
    rows = [{"command": name, "mean": 1, "stddev": float("nan")} for name in ("t", "t #2", "t", "")]
    found = read_text({"results": [*rows, {"command": "u", "mean": float("inf")}]}, pr=1)

    assert pick(found.rows, "test_id", "spread") == [("t", None), ("t #2", None), ("t #3", None)]
    assert len(found.rejects) == 2


TABLE = "pr,runner,test,value,unit\n1,box,café,1,µs\n1,box,plain,2,µs\n1,box,naïve,3,µs\n"
ENTRIES = json.dumps(
    [{"name": name, "unit": "µs", "value": 1} for name in ("café", "plain", "naïve")],
    ensure_ascii=False,
    indent=1,
)


@pytest.mark.parametrize("text", [TABLE, ENTRIES])
def test_a_damaged_byte_in_utf_8_renames_no_test(text):
    content = text.replace("naïve", "sound").encode().replace(b"plain", b"pl\xffin")
    found = read_text(content, pr=1)

    assert pick(found.rows, "test_id", "original_unit") == [("sound", "µs")]
    assert ["not valid UTF-8" in each.reason for each in found.rejects] == [True, True]


def test_a_character_that_the_end_of_the_head_splits_is_utf_8():
    start = "pr,test,ops\n#".ljust(HEAD_SIZE - len("\n1,caf") - 1)

    assert pick(read_text(f"{start}\n1,café,1\n").rows, "test_id") == ["café"]


def test_a_damaged_byte_in_a_runners_name_refuses_the_file():
    assert "not valid UTF-8" in read_text(TABLE.encode().replace(b"box", b"b\xffx", 1)).errors[0]


def test_a_name_that_is_read_as_windows_1252_is_shown():
    found = read_text(b"pr,test,ops\n1,pl\xe4in,1\n")

    assert found.notes == [
        "input is not valid UTF-8, so it was read as Windows-1252. "
        "Check that this name is right: pläin"
    ]


@SEEDED
@given(
    st.dictionaries(
        st.builds("test_{}[{}]".format, st.text("ab_é"), st.text("a1|. -", max_size=9)),
        st.tuples(st.integers(1, 9_999_999), st.sampled_from([("", 0), ("K", 3), ("M", 6)])),
        min_size=1,
    ),
    st.sampled_from(["\t", " | "]),
)
def test_a_written_table_reads_back_the_same(tests, separator):
    rows = [
        f"{name}{separator}{digits / 10_000:.4f} {prefix}Ops/s"
        for name, (digits, (prefix, _)) in tests.items()
    ]
    text = "\n".join([f"Total Benchmarks: {len(rows)}.", f"Name{separator}Ops", *rows])

    assert pick(read_text(text, pr=1).rows, "test_id", "value") == [
        (name, float(f"{digits}e{power - 4}")) for name, (digits, (_, power)) in tests.items()
    ]


def test_what_came_from_a_pipe_can_be_read_again(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"pr,test_id,ops\n7,a,2\n")))
    pipes = {}
    for _attempt in range(2):
        inputs = read_paths(["-"], Hints(), pipes=pipes)
        assert [batch.results["value"].item() for each in inputs for batch in each] == [2]


def test_large_files_that_are_read_ahead_keep_their_order_and_their_errors(tmp_path, monkeypatch):
    monkeypatch.setattr("benchhouse.ingest.read.BLOCK_SIZE", 0)
    for pr in range(1, 6):
        text = "test_id,ops\na,1\n" if pr == 3 else f"pr,test_id,ops\n{pr},a,{pr}\n"
        (tmp_path / f"{pr}.csv").write_text(text)
    found = read(tmp_path)
    assert [row.value for row in found.rows] == [1, 2, 4, 5]
    assert ["3.csv: names no commit" in str(error) for error in found.errors] == [True]


@SEEDED
@given(st.sampled_from(list(SAMPLES.values())), st.data())
def test_a_truncated_file_gives_only_true_rows(text, data):
    whole = read_text(text, pr=42)
    cut = read_text(text.encode()[: data.draw(st.integers(0, len(text)))], pr=42)

    assert all(row in figures(whole) for row in figures(cut))
    assert cut.rows or cut.errors or cut.warnings or cut.rejects


@SEEDED
@given(st.sampled_from(list(SAMPLES.values())), st.binary(max_size=4), st.data())
def test_a_corrupted_file_gives_rows_or_says_why_not(text, noise, data):
    start = data.draw(st.integers(0, len(text)))
    content = text.encode()
    found = read_text(content[:start] + noise + content[start + len(noise) + 1 :], pr=42)

    assert found.rows or found.errors or found.warnings or found.rejects
