"""A test's page and its charts."""

from itertools import pairwise

import pytest

from tests.support import sha
from tests.warehouse.report.story import (
    ACKED,
    CALMED,
    CHANGE,
    COMMITS,
    LONG_NOTE,
    NEW,
    NOTE,
    PROJECT,
    SIBLING,
    SIZES,
    SLOWED,
    SPARSE,
    TIMED,
    TIMED_COMMITS,
)

LEFT, HOME = "\ue012", "\ue011"


def span(browser):
    return browser.spans()[0]


def test_a_chart_shows_points_level_noise_changes_and_pull_requests(browser, site):
    browser.open(site, "test", project=PROJECT, test=SLOWED)
    cpu, gpu = browser.all(".chart")
    assert browser.texts("figcaption a") == ["CPU", "GPU"]
    assert cpu.rect["y"] == gpu.rect["y"]

    traces = browser.traces(cpu)
    levels = traces["level"]["y"]
    assert len(traces["main"]["x"]) == COMMITS
    assert (levels[0], levels[-1]) == pytest.approx((1000, 600), rel=0.02)
    assert min(traces["low"]["y"]) < min(levels) and max(traces["high"]["y"]) > max(levels)
    assert traces["changes"]["x"] == [CHANGE + 1]
    assert (traces["blamed"]["x"], traces["blamed"]["y"]) == ([CHANGE], [600])
    assert [NOTE in text for text in browser.texts("figure")] == [False, True]

    points = traces["main"]
    tooltip = browser.hover(browser.point(cpu, points["x"][10], points["y"][10]))
    assert f"{sha(10)[:7]} · 2024-01-11" in tooltip


@pytest.mark.parametrize("test", [SLOWED, "test_jumpy", "test_drifting", CALMED])
def test_the_band_holds_the_share_of_points_that_its_legend_says(browser, site, test):
    browser.open(site, "test", project=PROJECT, test=test)
    traces = browser.traces(browser.one(".chart"))
    rows = list(zip(*(traces[name]["y"] for name in ("low", "main", "high")), strict=True))
    assert 0.9 <= sum(low <= point <= high for low, point, high in rows) / len(rows) < 1
    card = browser.one("figure").text
    assert "9 in 10 commits" in card
    assert card.count("%") == 1, "a second number for the noise would contradict the band"


def test_the_runners_of_a_test_zoom_together(browser, site):
    browser.open(site, "test", project=PROJECT, test=SIBLING)
    whole, chart = span(browser), browser.all(".chart")[1]
    browser.drag(browser.point(chart, 10, 1000), browser.point(chart, 30, 1000))
    browser.wait_until(lambda: span(browser) != whole)
    assert browser.spans() == [pytest.approx([10, 30], abs=0.5)] * 2


def test_the_axis_names_only_commits_that_its_runner_measured(browser, whole_site):
    browser.open(whole_site, "test", project=TIMED, test=SPARSE)
    for _ in range(3):
        browser.click("[aria-label='Zoom in']")
        named = {text[:7] for text in browser.texts(".xtick text")}
        assert named and named <= {sha(index)[:7] for index in range(0, TIMED_COMMITS, 3)}


def test_a_chart_says_which_statistic_it_draws(browser, whole_site):
    browser.open(whole_site, "test", test="test_rounds")
    assert "judged by each run's min time" in browser.one("figcaption").text


def test_an_improvement_comes_with_evidence_too(browser, site):
    browser.open(site, "test", project=PROJECT, test="test_recovered")
    assert ["better" in text for text in browser.texts("td.prose")] == [True, False]


def test_dragging_zooms_in_and_names_every_commit_until_a_double_click(browser, site):
    browser.open(site, "test", project=PROJECT, test="test_flat_0")
    chart, whole = browser.one(".chart"), span(browser)
    browser.drag(browser.point(chart, 10.4, 1000), browser.point(chart, 13.6, 1000))
    browser.wait_until(lambda: all(sha(index)[:7] in chart.text for index in (10, 11, 12)))
    points = browser.traces(chart)["main"]
    browser.hover(browser.point(chart, points["x"][1], points["y"][1]))
    browser.script("window.opened = []; window.open = (href) => opened.push(href)")
    browser.press_mouse(times=2)
    browser.wait_until(lambda: span(browser) == whole)
    browser.driver.execute_async_script("setTimeout(arguments[0], 400)")  # a click would act by now
    assert browser.script("return opened") == []


