"""What a clone adds: comparing tags, and an incident's cause and suspects."""

import shlex
import shutil

import duckdb
import pytest

from tests.ingest.repository import Repository
from tests.support import run_ok
from tests.warehouse.report.story import write_table

COMMITS = 40
SLOWDOWN = 21  # not measured, like every odd commit
TAGS = {"v1": 6, "v2": 31, "v3": 36}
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
    repository.git("tag", "v1.0", shas[TAGS["v1"]])
    repository.git("checkout", "-b", "v1.x", shas[2])
    backport = repository.commit("Backport")
    repository.git("tag", "v1.1")
    repository.git("checkout", "-")
    rows = [
        ["acme/lib", shas[index], test, levels[index >= SLOWDOWN] * (1 + index % 3 / 200)]
        for index in range(0, COMMITS, 2)
        for test, levels in LEVELS.items()
        if levels[index >= SLOWDOWN]
    ]
    rows += [["acme/lib", backport, test, 100] for test in ("test_same", "test_backported")]
    history = write_table(folder / "history.csv", "project commit_sha test_id ops", rows)
    rows = [
        ["acme/lib", shas[index], test, 2 if index < 12 else 1]
        for index in range(0, COMMITS, 2)
        for test in ("load", "save")
    ]
    times = write_table(folder / "times.csv", "project commit_sha test_id time_s", rows)
    db, site = folder / "released.duckdb", folder / "site"
    run_ok("ingest", "--db", db, "--git", repository.path, history, times)
    run_ok("report", "--db", db, site)
    return db, site, shas


def percent(text):
    return float(text.partition("%")[0].replace("\N{MINUS SIGN}", "-"))


def test_it_opens_on_the_latest_two_tags_with_their_means(browser, released):
    db, site, shas = released
    browser.open(site, "compare")
    assert browser.texts("h1") == ["From v2 to v3"]
    browser.open(site, "compare", a="v1", b="v2")
    suites = run_ok("compare", "--db", db, "v1", "v2", "--by", "suite", "--format", "json").json()
    (suite,) = [row for row in suites if row["metric"] == "ops"]
    summary = browser.one(".standing").text
    assert f"ops {-suite['change_pct']:.0f}% worse" in summary
    assert "did not measure v2" in summary and shas[30][:7] in summary
    browser.unfold()
    (family,) = [row for row in browser.rows() if "Family" in row]
    assert family["Family"].startswith("test_sort")
    assert percent(family["Change"]) == pytest.approx(-50, abs=1)


@pytest.mark.parametrize(
    "ends", [("v1", "v3"), ("v1.0", "v1.1"), (0, "v1"), (SLOWDOWN - 1, SLOWDOWN + 1)]
)
def test_what_it_offers_is_what_the_command_gives(browser, released, ends):
    db, site, shas = released
    earlier, later = (shas[end] if isinstance(end, int) else end for end in ends)
    browser.open(site, "compare")
    for side, ref in enumerate((earlier, later), 1):
        browser.click(f"form label:nth-child({side}) option[value='{ref}']")
    browser.click("form button")
    browser.unfold()
    assert browser.texts("h1") == [f"From {earlier[:7]} to {later[:7]}"]
    expected = run_ok("compare", "--db", db, earlier, later, "--format", "json").json()
    shown = {row["Test"].split()[0]: row for row in browser.rows() if "Test" in row}
    assert ("test_backported" in shown) == (later == "v1.1")
    assert set(shown) == {row["test_id"] for row in expected}
    for row in expected:
        cells = shown[row["test_id"]]
        assert cells["Verdict"] == row["verdict"]
        if row["change_pct"] is not None:
            numbers = [cells["Change"], *cells["95% interval"].split(" to ")]
            wanted = [row["change_pct"], row["low_pct"], row["high_pct"]]
            assert list(map(percent, numbers)) == pytest.approx(wanted, abs=0.5)


def test_a_time_that_fell_is_called_better(browser, released):
    browser.open(released[1], "compare", a="v1", b="v2")
    assert "time 100% better" in browser.one(".standing").text


def test_a_tag_on_a_release_branch_is_offered_and_a_sha_may_be_short(browser, released):
    _, site, shas = released
    browser.open(site, "compare", a=shas[0][:7], b="v1.1")
    assert browser.texts("h1") == [f"From {shas[0][:7]} to v1.1"]
    browser.open(site, "compare", a="v1.0", b="v1.1")
    assert browser.texts("h1") == ["From v1.0 to v1.1"], "although it branched off before v1.0"


@pytest.mark.parametrize(("ends", "has_reverse"), [(("v2", "v1"), True), (("v1", "main"), False)])
def test_any_other_pair_gets_a_command_that_works(browser, released, ends, has_reverse):
    db, site, _ = released
    browser.open(site, "compare", a=ends[0], b=ends[1])
    assert "does not hold the comparison" in browser.one("main").text
    assert bool(browser.all(".remark a")) == has_reverse
    assert not browser.rows()
    _, *words = shlex.split(browser.one(".command").text)
    assert words == ["compare", *ends, "--project", "acme/lib"]
    run_ok(*words, "--db", db)


def test_an_incident_leads_to_the_comparison_of_its_range(browser, released):
    _, site, shas = released
    browser.open(site, "incident", id=1)
    browser.click("main a[href^='#/compare']")
    assert browser.texts("h1") == [f"From {shas[SLOWDOWN - 1][:7]} to {shas[SLOWDOWN + 1][:7]}"]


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


def test_each_commit_that_an_incident_lists_says_so_on_its_own_page(browser, released):
    for index, standing in ((SLOWDOWN, "suspect"), (SLOWDOWN + 1, "cleared")):
        browser.open(released[1], "pr", pr=100 + index)
        assert browser.texts(".standing .badge") == ["not measured", standing]
        assert browser.all(".remark time"), "an unmeasured merge has its date from git"


def test_a_proven_culprit_is_shown_with_the_functions_that_grew(browser, released, tmp_path):
    db, shas = shutil.copyfile(released[0], tmp_path / "proven.duckdb"), released[2]
    with duckdb.connect(db) as connection:
        connection.execute(
            "insert into store.bisections values ('b', '2024-06-01', 'acme/lib', 1,"
            " 'test_sort[1]', 'culprit', ?, ?, 'Change', -50, 20)",
            shas[SLOWDOWN - 1 : SLOWDOWN + 1],
        )
        connection.execute(
            "insert into store.profiles values ('b', 'read', 50, 25, 0), ('b', 'sort', 20, 60, 100)"
        )
    run_ok("rebuild", "--db", db)
    run_ok("report", "--db", db, "site")
    browser.open(tmp_path / "site", "incident", id=1)
    assert f"Proven culprit: {shas[SLOWDOWN][:7]}" in browser.texts(".cause")
    assert "not proven" not in browser.one(".story").text
    grown = [row for row in browser.rows() if "Function" in row]
    assert grown == [{"Function": "sort", "Share before": "20%", "Share after": "60%"}]
    assert [row["Standing"] for row in browser.rows() if "Touches" in row] == ["culprit", "cleared"]
    browser.click(f"td a[href$='pr={100 + SLOWDOWN}']")
    assert browser.texts(".standing .badge") == ["not measured", "to blame"]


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
    assert "15 suspects" in browser.texts(".facts")
