"""What a clone adds: comparing tags, and an incident's cause and suspects."""

import pytest

from tests.ingest.repository import Repository
from tests.support import run_ok
from tests.warehouse.report.story import write_table

COMMITS = 40
SLOWDOWN = 21  # not measured, like every odd commit
TAGS = {"v1": 6, "v2": 31}
LEVELS = {
    "test_sort[1]": (100, 50),
    "test_sort[2]": (100, 50),
    "test_tuned": (100, 150),
    "test_same": (100, 100),
    "test_added": (None, 100),
    "test_removed": (100, None),
}


@pytest.fixture(scope="module")
def released(tmp_path_factory, clean_environment):
    """The warehouse, site and commits of a project whose only change of code is SLOWDOWN."""
    folder = tmp_path_factory.mktemp("released")
    repository, shas = Repository(folder / "clone"), []
    for index in range(COMMITS):
        (repository.path / ("sort.py" if index == SLOWDOWN else "README.md")).write_text(str(index))
        repository.git("add", ".")
        shas.append(repository.commit(f"Change {index} (#{100 + index})"))
    for tag, index in TAGS.items():
        repository.git("tag", tag, shas[index])
    rows = [
        ["acme/lib", shas[index], test, levels[index >= SLOWDOWN] * (1 + index % 3 / 200)]
        for index in range(0, COMMITS, 2)
        for test, levels in LEVELS.items()
        if levels[index >= SLOWDOWN]
    ]
    history = write_table(folder / "history.csv", "project commit_sha test_id ops", rows)
    db, site = folder / "released.duckdb", folder / "site"
    run_ok("ingest", "--db", db, "--git", repository.path, history)
    run_ok("report", "--db", db, site)
    return db, site, shas


def percent(text):
    return float(text.partition("%")[0].replace("\N{MINUS SIGN}", "-"))


def test_it_opens_on_the_latest_two_tags_with_their_means(browser, released):
    db, site, shas = released
    browser.open(site, "compare")
    assert browser.texts("h1") == ["From v1 to v2"]
    summary = browser.one(".standing").text
    (suite,) = run_ok("compare", "--db", db, "v1", "v2", "--by", "suite", "--format", "json").json()
    assert percent(summary.splitlines()[1]) == pytest.approx(suite["change_pct"], abs=0.5)
    assert f"did not measure v2; the nearest is {shas[30][:7]}, 1 commit away" in summary
    browser.unfold()
    (family,) = [row for row in browser.rows() if "Family" in row]
    assert family["Family"].startswith("test_sort")
    assert percent(family["Change"]) == pytest.approx(-50, abs=1)


@pytest.mark.parametrize("ends", [(4, 36), (2, 8), (36, 4)])
def test_any_two_commits_compare_as_the_command_compares_them(browser, released, ends):
    db, site, shas = released
    browser.open(site, "compare")
    for box, index in zip(browser.all("form input"), ends, strict=True):
        box.clear()
        box.send_keys(shas[index][:7])
    browser.click("form button")
    browser.unfold()
    earlier, later = (shas[index] for index in sorted(ends))
    assert browser.texts("h1") == [f"From {earlier[:7]} to {later[:7]}"]
    expected = run_ok("compare", "--db", db, earlier, later, "--format", "json").json()
    shown = {row["Test"].strip(): row for row in browser.rows()}
    assert set(shown) == {row["test_id"] for row in expected}
    for row in expected:
        block = f"//a[.='{row['test_id']}']/ancestor::*[self::section or self::details]"
        assert browser.driver.find_element("xpath", block).text.lower().startswith(row["verdict"])
        if row["change_pct"] is not None:
            cells = shown[row["test_id"]]
            figures = [cells["Change"], *cells["95% interval"].split(" to ")]
            wanted = [row["change_pct"], row["low_pct"], row["high_pct"]]
            assert list(map(percent, figures)) == pytest.approx(wanted, abs=0.5)


def test_an_unknown_name_is_said_to_be(browser, released):
    browser.open(released[1], "compare", a="v1", b="v9")
    assert "no measured commit of main for v9" in browser.one("main").text
    assert not browser.rows()


def test_the_suspect_is_the_change_of_code_and_not_the_measured_commit(browser, released):
    _, site, shas = released
    browser.open(site)
    assert browser.one(".cause").text.startswith("Cause: code (not proven)")
    suspects = [text for text in browser.texts(".facts") if text.startswith("Suspect")]
    assert suspects == [f"Suspect {shas[SLOWDOWN][:7]} #{100 + SLOWDOWN} Change {SLOWDOWN}"]
    browser.click("a[href^='#/incident']")
    commits = [(row["Standing"], row["Touches"]) for row in browser.rows() if "Touches" in row]
    assert commits == [("suspect", "code"), ("cleared", "docs")]
    assert "For: " in browser.one(".cases").text
    browser.open(site, "pr", pr=100 + SLOWDOWN + 1)
    assert browser.texts(".standing .badge") == ["not measured"]


def test_a_card_does_not_pick_three_suspects_out_of_many(browser, tmp_path):
    repository, rows = Repository(tmp_path / "clone"), []
    for index in range(34):
        (repository.path / "sort.py").write_text(str(index))
        repository.git("add", ".")
        commit = repository.commit(f"Change {index}")
        if not 10 <= index < 24:
            rows.append(["acme/lib", commit, "test_sort", 100 if index < 10 else 50])
    history = write_table(tmp_path / "history.csv", "project commit_sha test_id ops", rows)
    run_ok("ingest", "--git", repository.path, history)
    run_ok("report", "site")
    browser.open(tmp_path / "site")
    assert "Change" not in browser.one(".story").text
    assert browser.texts(".facts")[0] == "15 suspects"