def test_the_keyboard_reads_points_and_zooms(browser, site):
    browser.open(site, "test", project=PROJECT, test=SIBLING)
    browser.one(".chart").send_keys(LEFT, LEFT)
    assert sha(COMMITS - 2)[:7] in browser.tooltip()
    browser.type("+", "+")
    first, last = span(browser)
    assert first > COMMITS / 2 and last > COMMITS - 1
    browser.type(HOME)
    assert sha(0)[:7] in browser.tooltip()
    assert span(browser)[0] < 1


def test_a_tap_reads_a_point_and_buttons_zoom(browser, site):
    browser.emulate(width=390, touch=True)
    browser.open(site, "test", project=PROJECT, test=SLOWED)
    chart = browser.one(".chart")
    points = browser.traces(chart)["main"]
    assert sha(0)[:7] in browser.tap(browser.point(chart, points["x"][0], points["y"][0]))
    assert browser.hrefs("#tooltip a") == [f"https://github.com/{PROJECT}/commit/{sha(0)}"]
    browser.click("[aria-label='Zoom in']")
    assert span(browser)[0] > COMMITS / 3


def test_siblings_are_a_click_away_on_the_same_runner(browser, site):
    browser.open(site, "test", project=PROJECT, test=SLOWED, runner="GPU")
    assert browser.texts(".choices a") == ["200", "1000"]
    browser.click(".choices a")
    assert SIBLING.endswith(browser.one("h1").text)
    assert browser.texts("figcaption a") == ["GPU", "CPU"]


def test_notes_are_whole_and_their_marks_cover_nothing(browser, whole_site):
    browser.emulate(width=600)
    browser.open(whole_site, "test", project=TIMED, test="test_parse")
    first, second = browser.texts(".notes li")
    assert first.endswith("new kernel") and second.endswith(LONG_NOTE)
    assert browser.texts(".annotation") == ["1–2"]  # noqa: RUF001
    (mark,), (chart,), (plot,) = map(browser.boxes, [".annotation", ".chart", ".nsewdrag"])
    assert chart["top"] <= mark["top"] and mark["bottom"] <= plot["top"] + 1
    assert mark["right"] <= chart["right"]


def test_an_acknowledged_slowdown_does_not_read_as_open(browser, site):
    browser.open(site, "test", project=PROJECT, test=ACKED)
    assert browser.texts(".badge") == ["acknowledged", "acknowledged"]


def test_noise_that_was_not_measured_is_not_drawn(browser, whole_site):
    browser.open(whole_site, "test", project=NEW, test="test_a")
    assert "high" not in browser.traces(browser.one(".chart"))
    assert "noise not measured yet" in browser.one("figcaption").text


def test_a_family_with_a_size_gets_a_plot_of_time_against_it(browser, whole_site):
    browser.open(whole_site, "test", project=TIMED, test="test_search[quadratic-100]")
    own, other = browser.script("return arguments[0].data", browser.one(".scaling"))
    assert own["x"] == other["x"] == list(SIZES)
    assert own["y"] == pytest.approx([size**2 / 1e6 for size in SIZES])
    (plot,) = browser.boxes(".scaling")
    assert all(
        plot["top"] < dot["top"] < plot["bottom"] for dot in browser.boxes(".scaling .point")
    )
    quadratic, linear = browser.texts(".scaling + .legend li")
    assert "quadratic" in quadratic and "size2.0" in quadratic
    assert "size1.0" in linear
    browser.one(".scaling").send_keys(HOME, "\ue007")
    browser.wait_until(lambda: browser.texts("h1") == ["test_search[quadratic-10]"])


@pytest.mark.parametrize("width", [360, 1280])
def test_the_labels_of_close_sizes_do_not_collide(browser, whole_site, width):
    browser.emulate(width=width)
    browser.open(whole_site, "test", project=TIMED, test="test_fill[1000]")
    labels = browser.boxes(".scaling .xtick text")
    assert len(labels) > 1
    assert all(one["right"] < other["left"] for one, other in pairwise(labels))


@pytest.mark.parametrize(
    ("test", "sizes"),
    [("test_copy[4kB]", [[512, 4000, 2**20]]), ("test_device[1]", []), ("test_sort[200]", [])],
)
def test_a_size_may_have_a_unit_but_is_no_index_or_mere_pair(browser, whole_site, test, sizes):
    browser.open(whole_site, "test", test=test)
    assert browser.texts("h1") == [test]
    curves = "return [...document.querySelectorAll('.scaling')].map((plot) => plot.data[0].x)"
    assert browser.script(curves) == sizes
