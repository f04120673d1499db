"""The `regressions`, `noise` and `trend` commands, as a maintainer sees them."""

import os
import re
import subprocess
from datetime import date

import pytest

from benchhouse import Warehouse
from tests.support import COMMAND, query, run, run_ok, run_process, sha, write_history

DAYS = 60
LONG = "test_sample[" + "PrioritizedReplayBuffer-" * 4
HOSTILE = "test_\x9b\x07[bold]é"
SERIES = (
    {f"bench/test_a.py::test_steady[{n}]": [100 * (n + 1)] * DAYS for n in range(30)}
    | {f"bench/test_a.py::test_wide[{n}]": [100] * 20 + [80] * 40 for n in range(12)}
    | {
        f"{LONG}first]": [100] * 40 + [50] * 20,
        f"{LONG}second]": [100] * 40 + [55] * 20,
        HOSTILE: [100] * 40 + [60] * 20,
        "test_dip": [100] * 30 + [70] * 8 + [100] * 22,
        "test_dip_twice": [100] * DAYS,
        "test_gain": [100] * 30 + [150] * 30,
        "test_spiky": [60 if day % 7 == 3 else 100 for day in range(DAYS)],
        "test_sinking": [100 * 0.995**day for day in range(DAYS)],
        "bench/test_a.py::test_twin": [10] * DAYS,
        "bench/test_b.py::test_twin": [20] * DAYS,
    }
)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    write_history(folder / "lib.csv", SERIES, noise=0.005)
    write_history(folder / "young.csv", {"test_young": [5, 5]}, project="acme/young", runner="ARM")
    (folder / "pr.csv").write_text("project,runner,pr,test_id,ops\nacme/unmerged,CPU,7,test_x,1\n")
    run_ok("ingest", "--db", folder / "w.duckdb", *sorted(folder.glob("*.csv")))
    return folder / "w.duckdb"


@pytest.fixture(autouse=True)
def default_db(db, monkeypatch):
    monkeypatch.setenv("BENCHHOUSE_DB", str(db))
    monkeypatch.setenv("COLUMNS", "100")


def said(*arguments):
    """The output without its line breaks."""
    return " ".join(run_ok(*arguments).stdout.split())


def test_regressions_leads_with_the_gravest_open_incident():
    lines = run_ok("regressions", "--project", "acme/lib").stdout.splitlines()
    assert lines[:2] == [
        "2 open incidents: 2 persistent.",
        f"acme/lib: 52 tests on CPU, up to {sha(59)[:7]} (2024-02-29).",
    ]
    headings = [line.split()[2:] for line in lines if line.startswith("Incident")]
    assert headings == [
        ["persistent", "acme/lib", f"{sha(39)[:7]}..{sha(40)[:7]}", "2024-02-10"],
        ["persistent", "acme/lib", f"{sha(19)[:7]}..{sha(20)[:7]}", "2024-01-21"],
    ]
    assert any(re.match(r" +-(49|50)\.\d% [▇█]{8}▁{8} test_sample", line) for line in lines)


def test_regressions_accounts_for_what_it_does_not_list(db):
    text = said("regressions")
    noisy = len(query(db, "from regressions where verdict = 'noisy'"))
    assert noisy > 0
    assert f"Dismissed as noise: {noisy} drops" in text
    assert "Not listed: 1 test recovered" in text
    assert re.search(r"Slowly getting worse: -2\d\.\d% in test_sinking on CPU", text)
    assert "test_dip" not in text
    assert f"test_dip (back at {sha(38)[:7]})" in said("regressions", "--all")
    assert "test_spiky" in said("regressions", "--verdict", "noisy")


def test_a_large_incident_is_cut_short_until_it_is_asked_for():
    text = said("regressions")
    (incident,) = re.findall(r"and 2 more \(--incident (\d+)\)", text)
    assert text.count("test_wide") == 10
    assert said("regressions", "--incident", incident).count("test_wide") == 12


@pytest.mark.parametrize("columns", [40, 100])
@pytest.mark.parametrize(
    "command", [["regressions", "--all"], ["noise", "--limit", 99], ["trend", "test_sample"]]
)
def test_output_fits_the_window_and_long_names_stay_apart(command, columns):
    text = run_ok(*command, env={"COLUMNS": str(columns)}).stdout
    assert max(map(len, text.splitlines())) <= columns
    assert f"{LONG}first]" in "".join(text.split())
    assert f"{LONG}second]" in "".join(text.split())
    assert text.replace("\n", "").isprintable()


def test_output_that_is_not_utf8_is_drawn_in_ascii():
    outcome = run_process("regressions", env={"PYTHONIOENCODING": "ascii"})
    assert re.search(r"\^{8}_{8} test_sample", outcome.stdout)
    assert r"test_\x9b\x07[bold]\xe9" in outcome.stdout


