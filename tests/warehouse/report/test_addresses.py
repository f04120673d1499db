"""Addresses, the choice of project, and serving the site."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.warehouse.report.story import NEW, PROJECT, SLOWED, TIMED

OF_GPU = {"project": PROJECT, "runner": "GPU"}


# All but the last two were documented by release 0.1.0, and must keep working.
@pytest.mark.parametrize(
    ("page", "parameters", "title"),
    [
        ("", {}, "3 open incidents"),
        ("incident", {"id": 1}, "Incident 1"),
        ("test", {**OF_GPU, "test": SLOWED, "metric": "ops"}, "test_sort[1000]"),
        ("test", {"project": PROJECT, "test": "test_sort[1000]"}, "test_sort[1000]"),
        ("tests", {"q": "sort"}, "Tests"),
        ("heatmap", {**OF_GPU, "names": "all", "older": "all", "q": "sort"}, "Heat map of GPU"),
        ("noise", {}, "Noisiest tests"),
        ("heatmap", {"project": TIMED}, "Heat map of ARM"),
        ("heatmap", {"runner": "GPU"}, f"Heat map of {PROJECT} · GPU"),
    ],
)
def test_an_address_opens_its_page(browser, whole_site, page, parameters, title):
    browser.open(whole_site, page, **parameters)
    assert browser.texts("h1") == [title]


@pytest.mark.parametrize("page", ["test", "incident", "heatmap", "pr", "constructor"])
def test_an_outdated_address_says_so(browser, whole_site, page):
    for parameters in ({}, {"project": PROJECT, "test": "gone", "id": 999, "pr": 999}):
        browser.open(whole_site, page, runner="gone", **parameters)
        assert browser.texts("h1") == ["Not in this report"]
        assert "undefined" not in browser.one("main").text


def test_the_chosen_project_is_kept_in_the_address_and_across_pages(browser, whole_site):
    browser.open(whole_site)
    browser.click(f"option[value='{TIMED}']")
    assert browser.address() == ("", {"project": TIMED})
    assert browser.texts("h1") == ["1 open incident"]
    browser.click("header a[href^='#/tests']")
    assert set(browser.texts("td[data-title=Runner]")) == {"ARM"}
    browser.click("td.name a")
    browser.click(f"option[value='{NEW}']")
    assert browser.texts("td.name a") == ["test_a"]
    browser.open(whole_site, project="gone")
    assert "no project gone" in browser.one("main").text


def test_each_chart_has_an_address_that_survives_a_reload(browser, site):
    browser.open(site, "test", project=PROJECT, test=SLOWED)
    browser.click("figure:last-child figcaption a")
    browser.reload()
    assert browser.texts("figcaption a") == ["GPU", "CPU"]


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


def test_a_page_left_open_while_the_report_is_rewritten_asks_for_a_reload(browser, site, tmp_path):
    copy = shutil.copytree(site, tmp_path / "site")
    browser.open(copy)
    for path in copy.glob("*/heatmap-*"):
        path.unlink()
    browser.open(copy, "heatmap")
    assert "reload the page" in browser.one("[role=alert]").text
    assert "ERR_FILE_NOT_FOUND" in "".join(browser.errors())
    browser.open(copy)
