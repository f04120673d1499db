"""What must hold on every page: on a phone, in the dark, and whatever things are called."""

import pytest

from tests.warehouse.report.story import MARKUP, PR, PROJECT, SLOWED, TIMED

PAGES = {
    "": {},
    "incident": {"id": 1},
    "faster": {},
    "tests": {"project": TIMED},
    "test": {"project": PROJECT, "test": SLOWED, "runner": "GPU"},
    "pulls": {},
    "pr": {"project": PROJECT, "pr": PR},
    "compare": {"project": PROJECT},
    "heatmap": {"project": TIMED},
    "noise": {"project": TIMED},
    "nowhere": {},
}
every_page = pytest.mark.parametrize("page", PAGES)


def open_unfolded(browser, site, page):
    browser.open(site, page, **PAGES[page])
    browser.unfold()


def test_no_tab_is_left_out_here(browser, whole_site):
    browser.open(whole_site)
    assert {href.partition("#/")[2] for href in browser.hrefs("header nav a")} <= set(PAGES)


@every_page
@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (390, "dark")])
def test_axe_finds_no_fault(browser, axe, whole_site, page, width, scheme):
    browser.emulate(width=width, scheme=scheme)
    open_unfolded(browser, whole_site, page)
    assert axe() == []


def test_axe_finds_no_fault_where_links_stand_in_a_tables_text(browser, axe, whole_site):
    browser.open(whole_site, project=TIMED)
    browser.click(".incident a[href^='#/incident']")
    assert browser.all("td a[href^='#/pr']")
    assert axe() == []


@every_page
def test_a_phone_shows_names_and_numbers_without_sideways_scrolling(browser, whole_site, page):
    browser.emulate(width=360, height=640)
    open_unfolded(browser, whole_site, page)
    assert browser.script("return document.documentElement.scrollWidth") <= 360
    assert all(box["right"] <= 360 for box in browser.boxes("td"))
    assert browser.boxes("h1")[0]["top"] > 0


def test_a_phone_opens_a_chart_together_with_its_name(browser, whole_site):
    browser.emulate(width=390, height=640)
    browser.open(whole_site, "test", **PAGES["test"])
    (title,), (chart,) = browser.boxes("h1"), browser.boxes("figure:first-child .chart")
    assert title["top"] > 0 and chart["bottom"] < 640


@pytest.mark.parametrize("page", ["", "tests", "noise", "test", "heatmap"])
def test_markup_in_a_name_is_shown_as_text(browser, site, page):
    browser.open(site, page, project=PROJECT, test=MARKUP)
    assert MARKUP in browser.one("main").text
    assert not browser.all("main script, main b")


def test_markup_stays_text_in_a_tooltip(browser, site):
    browser.open(site, "heatmap", q="<script>")
    assert MARKUP in browser.hover(browser.cell(0, 3))


@pytest.mark.parametrize(
    ("page", "colour"),
    [
        ("test", "document.querySelector('.chart').layout.font.color"),
        ("heatmap", "document.querySelector('.hm image').href.baseVal"),
    ],
)
def test_drawings_follow_dark_mode(browser, whole_site, page, colour):
    browser.open(whole_site, page, **PAGES[page])
    light = browser.script(f"return {colour}")
    browser.emulate(scheme="dark")
    browser.wait_until(lambda: browser.script(f"return {colour}") != light)
