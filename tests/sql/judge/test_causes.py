"""An incident's cause, its suspects and its next step."""

import pytest

from benchhouse import BenchhouseError, Warehouse
from tests.sql.judge.story import APP, LIB, app_id
from tests.support import run, run_ok, sha


@pytest.mark.parametrize(
    ("name", "cause", "evidence"),
    [
        ("code", "code", "(app/core.py)"),
        ("docs", "environment", "changes only CI files named for other jobs, docs and tests"),
        ("own", "benchmark", "benchmarks/test_own.py"),
        ("helper", "benchmark", "benchmarks/conftest.py"),
        ("neighbour", "code", "(app/core.py)"),
        ("lock", "dependency", "uv.lock"),
        ("adapted", "dependency", "(uv.lock)"),
        ("release", "unknown", "A dependency or the toolchain changed"),
        ("workflow", "environment", ".github/workflows/benchmarks.yml"),
        ("configured", "environment", "changes only docs"),
        ("mixed", "unknown", "(app/core.py). The CI set-up changed"),
        ("gained", "dependency", "acme/lib gained 1 commit between the runs"),
        ("upstream", "dependency", "acme/lib itself got slower"),
        ("parser", "code", "source changed in 3 commits"),
        (LIB, "code", "lib/tensor.py"),
        ("new-cpu", "environment", "The CPU changed from Xeon to EPYC"),
        ("upgrade", "dependency", "numpy changed from 1.26.4 to 2.0.0"),
        ("nightly", "unknown", "torch changed from 2.4.0.dev14 to 2.4.0.dev15, as it often does"),
        (
            "rerun",
            "environment",
            f"{sha(11)[:7]} was at the old level at first, and at the new one"
            " when measured again on 2024-01-16",
        ),
        ("orphan", "unknown", "What acme/unheard-of gained between the runs is not known"),
        ("swap", "unknown", "What changed in the range is not known."),
    ],
)
def test_each_cause_comes_with_its_evidence(story, name, cause, evidence):
    incident = story.incident(name)

    assert incident["cause"] == cause
    assert evidence in incident["cause_reason"]


def test_what_differs_between_any_two_runs_is_no_evidence(story):
    assert story.incident("pool")["cause_reason"] == "What changed in the range is not known."


def test_an_old_commit_that_is_still_fast_rules_out_the_environment(story):
    first = story.view("evidence", "control")[0]

    assert (first["cause"], first["is_for"], first["is_decisive"]) == ("environment", False, True)
    assert first["statement"].startswith(f"{sha(14)[:7]} was still at the old level")


def test_every_commit_of_a_range_is_a_suspect_and_the_likeliest_comes_first(story):
    suspects = story.view("suspects", "parser")
    found = [(row["pr"], row["is_measured"], row["touches"], row["is_cleared"]) for row in suspects]

    assert found == [
        (1053, False, ["code"], False),
        (1052, False, ["code"], False),
        (1051, False, ["code"], False),
        (1055, True, ["docs"], True),
        (1054, False, ["docs"], True),
    ]
    assert (suspects[0]["commit_sha"], suspects[0]["author"]) == (story.shas[53], "t")
    assert story.incident("parser")["suspect_prs"] == [1053, 1052, 1051]


@pytest.mark.parametrize("name", ["docs", "gained", "rerun", "new-cpu"])
def test_no_commit_is_blamed_when_the_cause_lies_elsewhere(story, name):
    assert [row["is_cleared"] for row in story.view("suspects", name)] == [True]
    assert story.incident(name)["suspect_prs"] == []


@pytest.mark.parametrize("name", ["upstream", "upgrade"])
def test_a_likelier_dependency_neither_blames_a_commit_nor_clears_it(story, name):
    [suspect] = story.view("suspects", name)

    assert not suspect["is_cleared"]
    assert suspect["reason"].endswith("The likelier cause is a dependency.")
    assert story.incident(name)["suspect_prs"] == []
    assert story.view("next_steps", name)[0]["action"] == "bisect"


def test_a_guessed_order_names_no_suspect(sample_db):
    assert Warehouse(sample_db).query("from suspects").is_empty()


