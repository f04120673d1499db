import pytest

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.registry import detect
from tests.ingest.tables.reading import document, read, small_pieces

LINES = """\
{"commit_sha": 1234567, "test_id": "a", "value": 1.234, "unit": "ms", "param_values": [8, "x"]}

{"commit_sha": "1234567", "test_id": "b", "ops": "2.5", "pr": null}
{"commit_sha": "12e4567", "test_id": "c", "ops": null, "status": "failed"}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("rows", [1, 100])
def test_lines_may_differ_in_their_keys(encoding, rows, monkeypatch):
    small_pieces(monkeypatch, rows=rows)
    content = LINES.encode(encoding)
    assert detect(document(content)).name == "jsonl"
    found = read(content, "jsonl")
    assert found.select("line", "commit_sha", "metric", "value", "status", "param_values") == [
        (1, "1234567", "time", 0.001234, "ok", '["8", "x"]'),
        (3, "1234567", "ops", 2.5, "ok", None),
        (4, "12e4567", "ops", None, "failed", None),
    ]
    assert len(found.runs) == 2


@pytest.mark.parametrize("rows", [1, 100])
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"test_id": "b", "ops": 1', "truncated"),
        ("[1]", "not a JSON object"),
        ("{}", "no test_id"),
        ('{"test_id": "b", "ops": NaN}', "not finite"),
        ('{"test_id": "b", "ops": "1,234"}', "not a finite number"),
        ('{"test_id": "b", "ops": true}', "not a finite number"),
        ('{"test_id": ["b"], "ops": 1}', "plain text"),
        ('{"test_id": "b", "ops": 1, "commit_sha": 12e4567}', "in quotes"),
    ],
)
def test_a_bad_line_costs_only_itself(line, cause, rows, monkeypatch):
    small_pieces(monkeypatch, rows=rows)
    found = read(f'{line}\n{{"test_id": "a", "ops": 1}}\n', "jsonl")
    assert found.column("test_id") == ["a"]
    [reject] = found.rejects
    assert (reject.line, reject.text) == (1, line)
    assert cause in reject.reason


def test_a_key_that_is_spelt_in_two_ways_is_refused():
    with pytest.raises(InputError, match="2 columns called commit_sha"):
        read(LINES + '{"commitSha": "1234567", "test_id": "d", "ops": 1}', "jsonl")


def test_a_line_that_is_nested_too_deeply_costs_only_itself():
    found = read("[" * 100_000 + '\n{"test_id": "a", "ops": 1}\n', "jsonl")
    assert found.column("test_id") == ["a"]
    assert "nested too deeply" in found.rejects[0].reason


def test_other_json_lines_are_not_results():
    assert detect(document('{"level": "info", "message": "started"}\n' * 2)) is None
