"""A pull request's page, and the ways to it."""

from collections import Counter

import pytest

from tests.support import query, run, sha
from tests.warehouse.report.story import (
    CHANGE,
    INNOCENT_PR,
    NEW,
    PR,
    PR_TITLE,
    PROJECT,
    REPEATED_PR,
    SLOWED,
    TIMED,
    TIMED_CHANGE,
    TIMED_COMMITS,
)


def test_a_culprit_is_shown_with_its_incident_and_results(browser, site):
    browser.open(site, "pr", project=PROJECT, pr=PR)
    assert browser.texts(".standing .badge") == ["failed", "to blame"]
    assert browser.one(".incident h3").text.startswith("test_sort[1000] slower")
    slowed, added = browser.rows()
    assert (slowed["Verdict"].split()[0], added["Verdict"]) == ("persistent", "new")
    assert sha(CHANGE)[:7] in slowed["Evidence"]


def test_one_on_a_slow_base_is_cleared(browser, site):
    browser.open(site, "pr", project=PROJECT, pr=INNOCENT_PR)
    assert browser.texts(".standing .badge") == ["passed"]
    assert "No incident points to it" in browser.one(".standing").text
    assert "first seen at its base" in browser.one(".standing").text
    assert not browser.all(".incident")


def test_a_later_run_supersedes_an_earlier_one(browser, site):
    browser.open(site, "pr", project=PROJECT, pr=INNOCENT_PR)
    assert browser.texts("summary") == ["1 earlier result", "1 unchanged result"]
    browser.unfold()
    assert [row["Before → after"] for row in browser.rows()] == [
        "600 ops/s → 200 ops/s",
        "600 ops/s → 600 ops/s",
    ]


def test_one_that_was_never_measured_is_a_suspect_at_most(browser, whole_site):
    browser.open(whole_site, "pr", project=TIMED, pr=5)
    assert browser.texts("h1") == [f"#5 {PR_TITLE}"]
    assert browser.texts(".standing .badge") == ["not measured", "suspect"]


@pytest.mark.parametrize(
    ("page", "typed", "found"),
    [("tests", "78", "#78"), ("noise", "#77", "#77"), ("heatmap", "STABLY", "#5")],
)
def test_any_search_finds_it_by_number_or_title(browser, whole_site, page, typed, found):
    browser.open(whole_site, page)
    browser.one("[type=search]").send_keys(typed)
    assert [text.split()[0] for text in browser.texts(".found a")] == [found]
    browser.click(".found a")
    assert browser.one("h1").text.startswith(found)


def test_the_list_gives_each_ones_standing(browser, site):
    browser.open(site, "pulls")
    standings = [(row["Pull request"], row["Check"], row["Standing"]) for row in browser.rows()]
    assert standings == [(f"#{INNOCENT_PR}", "passed", ""), (f"#{PR}", "failed", "to blame")]


def test_the_list_is_in_its_stated_order_and_dates_every_merge(browser, whole_site):
    browser.open(whole_site, "pulls", project=TIMED)
    assert "the highest number first" in browser.one(".remark").text
    merged = [(row["Pull request"].split()[0], row["Merged"]) for row in browser.rows()]
    days = [day for day in reversed(range(TIMED_COMMITS)) if day != TIMED_CHANGE]
    assert merged[:-1] == [(f"#{100 + day}", f"2024-03-{day + 1:02}") for day in days]
    assert merged[-1] == ("#5", f"2024-03-{TIMED_CHANGE + 1}")


def assert_agrees(browser, site, db, project, pr):
    browser.open(site, "pr", project=project, pr=pr)
    browser.unfold()
    checked = run("check", "--db", db, "--project", project, "--pr", pr)
    assert checked.stdout.lower().startswith(browser.one(".standing .badge").text)
    while buttons := [button for button in browser.all(".more") if button.is_displayed()]:
        buttons[0].click()
    shown = [row for row in browser.rows() if "Check" in row]
    rows = query(db, f"select check_verdict, verdict from pr_verdicts where pr = {pr}")
    assert Counter((row["Check"], row["Verdict"].partition("\n")[0]) for row in shown) == Counter(
        tuple(text.replace("suite_", "suite-").replace("_", " ") for text in row.values())
        for row in rows
    )


@pytest.mark.parametrize("pr", [PR, INNOCENT_PR])
def test_its_verdicts_are_those_of_the_check_and_the_view(browser, site, story_db, pr):
    assert_agrees(browser, site, story_db, PROJECT, pr)


def test_so_are_those_of_real_pull_requests(browser, sample_db, sample_site):
    for pr in (2308, 3252):
        assert_agrees(browser, sample_site, sample_db, "pytorch/rl", pr)


def test_so_is_that_of_repeats(browser, whole_site, story_db):
    assert_agrees(browser, whole_site, story_db, NEW, REPEATED_PR)


def test_a_diamond_on_a_commit_is_read_with_it_and_leads_to_its_page(browser, site):
    browser.open(site, "test", project=PROJECT, test=SLOWED)
    chart = browser.one(".chart")
    blamed, others = (browser.traces(chart)[name] for name in ("blamed", "pulls"))
    assert (blamed["marker"]["symbol"], len(blamed["x"])) == ("diamond", 1)
    assert (others["marker"]["symbol"], len(others["x"])) == ("diamond-open", 2)
    tooltip = browser.hover(browser.point(chart, CHANGE + 1, 600))
    assert tooltip.startswith(f"PR #{INNOCENT_PR}")
    assert "Not blamed" in tooltip and "from here" in tooltip
    browser.press_mouse()
    browser.wait_until(lambda: browser.texts("h1") == [f"#{INNOCENT_PR}"])


def test_a_test_that_only_a_pull_request_measured_has_a_chart(browser, site):
    browser.open(site, "test", project=PROJECT, test="test_added")
    assert f"PR #{PR}" in browser.hover(browser.point(browser.one(".chart"), CHANGE, 50))
