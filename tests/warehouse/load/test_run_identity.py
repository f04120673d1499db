"""When two readings are one run, and what a second reading changes."""

from datetime import datetime
from itertools import permutations
from pathlib import Path

import duckdb
import pytest

from benchhouse import Hints, Warehouse
from benchhouse.ingest.read import read_paths
from benchhouse.load.batches import load
from benchhouse.load.copies import is_same_run, merged
from benchhouse.store.migrate import migrate
from tests.support import query, run, run_ok, sha
from tests.warehouse.load.runs import day, measured, near, write_rows

DB = Path("benchhouse.duckdb")
LONG, SHORT, OTHER = sha(1), sha(1)[:7], sha(2)
NOON, LATER = datetime.fromisoformat("2024-01-01T12:00"), datetime.fromisoformat("2024-01-02")


def stored_run(**fields):
    flags = ["is_dirty", "is_misdated", "is_author_date", "is_off_main", "is_commit_inferred"]
    unknown = ["pr", "commit_sha", "base_sha", "run_at", "committed_at", "commit_title", "source"]
    unknown += ["git_position", "same_host", "forgotten_at", "branch", "base_branch", "metadata"]
    return dict.fromkeys([*unknown, "trailer_pr"]) | dict.fromkeys(flags, False) | fields


@pytest.mark.parametrize(
    ("one", "other", "is_copy"),
    [
        ({"commit_sha": SHORT}, {"commit_sha": LONG, "run_at": NOON}, True),
        ({"commit_sha": LONG, "run_at": NOON}, {"commit_sha": LONG, "run_at": LATER}, False),
        ({"commit_sha": LONG, "run_at": NOON}, {"commit_sha": OTHER, "run_at": NOON}, False),
        ({"commit_sha": "c1", "run_at": NOON}, {"commit_sha": "c10", "run_at": NOON}, False),
        ({"commit_sha": LONG, "branch": "main"}, {"commit_sha": LONG, "branch": "1.x"}, False),
        ({"pr": 1, "commit_sha": LONG}, {"pr": 2, "commit_sha": LONG}, False),
        ({"pr": 1, "commit_sha": OTHER}, {"pr": 1, "commit_sha": LONG}, False),
        (
            {"pr": 1, "commit_sha": OTHER, "is_commit_inferred": True},
            {"pr": 1, "commit_sha": LONG, "run_at": NOON},
            True,
        ),
    ],
)
def test_runs_with_equal_values(one, other, is_copy):
    one, other = stored_run(**one), stored_run(**other)

    assert is_same_run(one, other) == is_copy
    if is_copy:
        assert merged(one, other) == merged(other, one) == other


def reading(project, tests, **context):
    values = {"a": 101.5, "b": 202.5, "c": 303.5}
    return [{"project": project, "test_id": name, "ops": values[name]} | context for name in tests]


@pytest.mark.parametrize(
    "copies",
    [
        [("ab", SHORT, ""), ("abc", LONG, ""), ("abc", SHORT, day(0))],
        [("a", LONG, day(0)), ("ab", SHORT, ""), ("abc", SHORT, "")],
        [("abc", LONG, ""), ("abc", "", day(0)), ("abc", SHORT, day(0))],
    ],
    ids=["cut off", "only the part is dated", "joined by a third"],
)
def test_copies_merge_alike_in_any_order_and_batching(copies):
    connection = duckdb.connect()
    migrate(connection)
    calls = [[], [], []]  # each order is a project, and is loaded both file by file and at once
    for order, shuffled in enumerate(permutations(copies)):
        for place, (tests, commit, time) in enumerate(shuffled):
            for project, call in ((f"apart {order}", place), (f"together {order}", 0)):
                rows = reading(project, tests, commit_sha=commit, run_at=time)
                calls[call].append(write_rows(f"{project} {place}.csv", rows))

    for files in calls:
        assert load(connection, read_paths(files, Hints())).errors == []

    found = connection.sql(
        "select commit_sha, run_at::date::varchar, count(distinct run_key), count(*)"
        " from store.measurements left join store.runs using (run_key) group by runner_key, 1, 2"
    ).fetchall()
    assert found == [(LONG, "2024-01-01", 1, 3)] * 12
    assert not load(connection, read_paths(calls[0], Hints())).changed


