"""`benchhouse report`, without a browser."""

import re
import sys
from pathlib import Path

from tests.support import run, run_ok
from tests.warehouse.report.story import NEW, PROJECT, TIMED


def test_it_names_a_front_page_whose_files_all_lie_beside_it(sample_db, sample_site):
    outcome = run_ok("report", "--db", sample_db, "out/site")
    page = Path("out/site/index.html")
    assert str(page) in outcome.stdout
    addresses = re.findall(r'(?:src|href)="(?!#|data:)([^"]+)"', page.read_text(encoding="utf-8"))
    assert [(page.parent / address).is_file() for address in addresses] == [True] * 2
    again, before = (
        {path.name for path in site.glob("*/*")} for site in (page.parent, sample_site)
    )
    assert again == before, "writing again changes only the front page"


def test_without_plotly_it_says_how_to_install_it(sample_db, monkeypatch):
    monkeypatch.setitem(sys.modules, "plotly", None)
    outcome = run("report", "--db", sample_db, "site")
    assert outcome.status == 2
    assert "pip install plotly" in outcome.stderr
    assert not Path("site").exists()


def test_a_missing_warehouse_is_an_error_that_creates_nothing():
    outcome = run("report", "site")
    assert outcome.status == 2
    assert "no warehouse" in outcome.stderr
    assert list(Path().iterdir()) == []


def test_one_projects_report_holds_nothing_of_the_others(site, whole_site):
    def text(folder):
        return "".join(path.read_text(encoding="utf-8") for path in folder.glob("*/*.js"))

    alone, whole = text(site), text(whole_site)
    for private in (TIMED, NEW, "test_parse", "new kernel", "stably"):
        assert private in whole and private not in alone


def test_an_unknown_project_is_an_error_that_names_the_known_ones(story_db):
    outcome = run("report", "--db", story_db, "--project", "acme/lob", "site")
    assert outcome.status == 2
    assert f"choose from {PROJECT}" in outcome.stderr
    assert not Path("site").exists()
