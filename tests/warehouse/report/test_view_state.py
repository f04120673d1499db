"""A page is found as it was left: after Back, a reload, a search and a change of theme."""

import pytest

from tests.warehouse.report.story import PROJECT, SLOWED, WIDE

ENTER = "\ue007"


def leave_and_return(browser):
    browser.script("location.hash = '#/faster'")
    browser.wait_until(lambda: "mprovement" in browser.texts("h1")[0])
    browser.back()


def reload(browser):
    browser.reload()


def change_theme(browser):
    browser.emulate(scheme="dark")
    browser.settle()


interruptions = pytest.mark.parametrize("interrupt", [leave_and_return, reload, change_theme])


def place(browser):
    return browser.script("return [scrollY, document.activeElement.outerHTML]")


@interruptions
def test_a_list_keeps_its_order_length_scroll_and_focus(browser, whole_site, interrupt):
    browser.open(whole_site, "tests", project=WIDE)
    browser.one("th:nth-child(3) button").send_keys(ENTER, ENTER)
    assert browser.focused().text == "Level"
    browser.one(".more").send_keys(ENTER)
    names, (scroll, focus) = browser.texts("td.name a"), place(browser)
    assert len(names) == 200 and scroll > 1000 and f">{names[100]}<" in focus
    interrupt(browser)
    assert browser.texts("td.name a") == names
    assert place(browser) == [scroll, focus]


def test_a_search_keeps_the_order(browser, site):
    browser.open(site, "noise")
    browser.click("th:nth-child(1) button")
    browser.one("[type=search]").send_keys("flat_1")
    assert browser.texts("td.name a")[::2] == ["test_flat_1", "test_flat_10", "test_flat_11"]
    assert browser.address() == ("noise", {"sort": "test", "q": "flat_1"})


@interruptions
def test_open_evidence_stays_open(browser, site, interrupt):
    browser.open(site)
    browser.click(".incident:nth-child(2) summary")
    browser.click("details th button")
    rows = browser.rows("details")
    interrupt(browser)
    assert rows and browser.rows("details[open]") == rows
    assert browser.texts("details th[aria-sort]") == ["Test"]


@interruptions
@pytest.mark.parametrize("page", ["test", "heatmap"])
def test_zoom_stays(browser, site, page, interrupt):
    browser.open(site, page, project=PROJECT, test=SLOWED)
    whole = browser.texts(".xtick")
    browser.click("[aria-label='Zoom in']")
    zoomed = browser.texts(".xtick")
    interrupt(browser)
    assert whole != zoomed == browser.texts(".xtick")


def test_a_link_opens_its_page_at_the_top(browser, whole_site):
    browser.open(whole_site, "heatmap", project=WIDE)
    browser.script("scrollTo(0, 1500); location.hash = '#/tests'")
    browser.wait_until(lambda: browser.texts("h1") == ["Tests"])
    assert browser.script("return scrollY") == 0
    assert browser.focused().tag_name == "h1"