@pytest.mark.parametrize(
    ("name", "action"),
    [("rerun", "annotate"), ("pool", "bisect"), ("code", "bisect"), ("fixed", "nothing")],
)
def test_the_next_step_suits_what_is_known(story, name, action):
    assert story.view("next_steps", name)[0]["action"] == action


@pytest.mark.parametrize(
    ("kind", "paths"),
    [
        (
            "code",
            "src/lib.rs django/test/client.py pkg/doc/render.go CMakeLists.txt .cargo/config.toml",
        ),
        ("code", "src/workbench.py src/spinlock.h torchrl/data/examples.py src/performance.py"),
        (
            "benchmark",
            "benches/sort.rs perf/array.jl asv.conf.json src/jmh/java/A.java tests/benchmarks/a.py",
        ),
        (
            "dependency",
            "Cargo.lock go.sum package-lock.json requirements-dev.txt benchmarks/requirements.txt",
        ),
        ("ci", ".github/workflows/a.yml .gitlab-ci.yml Dockerfile .pre-commit-config.yaml"),
        ("tests", "test/a.jl pkg/a_test.go app/tests/a.py src/test/java/A.java web/a.spec.ts"),
        ("docs", "README benchmarks/README.md docs/requirements.txt tutorials/a.py LICENSE.txt"),
    ],
)
def test_files_of_the_usual_languages_are_told_apart(story, kind, paths):
    sql = "select path from unnest($1) as _(path) where analysis.path_kind(path) != $2"

    assert story.rows(sql, paths.split(), kind) == []


def test_an_ack_records_the_true_cause_and_a_later_one_adds_to_it(story, tmp_path):
    story = story.copy(tmp_path)
    number = story.incident("code")["incident_id"]
    link = "https://example.org/issues/7"

    run_ok(
        "ack",
        number,
        "--db",
        story.warehouse.db,
        "--cause",
        "environment",
        "--link",
        link,
        "--note",
        "x",
    )
    incident = story.warehouse.ack(number, owner="core team", note="").row(0, named=True)

    found = [incident[name] for name in ("cause", "owner", "link", "note", "suspect_prs")]
    assert found == ["environment", "core team", link, None, []]
    assert story.rows("select cause, owner from triage") == [
        {"cause": "environment", "owner": "core team"}
    ]


def test_an_ack_refuses_what_is_no_cause_or_no_link(story):
    with pytest.raises(BenchhouseError, match="choose from code, benchmark"):
        story.warehouse.ack(1, cause="gremlins")
    with pytest.raises(BenchhouseError, match="not an http or https address"):
        story.warehouse.ack(1, link="javascript:alert(1)")


def test_a_misspelt_setting_is_refused_with_its_line(tmp_path):
    (tmp_path / "benchhouse.toml").write_text('[[causes]]\nproject = "a"\nbenchmarks = ["b/"]\n')

    outcome = run("regressions")

    assert outcome.status == 2
    assert "3: unknown key 'benchmarks'; did you mean benchmark?" in outcome.stderr


def test_the_shared_cases_of_a_slow_rerun_and_a_stopped_test(shared, tmp_path):
    db = tmp_path / "w.duckdb"
    for case in ("slow-rerun", "stopped-test"):
        run_ok("ingest", "--db", db, "--project", case, shared / "cases" / case)

    assert Warehouse(db).incidents()["cause"].to_list() == ["environment"]
    assert "Stopped reporting:\n  lost" in run_ok("regressions", "--db", db).stdout


def test_following_the_next_steps_settles_an_incident(story, tmp_path):
    before = story.incident("parser")["incident_id"]
    story = story.copy(tmp_path)
    measured = [("parser", 52, 60), ("parser", 51, 100), ("mixed", 35, 60)]
    rows = [f"{APP},{story.shas[at]},2024-06-01,{app_id(name)},{ops}" for name, at, ops in measured]
    (tmp_path / "more.csv").write_text("\n".join(["project,commit_sha,run_at,test_id,ops", *rows]))

    story.warehouse.ingest(tmp_path / "more.csv")

    parser = story.incident("parser")
    assert (parser["incident_id"], parser["commits"], parser["suspect_prs"]) == (before, 1, [1052])
    assert story.incident("mixed")["cause"] == "environment"
