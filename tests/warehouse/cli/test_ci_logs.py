"""No name can give orders to the CI service that shows a command's output."""

import csv
import io
import re
import subprocess

import pytest

from tests.support import COMMAND, run, run_ok, write_history

NAMES = ["::error::boom", "a ##[error]boom", "##vso[task.complete]", f"{'x' * 150} ::warning::boom"]
ORDER = re.compile(r"^\s*::|##[a-z]*\[", re.MULTILINE)
ON_ACTIONS = {"GITHUB_ACTIONS": "true"}
SQL = r"select distinct test_id, runner from results union all select e'a\n ::error::b', ''"


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ci_logs")
    series = {name: [100] * 20 + [50] * 10 for name in NAMES}
    series |= {f"steady_{index}": [100] * 30 for index in range(12)}
    history = write_history(folder / "main.csv", series, runner="::add-mask::CPU")
    added = run_ok("ingest", "--db", folder / "w.duckdb", history)
    assert not ORDER.search(added.stdout + added.stderr)
    return folder / "w.duckdb"


@pytest.mark.parametrize("output_format", ["table", "csv", "json", "markdown"])
@pytest.mark.parametrize(
    "command", [["query", SQL], ["trend", "boom"], ["trend", NAMES[0]], ["regressions"], ["noise"]]
)
def test_no_line_is_a_workflow_command(db, command, output_format):
    outcome = run(*command, "--db", db, "--format", output_format, env=ON_ACTIONS)

    assert re.search("boom|add-mask", outcome.stdout + outcome.stderr)
    assert not ORDER.search(outcome.stdout + outcome.stderr)


def test_json_and_csv_keep_the_names(db, tmp_path):
    query = ["query", SQL, "--db", db, "--format"]
    with (tmp_path / "out.csv").open("w") as file:
        subprocess.run([*COMMAND, *query, "csv"], stdout=file, env=ON_ACTIONS, check=True)

    assert set(NAMES) < {row["test_id"] for row in run(*query, "json", env=ON_ACTIONS).json()}
    for text in ((tmp_path / "out.csv").read_text(), run(*query, "csv").stdout):
        assert set(NAMES) < {row[0] for row in csv.reader(io.StringIO(text))}