def test_a_part_of_two_repeats_joins_neither_them_nor_another_test_of_equal_value():
    connection = duckdb.connect()
    migrate(connection)
    runs = [{"a": 7, "b": 1}, {"a": 7, "b": 2}, {"a": 7}, {"c": 7}]
    files = [
        write_rows(f"{at}.csv", [measured("p", 0, test_id=test, ops=run[test]) for test in run])
        for at, run in enumerate(runs)
    ]

    loaded = load(connection, read_paths(files, Hints()))

    assert (loaded.runs, loaded.known_runs, loaded.results) == (3, 1, 5)


def test_no_later_run_takes_the_key_of_one_from_before_an_upgrade():
    connection = duckdb.connect()
    migrate(connection)
    connection.execute("insert into store.former_ids values ('p', 't', 40)")

    load(connection, read_paths([write_rows("new.csv", [measured("p", 0)])], Hints()))

    assert connection.sql("select run_key from store.runs").fetchall() == [(41,)]


def test_a_push_that_repeats_an_earlier_ones_values_is_judged():
    size = {"project": "p", "test_id": "bundle", "unit": "kB"}
    rows = [size | {"commit_sha": sha(n), "run_at": day(n), "value": 800} for n in range(10)]
    pull = size | {"pr": 3, "base_sha": sha(9), "baseline_value": 800}
    rows += [
        pull | {"commit_sha": sha(n), "run_at": day(n), "value": value}
        for n, value in ((20, 1200), (21, 800), (22, 1200))
    ]

    run_ok("ingest", write_rows("sizes.csv", rows))

    assert query(DB, "select count(distinct run_id) as n from runs where pr = 3") == [{"n": 3}]
    assert run("check", "--pr", 3).status == 1


def test_a_later_direction_flag_corrects_the_earlier_and_holds_from_then_on():
    def scores(name, numbers):
        score = {"test_id": "exam", "metric": "errors", "unit": "pts"}
        rows = [
            score | {"commit_sha": sha(n), "run_at": day(n), "value": near(80 if n < 12 else 40, n)}
            for n in numbers
        ]
        return write_rows(name, rows)

    assert (
        "No open"
        in run_ok("ingest", scores("a.csv", range(20)), "--lower-is-better", "errors").stdout
    )

    said = run_ok("ingest", "a.csv", "--higher-is-better", "errors").stdout

    assert "Corrected the direction of errors for exam: higher is better." in said
    assert f"first seen at {sha(12)[:7]}: exam" in said
    run_ok("ingest", scores("b.csv", [20]))
    assert query(DB, "select points, higher_is_better from trend_summary") == [
        {"points": 21, "higher_is_better": True}
    ]


def test_a_forgotten_run_is_reported_as_such_even_when_read_more_fully():
    rows = [measured("p", 0), measured("p", 1), measured("p", 1, test_id="u")]
    run_ok("ingest", write_rows("cut.csv", rows[:2]))
    (forgotten,) = query(DB, f"select run_id from runs where commit_sha = '{sha(1)}'")
    run_ok("forget", "--yes", "--run", forgotten["run_id"])

    loaded = Warehouse(DB).ingest(write_rows("whole.csv", rows))
    said = run_ok("ingest", "whole.csv").stdout

    assert (loaded.runs, loaded.known_runs, loaded.forgotten_runs) == (0, 2, 1)
    assert "(1 run already stored).\n1 run skipped as forgotten" in said
    assert query(DB, "select commit_sha from runs") == [{"commit_sha": sha(0)}]


def test_an_export_in_which_aliases_renamed_a_test_is_a_copy():
    connection = duckdb.connect()
    migrate(connection)
    first = [measured("p", 0, test_id=name) for name in ("old", "other")]
    load(connection, read_paths([write_rows("first.csv", first)], Hints()))
    connection.execute(
        "insert into store.aliases (project, old_test_id, new_test_id, decided_at)"
        " values ('p', 'old', 'newer', now()), ('p', 'newer', 'newest', now())"
    )
    export = write_rows("export.csv", [first[0] | {"test_id": "newest"}, first[1]])

    loaded = load(connection, read_paths([export], Hints()))

    assert (loaded.runs, loaded.known_runs, loaded.changed) == (0, 1, False)
