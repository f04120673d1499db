"""[[detection]] rules and mutes: what they match, and what the gate makes of them."""

import json
import shutil
from pathlib import Path

import duckdb
import pytest

from benchhouse import BenchhouseError, Hints, Warehouse
from tests.support import run, sha

RULES = """
[[detection]]
metric = "time"
gate = false

[[detection]]
tests = "Budget"
limit = "1.5 us"

[[detection]]
tests = "*New*"
metric = "allocs"
limit = 4

[[detection]]
tests = "test_sort"
statistic = "median"

[[detection]]
metric = "peak_bytes"
"""


def go(times):
    return "".join(
        f"Benchmark{name}-2 1000 {time} ns/op {allocs} allocs/op\n"
        for name, (time, allocs) in times.items()
    )


def pytest_json(mean, median, day, folder="", peak=1000):
    stats = {"mean": mean, "median": median, "min": median * 0.9, "rounds": 50}
    benchmark = {
        "fullname": f"{folder}bench/test_a.py::test_sort",
        "stats": stats,
        "extra_info": {"peak_bytes": peak},
    }
    commit = {"id": sha(day), "project": "py", "time": f"2024-01-{day + 1:02}T00:00:00+00:00"}
    return json.dumps({"machine_info": {}, "commit_info": commit, "benchmarks": [benchmark]})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    (folder / "runs").mkdir()
    rows = ["project,commit_sha,run_at,test_id,metric,value,unit"]
    for day in range(14):
        start = f"go,{sha(day)},2024-01-{day + 1:02}"
        for name in ("BenchmarkA-2", "BenchmarkBudget-2"):
            rows += [f"{start},{name},time,{1000 + day % 3},ns", f"{start},{name},allocs,2,allocs"]
        (folder / "runs" / f"{day}.json").write_text(
            pytest_json(1 + day % 5, 1 + day % 3 / 100, day)
        )
    (folder / "runs" / "go.csv").write_text("\n".join(rows))
    (folder / "rules.toml").write_text(RULES)
    Warehouse(folder / "w.duckdb", config=folder / "rules.toml").ingest(
        folder / "runs", strict=True
    )
    return folder


def judge(db, text, config=None, project="go", **options):
    Path("pr.txt").write_text(text)
    check = Warehouse(db, config=config).check("pr.txt", hints=Hints(project=project), **options)
    rows = check.results.select("short_id", "metric", "verdict").rows()
    return check, {(name, metric): verdict for name, metric, verdict in rows}


def test_a_rule_can_gate_on_allocations_and_not_on_time(folder):
    check, verdicts = judge(folder / "w.duckdb", go({"A": (1500, 2)}))
    assert check.passed
    assert verdicts == {("BenchmarkA-2", "time"): "muted", ("BenchmarkA-2", "allocs"): "unchanged"}

    assert not judge(folder / "w.duckdb", go({"A": (1500, 3)}))[0].passed


def test_a_limit_holds_against_everything_even_for_a_new_test(folder):
    Path("pr.txt").write_text(go({"Budget": (1600, 2), "New": (1, 5), "Newer": (1, 4)}))

    outcome = run("check", "pr.txt", "--db", folder / "w.duckdb", "--project=go", "--accept=*")

    assert outcome.status == 1
    assert outcome.stdout.startswith("Failed: 2 results past a limit.\n")
    assert "1 us to 1.6 us. Its limit is 1.5 us." in outcome.stdout
    assert "5 allocs. Its limit is 4 allocs." in outcome.stdout


def test_rules_that_the_warehouse_lacks_apply_at_once_and_accept_takes_a_metric(folder, caplog):
    before = (folder / "w.duckdb").read_bytes()
    Path("none.toml").write_text("detection = []")
    text = go({"A": (1500, 3), "Budget": (1600, 3)})

    check, verdicts = judge(
        folder / "w.duckdb", text, "none.toml", accept=["@time", "Budget@allocs", "A-2@bytes"]
    )

    assert verdicts == {
        ("BenchmarkA-2", "time"): "accepted",
        ("BenchmarkA-2", "allocs"): "regression",
        ("BenchmarkBudget-2", "time"): "accepted",
        ("BenchmarkBudget-2", "allocs"): "accepted",
    }
    assert "`benchhouse rebuild`" in caplog.text
    assert check.warnings[-1] == "--accept A-2@bytes matches no test"
    assert (folder / "w.duckdb").read_bytes() == before


def test_the_gate_judges_the_chosen_statistic_and_the_metrics_that_rules_ask_for(folder):
    text = pytest_json(mean=1.3, median=1.3, day=20, folder="checkout/", peak=2000)

    check, verdicts = judge(folder / "w.duckdb", text, folder / "rules.toml", project="py")

    assert verdicts == {
        ("test_sort", "ops"): "regression",
        ("test_sort", "peak_bytes"): "regression",
    }
    assert check.results.filter(metric="ops")["statistic"].item() == "median"


def test_a_mute_can_name_a_metric(folder):
    warehouse = Warehouse(shutil.copy(folder / "w.duckdb", "w.duckdb"))

    warehouse.mute("Bench*A-?", metric="allocs")

    muted = warehouse.query("select test_id, metric from settings where is_muted")
    assert muted.rows() == [("BenchmarkA-2", "allocs")]


@pytest.mark.parametrize(
    ("pattern", "text", "is_match"),
    [
        ("a_b", "xa_by", True),
        ("a_b", "axb", False),
        ("100%", "1000", False),
        ("a\\b*", "a\\bc", True),
        ("t[?]", "t[é]", True),
        ("t[?]", "t[12]", False),
        ("t*", "dir/a.py::t1", True),
        ("b*", "ab", False),
    ],
)
def test_only_a_star_and_a_question_mark_are_special(folder, pattern, text, is_match):
    with duckdb.connect(folder / "w.duckdb", read_only=True) as client:
        found = client.execute("select analysis.test_matches(?, ?)", [text, pattern]).fetchall()

    assert found == [(is_match,)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("limit = 3", "limit must have a unit"),
        ('limit = "fast"', "a quantity such as"),
        ('limit = "3 parsecs"', "a quantity such as"),
        ('statistic = "p99"', "one of auto, min, median, mean"),
        ('gate = "no"', "true or false"),
    ],
)
def test_a_wrong_rule_is_refused_with_its_line(line, message):
    Path("benchhouse.toml").write_text(f"[[detection]]\n{line}\n")

    with pytest.raises(BenchhouseError, match=f"benchhouse.toml:2: .*{message}"):
        Warehouse()
