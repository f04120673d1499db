"""The first screen, an incident's page and what got faster."""

import re
from pathlib import Path

import pytest

from benchhouse.config import load_config
from benchhouse.store.update import updating
from tests.support import query, run_ok, sha, write_history
from tests.warehouse.report.story import (
    CHANGE,
    MARKUP,
    OWNER,
    PR,
    PROJECT,
    SPED_UP,
    TICKET,
    TIMED,
    TIMED_CHANGE,
    WIDE,
)

OPEN = ".incident[data-status=open]"


def test_the_first_screen_lists_open_incidents(browser, site):
    browser.open(site)
    assert browser.texts("h1") == ["2 open incidents"]
    assert browser.texts(f"{OPEN} h3") == [
        f"test_sort[1000] slower on CPU and GPU since {sha(CHANGE)[:7]}",
        f"{MARKUP} slower on CPU since {sha(50)[:7]}",
    ]
    assert all(browser.texts(f"{OPEN} .story p:not([class])"))
    assert float(browser.texts(f"{OPEN} .size strong")[0][1:-1]) == pytest.approx(40, abs=1)
    assert len(browser.all(f"{OPEN} .sparkline .level")) == 3
    assert "2024-02-29" in browser.one(".freshness .stale").text


def test_cards_follow_the_rank_and_give_the_cause(browser, whole_site, story_db):
    incidents = query(story_db, "from incidents where status = 'open' order by rank")
    browser.open(whole_site)
    cards = browser.texts(OPEN)
    assert len(cards) == len(incidents) == 3
    for card, incident in zip(cards, incidents, strict=True):
        assert f"Incident {incident['incident_id']} " in card
        assert incident["cause_reason"] in card


def test_a_card_links_to_its_commit_range_and_suspect(browser, site):
    browser.open(site)
    links = browser.hrefs(f"{OPEN}:first-child a")
    assert f"https://github.com/{PROJECT}/compare/{sha(CHANGE - 1)}...{sha(CHANGE)}" in links
    assert any(link.endswith(f"#/pr?project=acme%2Flib&pr={PR}") for link in links)


def test_the_first_screen_does_not_wait_for_the_charting_library(browser, sample_site):
    browser.open(sample_site)
    browser.reload()
    assert browser.all(".sparkline .level")
    assert browser.script("return typeof Plotly") == "undefined"


def test_what_is_drifting_or_dealt_with_comes_below(browser, site):
    browser.open(site)
    titles = ["Drifting (1)", "Acknowledged (1)", "Muted (1)", "Recovered (1)", "Decisions"]
    assert browser.texts("section h2") == titles
    assert browser.texts("[data-status=acknowledged] blockquote") == [MARKUP]
    assert OWNER in browser.one("[data-status=acknowledged]").text
    assert TICKET in browser.hrefs("[data-status=acknowledged] a")


def test_the_address_of_a_withdrawn_incident_says_why(browser, site):
    browser.open(site)
    acks = [row["On"] for row in browser.rows() if row["Decision"] == "ack"]
    assert sorted("(withdrawn)" in text for text in acks) == [False, True]
    links = browser.all("td a[href^='#/incident']")
    [gone] = [link.text.split()[1] for link in links if "(withdrawn)" in link.text]
    browser.open(site, "incident", id=gone)
    assert browser.texts("h1") == [f"Incident {gone} was withdrawn"]


def test_an_incident_has_a_page_with_its_suspects_and_tests(browser, whole_site):
    browser.open(whole_site, project=TIMED)
    browser.click(f"{OPEN} a[href^='#/incident']")
    test, suspect = browser.rows()
    assert suspect["Commit"].startswith(f"{sha(TIMED_CHANGE)[:7]} #5 Sort")
    assert (suspect["Standing"], test["Test"].split()[0]) == ("suspect", "test_parse")


def test_on_a_phone_an_incident_leads_with_its_chart_and_tests(browser, site):
    browser.emulate(width=390, height=800)
    browser.open(site)
    browser.click(f"{OPEN} a[href^='#/incident']")
    assert browser.texts("section h2")[:2] == ["Largest drop: test_sort[1000]", "Tests"]
    assert browser.boxes(".chart")[0]["top"] < 800
    assert browser.boxes("td.name")[0]["top"] < 1600


def test_what_an_incident_counts_as_faster_is_on_the_faster_page(browser, tmp_path):
    """Half of a suite loses and half gains, as on a new host: long ago, and at the last commit."""
    series = {f"test_{n}": [100] * 30 + [50 + 150 * (n % 2)] * 30 for n in range(20)}
    latest = {test: values[:31] for test, values in series.items()}
    files = [
        write_history(tmp_path / f"{project}.csv", history, project=project)
        for project, history in (("old", series), ("latest", latest))
    ]
    run_ok("ingest", *files)
    run_ok("report", "site")
    for project, gains in (("old", ["10"]), ("latest", [])):
        browser.open(tmp_path / "site", project=project)
        claimed = re.findall(r"\b([1-9]\d*) (?:\w+ )?faster", browser.one(".story").text)
        browser.open(tmp_path / "site", "faster", project=project)
        assert claimed == re.findall(r"(\d+) tests faster", browser.one("main").text) == gains


def test_a_longer_time_is_given_both_ways(browser, whole_site):
    browser.open(whole_site, project=TIMED)
    assert browser.one(".size").text.splitlines()[:2] == ["−20%", "time +25%"]  # noqa: RUF001
    browser.click(".sparkline")
    assert "time +25%" in browser.rows()[0]["Change"]
    assert "a time that rises 25% is shown as −20%" in browser.one("footer").text  # noqa: RUF001


def test_what_got_faster_is_listed_and_a_recovery_says_that_it_is_one(browser, site):
    browser.open(site, "faster")
    cards = dict(zip(browser.texts("h3"), browser.texts("article"), strict=True))
    gain = cards.pop(f"test_tuned faster on CPU since {sha(SPED_UP)[:7]}")
    assert "undid" not in gain
    assert ["It undid a regression." in card for card in cards.values()] == [True, True]


def test_a_short_history_is_not_called_free_of_regressions(browser, whole_site):
    browser.open(whole_site, project=WIDE)
    assert browser.texts("h1") == ["Too little history to judge"]


def test_a_test_that_is_no_longer_measured_is_named_and_its_incident_folded(browser, tmp_path):
    series = {"test_gone": [100] * 15 + [50] * 15 + [None] * 30, "test_kept": [100] * 60}
    run_ok("ingest", write_history(tmp_path / "history.csv", series, project="in-house"))
    run_ok("report", "site")
    browser.open(Path("site").absolute())
    assert browser.texts("h1") == ["No open incidents in tests that are still measured"]
    assert not browser.all(OPEN)
    browser.unfold()
    assert browser.all(OPEN)
    assert [(row["Test"].strip(), row["Commits missed"]) for row in browser.rows()] == [
        ("test_gone", "30")
    ]
    assert not browser.all("a[href^=http]"), "the project is not named like a GitHub repository"


def test_an_empty_warehouse_says_so(browser):
    with updating(load_config()):
        pass
    run_ok("report", "site")
    browser.open(Path("site").absolute())
    assert browser.texts("h1") == ["No benchmark results yet"]
