import os
from importlib.util import find_spec

import pytest

from tests.support import run_ok
from tests.warehouse.report.story import PROJECT, build_warehouse


def require(is_there, what):
    """Skip for want of a tool, unless REQUIRE_BROWSER says that the tests must run, as in CI."""
    if not is_there:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def story_db(tmp_path_factory, clean_environment):
    return build_warehouse(tmp_path_factory.mktemp("story"))


@pytest.fixture(scope="session")
def site(story_db):
    """The report of the story's main project alone."""
    run_ok("report", "--db", story_db, "--project", PROJECT, story_db.parent / "site")
    return story_db.parent / "site"


@pytest.fixture(scope="session")
def whole_site(story_db):
    run_ok("report", "--db", story_db, story_db.parent / "whole")
    return story_db.parent / "whole"


@pytest.fixture(scope="session")
def sample_site(sample_db, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample-site")
    run_ok("report", "--db", sample_db, folder)
    return folder


@pytest.fixture(scope="session")
def running_browser():
    require(find_spec("selenium"), "selenium")
    from tests.warehouse.report.browser import CHROMIUM, DRIVER, chromium

    require(CHROMIUM and DRIVER, "chromium and chromedriver on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture
def browser(running_browser):
    """A test that uses it also fails on any script error or attempt to reach the network."""
    yield running_browser
    running_browser.emulate()
    assert running_browser.texts("[role=alert]") == []
    assert running_browser.errors() == []


@pytest.fixture
def axe(browser):
    from tests.warehouse.report.browser import AXE

    require(AXE.is_file(), "axe-core: run `npm ci`")
    return browser.accessibility_faults
