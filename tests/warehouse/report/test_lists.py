"""The lists of tests and of noise."""

import pytest

from tests.support import query
from tests.warehouse.report.story import MUTED, NAMESAKES, NEW, PROJECT, SPELLINGS, TIMED, WILD

SHOWN_NAMES = "return [...document.querySelectorAll('main a')].map((link) => link.innerText)"


def test_a_column_sorts_both_ways(browser, site):
    browser.open(site, "tests")
    browser.click("th:nth-child(4) button")
    assert browser.texts("td.name a")[0] == "test_sort[1000]"
    browser.click("th:nth-child(4) button")
    assert browser.texts("td.name a")[-2:] == ["test_sort[1000]", "test_added"]


def test_the_search_filters_as_you_type_and_is_kept_in_the_address(browser, site):
    browser.open(site, "tests")
    browser.one("[type=search]").send_keys("gpu SORT[1")
    assert browser.texts("td.name a") == ["test_sort[1000]"]
    browser.reload()
    assert browser.texts("td[data-title=Runner]") == ["GPU"]


@pytest.mark.parametrize("page", ["tests", "noise", "pulls"])
def test_the_search_finds_every_word_of_a_row(browser, whole_site, page):
    browser.open(whole_site, page)
    for row in browser.rows()[:25:6]:
        browser.open(whole_site, page, q=" ".join(row.values()))
        assert row in browser.rows()


@pytest.mark.parametrize("page", ["tests", "heatmap"])
def test_a_name_is_shown_as_it_is_spelt(browser, whole_site, page):
    browser.open(whole_site, page, project=TIMED)
    assert {*SPELLINGS, *NAMESAKES} <= set(browser.script(SHOWN_NAMES))


def test_a_wildly_noisy_test_is_not_called_stable(browser, site):
    browser.open(site, "noise", q=WILD)
    (row,) = browser.rows()
    assert float(row["Noise"].rstrip("%")) > 40
    assert row["Pattern"] in ("spiky", "two-speed")


def test_what_one_run_cannot_measure_is_blank_with_a_note(browser, whole_site):
    browser.open(whole_site, "tests", project=NEW)
    (row,) = browser.rows()
    assert row["Change"] == row["Noise"] == "\N{EN DASH}"
    assert "means not measured" in browser.one(".remark").text
    browser.open(whole_site, "noise", project=NEW)
    assert "too short to measure" in browser.one("main").text


def test_noise_is_ranked_by_the_figure_that_it_draws_and_says_why(browser, site, story_db):
    browser.open(site, "noise")
    rows = browser.rows()
    (noisiest,) = query(
        story_db,
        f"from test_noise where project = '{PROJECT}' order by detectable_pct desc limit 1",
    )
    assert rows[0]["Test"].strip() == noisiest["test_id"] == WILD
    assert rows[0]["Why"] == noisiest["reason"]
    bars = [float(bar.get_attribute("value")) for bar in browser.all("progress")]
    assert bars == sorted(bars, reverse=True) and bars[0] > bars[-1]
    assert browser.texts("th[aria-sort=descending]") == ["Detectable"]
    assert {"spiky", "two-speed"} <= set(browser.texts(".glossary dt"))
    assert [row["Test"].strip() for row in rows if "muted" in row["Pattern"]] == [MUTED]
