import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchhouse.cli.render.drawing import chart, sparkline
from benchhouse.cli.render.screen import grid
from benchhouse.cli.render.wording import percent, quantity, sentences


def drawn(values, levels, marks=None, unit="ops/s", width=100):
    return chart(values, levels, marks or {}, unit, width)


def test_a_sparkline_spans_its_values_and_takes_medians_of_too_many():
    assert sparkline([1, 8, 4], 10) == "▁█▄"
    assert sparkline([9, 9, 0, 1, 1, 99], 2) == "█▁"
    assert sparkline([5, 5], 10) in ("▄▄", "▅▅")


def test_a_chart_draws_points_over_the_level_and_marks_the_step():
    lines = drawn([130, 120, 10, 10], [120, 120, 10, 10], {2: "1"}, width=41)
    assert lines[:3] + lines[-2:] == [
        "130 ┤    •",
        "    │─────────────•────│",
        "    │                  │",
        " 10 ┤                  ────•────────•────",
        "    └──────────────────1─────────────────",
    ]


def test_a_rare_stall_is_drawn_off_the_scale():
    lines = drawn([100, 101] * 20 + [1], [100.5] * 41)
    assert lines[-2].lstrip().startswith("99 ┤")
    assert lines[-2].endswith("v")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(-3, 3) | st.floats(1e-12, 1e18), min_size=1, max_size=300))
def test_any_series_fits_the_window(values):
    lines = drawn(values, [values[0]] * len(values), {len(values) - 1: "1"}, unit="s")
    assert max(map(len, lines)) <= 100
    assert "1" in lines[-1]


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [
        (0.00125, "s", "1.25 ms"),
        (0.0009999, "s", "1 ms"),
        (0, "s", "0 s"),
        (5400, "s", "5400 s"),
        (30421, "ops/s", "30.4k ops/s"),
        (0.25, "ops/s", "0.25 ops/s"),
        (1056, "B", "1.06 kB"),
        (None, "B", ""),
    ],
)
def test_quantities_are_short(value, unit, text):
    assert quantity(value, unit) == text


def test_percentages_are_signed():
    assert [percent(pct) for pct in (-5.04, 99.99, 1234.5)] == ["-5.0%", "+100%", "+1,234%"]


def test_each_fact_of_a_reason_is_a_sentence_and_names_keep_their_case():
    said = sentences("held for 3 commits; abc1234 was slow; test_a did not move")
    assert said == "Held for 3 commits. abc1234 was slow. test_a did not move."


def test_long_text_wraps_whole_and_control_codes_are_spelled_out(monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "40")
    name = "test_\x1b[2J[" + "x" * 70 + "-end]"
    grid([["-5%", name]], indent=0)
    lines = capsys.readouterr().out.splitlines()
    assert max(map(len, lines)) <= 40
    assert "".join(line[4:] for line in lines) == name.replace("\x1b", r"\x1b")