@pytest.mark.parametrize(("no_color", "is_coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(no_color, is_coloured):
    controller, terminal = pytest.importorskip("pty").openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run(
        [*COMMAND, "regressions", "--project", "acme/young"],
        stdout=terminal,
        env=environment,
        check=True,
    )
    text = os.read(controller, 4096).decode()
    os.close(controller)
    os.close(terminal)
    assert "Too little history to tell." in text
    assert ("\x1b[" in text) == is_coloured


def test_rows_and_incidents_follow_the_same_filters(db):
    warehouse = Warehouse(db)
    day = date(2024, 1, 21)
    assert warehouse.regressions().height == 15
    assert set(warehouse.regressions(since=day, until=day)["commit_sha"]) == {sha(20)}
    assert warehouse.regressions(since=date(2024, 1, 22)).height == 3
    assert warehouse.regressions(verdicts=["recovered"])["test_id"].to_list() == ["test_dip"]
    assert warehouse.incidents()["commit_sha"].to_list() == [sha(40), sha(20)]
    assert warehouse.incidents(include_closed=True)["status"].to_list()[-1] == "recovered"
    with pytest.raises(TypeError, match="verdict"):
        warehouse.regressions(verdict="noisy")


def test_a_filter_that_matches_nothing_says_what_there_is():
    text = said("regressions", "--since", "2030-01-01")
    assert text.startswith("Nothing matches these filters.")
    assert "No measured commit is dated 2030-01-01 or later." in text
    assert "outside these filters: 15 persistent, dated 2024-01-21 to 2024-02-10." in text


def test_a_short_history_is_not_called_clean():
    assert said("regressions", "--runner", "ARM").startswith("Too little history to tell.")
    outcome = run("regressions", "--runner", "ARM", "--format", "json")
    assert outcome.json() == []
    assert "Too little history" in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["regressions", "--project", "acme/unmerged"], "no history of main for acme/unmerged"),
        (["regressions", "--project", "acme/lob"], "no project 'acme/lob': choose from acme/lib"),
        (["regressions", "--incident", 99], "no incident 99"),
        (["regressions", "--since", "2024-02-01", "--until", "2024-01-01"], "is after --until"),
        (["noise", "--project", "acme/lib", "--runner", "ARM"], "no runner 'ARM': choose from CPU"),
        (["trend", "test_spikey"], "did you mean test_spiky"),
        (["trend", "STEADY"], "did you mean test_steady"),
        (["trend", "test_steady[0-9]"], "no test matches"),
        (["trend", "test_dip", "--metric", "time"], "no metric 'time': choose from ops"),
    ],
)
def test_a_question_without_an_answer_is_an_error(arguments, message):
    outcome = run(*arguments)
    assert (outcome.status, outcome.stdout) == (2, "")
    assert message in outcome.stderr


def test_the_sample_shows_the_list_storage_drop_and_one_hardware_change(sample_db):
    text = run_ok("regressions", "--db", sample_db).stdout
    first, second = (
        next(part for part in text.split("\nIncident ") if f"..{commit}" in part)
        for commit in ("94abb50", "3cd740a")
    )
    drops = re.findall(r"-\d\d\.\d% \S+ +test_rb_(?:sample|iterate)\S+ListStorage\S+\]", first)
    assert len(drops) == 10
    assert "suite_wide" in second
    assert len(re.findall(r"% [▁-█]+ +test_", second)) == 3
    assert max(map(len, text.splitlines())) <= 100


def test_noise_ranks_the_noisiest_first():
    rows = run("noise", "--project", "acme/lib", "--format", "json").json()
    sizes = [row["detectable_pct"] for row in rows]
    assert (len(rows), sizes) == (len(SERIES), sorted(sizes, reverse=True))
    lines = run_ok("noise", "--project", "acme/lib", "--limit", 3).stdout.splitlines()
    assert "test_spiky" in lines[1]
    assert "The 3 noisiest of 52 series" in " ".join(lines)


@pytest.mark.parametrize(
    ("test", "matches"),
    [
        ("test_dip", 1),
        ("dip", 2),
        ("test_steady[1]", 1),
        ("test_steady[1", 11),
        ("test_steady[?]", 10),
        ("test_twin", 2),
        ("test_b.py::test_twin", 1),
        ("bench/*twin", 2),
    ],
)
def test_trend_takes_a_name_a_substring_or_a_glob(db, test, matches):
    rows = Warehouse(db).trend(test)
    assert rows["test_id"].n_unique() == matches
    assert rows["position"].to_list() == list(range(1, DAYS + 1)) * matches


def test_trend_marks_each_change_under_its_commit():
    lines = run_ok("trend", "test_dip").stdout.splitlines()
    axis = next(line for line in lines if line.lstrip().startswith("└")).partition("└")[2]
    assert [round(axis.index(mark) / len(axis) * DAYS) for mark in "12"] == [30, 38]
    text = " ".join(" ".join(lines).split())
    assert re.search(rf"1 {sha(30)[:7]} \(2024-01-31\) -(29|30)\.\d% recovered, incident \d", text)
    assert re.search(rf"2 {sha(38)[:7]} \(2024-02-08\) \+4\d\.\d% improved", text)


def test_trend_lists_many_matches_instead_of_charting_them():
    text = said("trend", "test_*", "--project", "acme/lib")
    assert text.startswith("52 series of 52 tests match.")
    assert "and 12 more" in text
    assert "└" not in text


def test_the_newest_commit_is_named_even_when_it_has_no_date(sample_copy):
    old = write_history("old.csv", {"test_retired": [5, 5]}, project="pytorch/rl", start=-900)
    run_ok("ingest", "--db", sample_copy, old)
    assert "up to 3cd740a." in said("regressions", "--db", sample_copy)
