"""A pull request's page, and the ways to it."""

import pytest

from tests.support import sha
from tests.warehouse.report.story import CHANGE, INNOCENT_PR, PR, PR_TITLE, PROJECT, SLOWED, TIMED


def test_a_culprit_is_shown_with_its_incident_and_results(browser, site):
    browser.open(site, "pr", project=PROJECT, pr=PR)
    assert browser.texts(".standing .badge") == ["to blame"]
    assert browser.one(".incident h3").text.startswith("test_sort[1000] slower")
    slowed, added = browser.rows()
    assert (slowed["Verdict"].split()[0], added["Verdict"]) == ("persistent", "new")
    assert sha(CHANGE)[:7] in slowed["Evidence"]


def test_one_on_a_slow_base_is_cleared(browser, site):
    browser.open(site, "pr", project=PROJECT, pr=INNOCENT_PR)
    assert browser.texts(".standing .badge") == ["not to blame"]
    assert "first seen at its base" in browser.one(".standing").text
    assert not browser.all(".incident")


def test_a_later_run_supersedes_an_earlier_one(browser, site):
    browser.open(site, "pr", project=PROJECT, pr=INNOCENT_PR)
    assert browser.texts("summary") == ["1 unchanged result", "1 result of earlier runs"]
    browser.unfold()
    assert [row["Baseline → result"] for row in browser.rows()] == [
        "600 ops/s → 600 ops/s",
        "600 ops/s → 200 ops/s",
    ]


def test_one_that_was_never_measured_is_a_suspect_at_most(browser, whole_site):
    browser.open(whole_site, "pr", project=TIMED, pr=5)
    assert browser.texts("h1") == [f"#5 {PR_TITLE}"]
    assert browser.texts(".standing .badge") == ["suspect"]


@pytest.mark.parametrize(
    ("page", "typed", "found"),
    [("tests", "78", "#78"), ("noise", "#77", "#77"), ("heatmap", "STABLY", "#5")],
)
def test_any_search_finds_it_by_number_or_title(browser, whole_site, page, typed, found):
    browser.open(whole_site, page)
    browser.one("[type=search]").send_keys(typed)
    assert browser.texts(".found a") == [found]
    browser.click(".found a")
    assert browser.one("h1").text.startswith(found)


def test_the_list_gives_each_ones_standing(browser, site):
    browser.open(site, "pulls")
    standings = [(row["Pull request"], row["Standing"]) for row in browser.rows()]
    assert standings == [(f"#{INNOCENT_PR}", "not to blame"), (f"#{PR}", "to blame")]


def test_a_diamond_on_a_commit_is_read_with_it_and_leads_to_its_page(browser, site):
    browser.open(site, "test", project=PROJECT, test=SLOWED)
    chart = browser.one(".chart")
    symbols = browser.traces(chart)["pulls"]["marker"]["symbol"]
    assert symbols == ["diamond", "diamond-open", "diamond-open"]
    tooltip = browser.hover(browser.point(chart, CHANGE + 1, 600))
    assert tooltip.startswith(f"PR #{INNOCENT_PR}")
    assert "Not blamed" in tooltip and "from here" in tooltip
    browser.press_mouse()
    browser.wait_until(lambda: browser.texts("h1") == [f"#{INNOCENT_PR}"])


def test_a_test_that_only_a_pull_request_measured_has_a_chart(browser, site):
    browser.open(site, "test", project=PROJECT, test="test_added")
    assert f"PR #{PR}" in browser.hover(browser.point(browser.one(".chart"), CHANGE, 50))
