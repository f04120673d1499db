"""The report as a maintainer uses it, in headless Chromium."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from benchhouse.config import load_config
from benchhouse.store.update import updating
from tests.support import run_ok, sha, write_history
from tests.warehouse.report.story import (
    ANNOTATED,
    CHANGE,
    COMMITS,
    MARKUP,
    NOTE,
    PR,
    PROJECT,
    SIBLING,
    SLOW_HOST,
    SLOWED,
)

OPEN = ".incident[data-status=open]"


def hrefs(browser, selector):
    return [link.get_attribute("href") for link in browser.all(selector)]


def report_of(folder, series, **options):
    db = folder / "history.duckdb"
    run_ok("ingest", "--db", db, write_history(folder / "history.csv", series, **options))
    run_ok("report", "--db", db, folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def young_site(tmp_path_factory):
    """Many tests, and three commits."""
    series = {f"test_{index}": [100] * 3 for index in range(450)} | {"z": [100, 80, 100]}
    return report_of(tmp_path_factory.mktemp("young"), series)


def test_the_first_screen_lists_open_incidents_worst_first(browser, site):
    browser.open(site)
    assert browser.texts("h1") == ["2 open incidents"]
    assert browser.texts(f"{OPEN} h3") == [
        f"test_sort[1000] slower on CPU and GPU since {sha(CHANGE)[:7]}",
        f"{MARKUP} slower on CPU since {sha(50)[:7]}",
    ]
    assert all(browser.texts(f"{OPEN} .evidence"))
    assert float(browser.texts(f"{OPEN} .size strong")[0][1:-1]) == pytest.approx(40, abs=1)
    assert len(browser.all(f"{OPEN} .sparkline svg")) == 3
    assert "2024-02-29" in browser.one(".freshness .stale").text


def test_an_incident_links_to_its_commit_range_and_suspect(browser, site):
    browser.open(site)
    links = hrefs(browser, f"{OPEN}:first-child a")
    assert f"https://github.com/{PROJECT}/compare/{sha(CHANGE - 1)}...{sha(CHANGE)}" in links
    assert f"https://github.com/{PROJECT}/pull/{PR}" in links


def test_the_first_screen_does_not_wait_for_the_charting_library(browser, site):
    browser.open(site)
    browser.reload()
    assert browser.all(".sparkline svg")
    assert browser.script("return typeof Plotly") == "undefined"


def test_what_is_drifting_or_dealt_with_comes_below(browser, site):
    browser.open(site)
    titles = ["Drifting (1)", "Acknowledged (1)", "Muted (1)", "Recovered (1)", "Decisions"]
    assert browser.texts("h2") == titles
    assert browser.texts("[data-status=acknowledged] blockquote") == [MARKUP]


def test_an_incident_has_a_page_with_its_tests(browser, site):
    browser.open(site)
    browser.click(f"{OPEN} .facts a")
    assert sorted(browser.texts("td.runner")) == ["CPU", "CPU", "GPU"]


def test_an_improvement_comes_with_evidence_too(browser, site):
    browser.open(site, "test", project=PROJECT, test="test_recovered")
    assert ["better" in text for text in browser.texts("td.prose")] == [True, False]


def test_a_chart_shows_points_level_noise_changes_and_pull_requests(browser, site):
    browser.open(site, "test", project=PROJECT, test=SLOWED)
    cpu, gpu = browser.all(".chart")
    assert browser.texts("figcaption a") == ["CPU", "GPU"]
    assert cpu.rect["y"] == gpu.rect["y"]

    traces = browser.traces(cpu)
    levels, band = traces["level"]["y"], traces["noise"]["y"]
    assert len(traces["main"]["x"]) == COMMITS
    assert (levels[0], levels[-1]) == pytest.approx((1000, 600), rel=0.02)
    assert min(band) < min(levels) and max(band) > max(levels)
    assert traces["changes"]["x"] == [CHANGE + 1]
    assert (traces["pulls"]["x"], traces["pulls"]["y"]) == ([CHANGE], [600])
    assert NOTE in gpu.text and NOTE not in cpu.text


def test_hovering_shows_the_commit(browser, site):
    browser.open(site, "test", project=PROJECT, test=SLOWED)
    chart = browser.one(".chart")
    points = browser.traces(chart)["main"]
    assert f"{sha(10)[:7]} · 2024-01-11" in browser.hover(chart, points["x"][10], points["y"][10])


def test_zooming_in_names_every_commit(browser, site):
    browser.open(site, "test", project=PROJECT, test=SLOWED)
    chart = browser.one(".chart")
    browser.script("return Plotly.relayout(arguments[0], {'xaxis.range': [10.5, 13.5]})", chart)
    browser.settle()
    assert all(sha(index)[:7] in chart.text for index in (10, 11, 12))


def test_an_address_from_before_the_file_was_known_still_finds_the_test(browser, site):
    browser.open(site, "test", project=PROJECT, test="test_sort[1000]")
    assert len(browser.all(".chart")) == 2


def test_siblings_are_a_click_away(browser, site):
    browser.open(site, "test", project=PROJECT, test=SLOWED)
    assert browser.texts(".choices a") == ["200", "1000"]
    browser.click(".choices a")
    assert SIBLING.endswith(browser.one("h1").text)


def test_a_test_that_only_a_pull_request_measured_has_a_chart(browser, site):
    browser.open(site, "test", project=PROJECT, test="test_added")
    assert f"PR #{PR}" in browser.hover(browser.one(".chart"), CHANGE, 50)


def test_a_slow_host_is_a_stripe_and_a_regression_is_a_bar(browser, site):
    browser.open(site, "heatmap", project=PROJECT, runner="GPU")
    heatmap = browser.one(".heatmap")
    slowed, *others = browser.traces(heatmap)["heat"]["z"]

    def slow_runs(row):
        return [run for run, change in enumerate(row) if change < -10]

    assert slow_runs(slowed) == [SLOW_HOST, *range(CHANGE, COMMITS)]
    assert [slow_runs(row) for row in others] == [[SLOW_HOST]] * 14
    assert sha(SLOW_HOST)[:7] in browser.hover(heatmap, SLOW_HOST, 3)


def test_a_cell_of_the_heat_map_opens_its_chart(browser, site):
    browser.open(site, "heatmap", project=PROJECT, runner="GPU")
    heatmap = browser.one(".heatmap")
    browser.hover(heatmap, CHANGE, 0)
    browser.press_mouse()
    browser.wait_until(lambda: browser.texts("h1") == ["test_sort[1000]"])


def test_the_heat_map_starts_afresh_at_an_annotation(browser, site):
    browser.open(site, "heatmap", project=PROJECT, runner="GPU", q="test_new_driver")
    heatmap = browser.one(".heatmap")
    (row,) = browser.traces(heatmap)["heat"]["z"]
    assert min(row[ANNOTATED:SLOW_HOST]) > -10
    assert NOTE in heatmap.text


def test_a_column_sorts_both_ways(browser, site):
    browser.open(site, "tests")
    browser.click("th:nth-child(4) button")
    assert browser.texts("td.name a")[0] == "test_sort[1000]"
    browser.click("th:nth-child(4) button")
    assert browser.texts("td.name a")[-2:] == ["test_sort[1000]", "test_added"]


def test_the_noisiest_test_ranks_first(browser, site):
    browser.open(site, "noise")
    assert browser.texts("td.name a")[0] == "test_jumpy"


@pytest.mark.parametrize("page", ["", "tests", "noise", "test"])
def test_markup_in_a_name_is_shown_as_text(browser, site, page):
    browser.open(site, page, project=PROJECT, test=MARKUP)
    assert MARKUP in browser.one("main").text
    assert not browser.all("main script, main b")


def test_markup_stays_text_in_axis_labels_and_tooltips(browser, site):
    browser.open(site, "heatmap", q="<script>")
    assert "".join(browser.texts(".ytick")) == MARKUP
    assert MARKUP in browser.hover(browser.one(".heatmap"), 3, 0)


def test_the_page_and_its_charts_follow_dark_mode(browser, site):
    def colors():
        level = browser.traces(browser.one(".chart"))["level"]
        return browser.one("body").value_of_css_property("background-color"), level["line"]["color"]

    browser.open(site, "test", project=PROJECT, test=SLOWED)
    light, light_chart = colors(), browser.one(".chart")
    browser.emulate(scheme="dark")
    # The page hears of the change some frames later, and then draws new charts.
    browser.wait_until(lambda: light_chart not in browser.all(".chart"))
    browser.settle()
    assert set(colors()).isdisjoint(light)


@pytest.mark.parametrize("page", ["", "tests", "noise", "test", "heatmap"])
def test_a_narrow_window_needs_no_sideways_scrolling(browser, site, page):
    browser.emulate(width=360)
    browser.open(site, page, project=PROJECT, test=SLOWED)
    assert browser.script("return document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("page", ["test", "incident", "heatmap", "constructor"])
def test_an_outdated_address_says_so(browser, site, page):
    browser.open(site, page, project=PROJECT, test="gone", runner="gone", id=999)
    assert browser.texts("h1") == ["Not in this report"]


def test_each_chart_has_an_address_that_survives_a_reload(browser, site):
    browser.open(site, "test", project=PROJECT, test=SLOWED)
    browser.click("figure:last-child figcaption a")
    browser.reload()
    assert browser.texts("figure[aria-current] figcaption a") == ["GPU"]


def test_the_search_filters_as_you_type_and_is_kept_in_the_address(browser, site):
    browser.open(site, "tests")
    browser.one("[type=search]").send_keys("gpu SORT[1")
    assert browser.texts("td.name a") == ["test_sort[1000]"]
    browser.reload()
    assert browser.texts("td.runner") == ["GPU"]


def test_it_works_in_a_subfolder_of_a_web_server(browser, site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            browser.driver.get(f"http://127.0.0.1:{server.server_port}/{site.name}/#/heatmap")
            browser.settle()
        finally:
            server.shutdown()
    assert "test_jumpy" in browser.one(".heatmap").text


def test_a_short_history_is_not_called_free_of_regressions(browser, young_site):
    browser.open(young_site)
    assert browser.texts("h1") == ["Too little history to judge"]


def test_a_large_suite_is_shown_in_parts(browser, young_site):
    browser.open(young_site, "tests")
    browser.click(".more")
    assert len(browser.texts("td.name")) == 200
    browser.open(young_site, "heatmap")
    assert "400 of 451" in browser.one("figure").text
    assert browser.texts(".ytick")[-1] == "z"


def test_an_empty_warehouse_says_so(browser):
    with updating(load_config()):
        pass
    run_ok("report", "site")
    browser.open(Path("site").absolute())
    assert browser.texts("h1") == ["No benchmark results yet"]


def test_only_a_project_named_like_a_repository_links_to_github(browser, tmp_path):
    browser.open(report_of(tmp_path, {"test_a": [100] * 15 + [50] * 15}, project="in-house"))
    assert browser.all(OPEN)
    assert not browser.all("a[href^=http]")


def test_a_page_left_open_while_the_report_is_rewritten_asks_for_a_reload(browser, site, tmp_path):
    copy = shutil.copytree(site, tmp_path / "site")
    browser.open(copy)
    for path in copy.glob("*/heatmap-*"):
        path.unlink()
    browser.open(copy, "heatmap")
    assert "reload the page" in browser.one("[role=alert]").text
    assert "ERR_FILE_NOT_FOUND" in "".join(browser.errors())
    browser.open(copy)
