"""The lists of tests and of noise."""

from tests.support import query
from tests.warehouse.report.story import MUTED, NEW, PROJECT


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
    assert browser.texts("td.runner") == ["GPU"]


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
    assert rows[0]["Test"].strip() == noisiest["test_id"] == "test_jumpy"
    assert rows[0]["Why"] == noisiest["reason"]
    bars = [box["width"] for box in browser.boxes(".bar i")]
    assert bars == sorted(bars, reverse=True) and bars[0] > bars[-1]
    assert browser.texts("th[aria-sort=descending]") == ["One run shows"]
    assert {"spiky", "two-speed"} <= set(browser.texts(".glossary dt"))
    assert [row["Test"].strip() for row in rows if "muted" in row["Pattern"]] == [MUTED]
