import io
import sys
import time

import pytest

from benchhouse.cli.render import progress
from benchhouse.cli.render.rows import SAMPLE_ROWS, print_rows
from benchhouse.cli.render.screen import markdown_text, plain


@pytest.fixture
def terminal(capsys, monkeypatch):
    """Prints a table as if to a terminal of the given width, and returns its lines."""

    def show(columns, rows, width):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setenv("COLUMNS", str(width))
        print_rows(columns, rows, "table")
        return capsys.readouterr().out.splitlines()

    return show


def test_a_table_aligns_text_left_and_numbers_right(capsys):
    rows = [("速い", 1234567.891, True), ("a[b]", -0.000123456789, None), (None, None, False)]

    print_rows(["test", "ops", "ok"], rows, "table")

    assert capsys.readouterr().out.splitlines() == [
        "test           ops  ok",
        "----  ------------  -----",
        "速い       1234568  true",
        "a[b]  -0.000123457",
        "                    false",
    ]


def test_long_text_wraps_to_fit_a_terminal(terminal):
    lines = terminal(["pr", "reason"], [(7, "slower " * 20)], width=50)

    assert max(map(len, lines)) <= 50
    assert " ".join(lines).count("slower") == 20


def test_rows_too_wide_for_a_terminal_become_records(terminal):
    lines = terminal([f"column_{n}" for n in range(10)], [range(10)], width=40)

    assert lines[1:] == [f"column_{n}  {n}" for n in range(10)]


@pytest.mark.parametrize("output_format", ["table", "markdown"])
def test_rows_after_the_sample_are_printed_whole(capsys, output_format):
    print_rows(["x"], [("a",)] * SAMPLE_ROWS + [("longer than the rest",)], output_format)

    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == SAMPLE_ROWS + 3
    assert "longer than the rest" in lines[-1]


def test_a_markdown_table(capsys):
    print_rows(["test_id", "ops"], [("a|b\nc", -1.5)], "markdown")

    assert capsys.readouterr().out == "| test_id | ops |\n| --- | ---: |\n| a\\|b c | -1.5 |\n"


def test_a_csv_cell_cannot_start_a_row_of_its_own(capsys):
    print_rows(["@text", "number"], [("a\r=1+1", -1.5), ("-2", None)], "csv")

    assert capsys.readouterr().out == "'@text,number\n\"a\r=1+1\",-1.5\n'-2,\n"


def test_control_codes_are_spelled_out():
    assert plain("\x1b[2Jµs\u202e\r\nnext") == r"\x1b[2Jµs\u202e next"


def test_markdown_stays_text():
    assert markdown_text("test_a[_b_] <img> `c` @d") == (
        r"test_a\[\_b\_\] &lt;img&gt; \`c\` @&#8203;d"
    )


def test_a_log_gets_a_line_of_progress_now_and_then(capsys, monkeypatch):
    seconds = 0
    monkeypatch.setattr(progress, "monotonic", lambda: seconds)

    with progress.progress_display() as report:
        for seconds in range(0, 75, 3):
            report("Reading", seconds // 3 * 100, 2500)

    assert capsys.readouterr().err == "Reading: 1,000 of 2,500\nReading: 2,000 of 2,500\n"


def test_a_terminal_gets_a_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := io.StringIO())
    monkeypatch.setattr(terminal, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")

    with progress.progress_display() as report:
        report("Reading", 1, None)
        report("Analysing [bold]", 3, 4)
        for _ in range(3000):  # it is drawn by another thread, with no further call
            if "3 of 4" in (drawn := terminal.getvalue()):
                break
            time.sleep(0.01)

    assert "Analysing [bold]" in drawn
    assert "3 of 4" in drawn
    assert capsys.readouterr().out == ""
