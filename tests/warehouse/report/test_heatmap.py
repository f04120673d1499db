"""The heat map."""

import pytest

from tests.support import sha
from tests.warehouse.report.story import (
    CHANGE,
    COMMITS,
    LONG_NAMES,
    LONG_NOTE,
    NAMESAKES,
    NOTE,
    PROJECT,
    SLOW_HOST,
    TIMED,
    WIDE,
)

LEFT, DOWN, UP, ENTER = "\ue012", "\ue015", "\ue013", "\ue007"


def columns(browser):
    ((first, last),) = browser.spans()
    return last - first


def test_a_slow_host_is_a_stripe_and_a_regression_is_a_bar(browser, site):
    browser.open(site, "heatmap", project=PROJECT, runner="GPU")
    rows = dict(zip(browser.texts(".heat-row a"), browser.orange_cells(), strict=True))
    assert rows.pop("test_sort[1000]") == [SLOW_HOST, *range(CHANGE, COMMITS)]
    # That includes test_new_driver, whose comparison starts afresh at the note.
    assert list(rows.values()) == [[SLOW_HOST]] * 14
    assert NOTE in browser.one(".notes").text


def test_a_click_on_a_cell_opens_its_chart(browser, site):
    browser.open(site, "heatmap", project=PROJECT, runner="GPU")
    tooltip = browser.hover(browser.cell(1, CHANGE))
    assert "test_sort[1000]" in tooltip and sha(CHANGE)[:7] in tooltip
    browser.press_mouse()
    browser.wait_until(lambda: browser.texts("h1") == ["test_sort[1000]"])


def test_a_tap_names_the_test_and_commit_and_leads_to_the_chart(browser, site):
    browser.emulate(width=390, touch=True)
    browser.open(site, "heatmap", project=PROJECT, runner="GPU")
    tooltip = browser.tap(browser.cell(1, SLOW_HOST))
    assert "test_sort[1000]" in tooltip and sha(SLOW_HOST)[:7] in tooltip
    browser.click("#tooltip a")
    assert browser.texts("h1") == ["test_sort[1000]"]


def test_the_keyboard_reads_cells_zooms_and_follows(browser, site):
    browser.open(site, "heatmap", project=PROJECT, runner="GPU")
    browser.one(".cells").send_keys(DOWN, DOWN, DOWN, UP, LEFT)
    assert "test_sort[1000]" in browser.tooltip() and sha(COMMITS - 2)[:7] in browser.tooltip()
    browser.type("+")
    assert columns(browser) == pytest.approx(COMMITS / 2, abs=1)
    browser.type(ENTER)
    assert browser.texts("h1") == ["test_sort[1000]"]


@pytest.mark.parametrize("width", [1280, 390])
def test_back_returns_to_the_cell_that_was_left(browser, whole_site, width):
    browser.emulate(width=width)
    browser.open(whole_site, "heatmap", project=WIDE)
    name = browser.hover(browser.cell(150, 1)).splitlines()[0]
    scroll, (cell,) = browser.script("return scrollY"), browser.boxes("#cursor")
    browser.press_mouse()
    browser.wait_until(lambda: browser.texts("h1") == [name])
    browser.back()
    assert browser.script("return scrollY") == scroll > 1000
    assert browser.boxes("#cursor") == [cell]
    browser.one(".cells").send_keys(LEFT)
    assert browser.tooltip().startswith(f"{name}\n{sha(0)[:7]}")


def test_dragging_zooms_without_opening_a_chart(browser, site):
    browser.open(site, "heatmap", project=PROJECT, runner="GPU")
    browser.drag(browser.cell(1, 20), browser.cell(1, 29))
    browser.wait_until(lambda: columns(browser) == pytest.approx(9, abs=0.5))
    browser.driver.execute_async_script("setTimeout(arguments[0], 400)")  # a click would act by now
    assert browser.address()[0] == "heatmap"


def test_it_refits_when_the_window_narrows(browser, whole_site):
    browser.open(whole_site, "heatmap", project=TIMED)
    wide_ticks = len(browser.all(".xtick"))
    browser.emulate(width=390)
    browser.wait_until(lambda: len(browser.all(".xtick")) < wide_ticks)
    assert all(300 < box["width"] < 390 for box in browser.boxes(".strip"))


@pytest.mark.parametrize("width", [1280, 390])
def test_every_row_has_its_whole_name_beside_it(browser, whole_site, width):
    browser.emulate(width=width)
    browser.open(whole_site, "heatmap", project=TIMED)
    names = browser.texts(".heat-row a")
    assert {*LONG_NAMES, *NAMESAKES} <= set(names)
    assert len(set(names)) == len(browser.all(".strip"))
    for name, row in zip(browser.boxes(".heat-row a"), browser.boxes(".heat-row"), strict=True):
        assert row["top"] <= name["top"] and name["bottom"] <= row["bottom"]
    is_cut = "return arguments[0].some((name) => name.scrollWidth > name.clientWidth)"
    assert not browser.script(is_cut, browser.all(".heat-row a"))
    assert LONG_NOTE in browser.one(".notes").text
    marks, labels = browser.boxes(".annotation"), browser.boxes(".xtick text")
    assert min(mark["top"] for mark in marks) >= max(label["bottom"] for label in labels) - 1


def test_a_large_suite_comes_in_pages_with_the_worst_first(browser, whole_site):
    browser.open(whole_site, "heatmap", project=WIDE)
    names = browser.texts(".heat-row a")
    assert (names[0], len(names)) == ("z", 200)
    browser.click("[type=checkbox]")
    browser.click(".more")
    assert browser.texts(".heat-row a")[250:] == ["z"]
