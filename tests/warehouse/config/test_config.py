from pathlib import Path

import pytest

from benchhouse.config import load_config
from benchhouse.config.schema import Detection
from benchhouse.ingest.errors import BenchhouseError


def write(text, name="benchhouse.toml", encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding=encoding)
    return Path(name)


def test_the_warehouse_is_the_flags_then_the_environments_then_the_files(monkeypatch):
    assert load_config().db == Path("benchhouse.duckdb")
    write('db = "file.duckdb"')
    assert load_config().db == Path("file.duckdb")
    monkeypatch.setenv("BENCHHOUSE_DB", "environment.duckdb")
    assert load_config().db == Path("environment.duckdb")
    assert load_config(db=Path("flag.duckdb")).db == Path("flag.duckdb")


def test_paths_are_relative_to_the_file():
    text = '[[folder]]\npath = "in"\ngit = "clone"\n[[export]]\npath = "out"\nall = true'
    config = load_config(write(text, "job/settings.toml"))
    assert config.db == Path("job/benchhouse.duckdb")
    assert (config.folders[0].path, config.folders[0].hints.git) == (
        "job/in",
        Path("job/clone"),
    )
    assert config.exports[0].path == "job/out"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rules_keep_their_order_and_are_absent_without_a_file(encoding):
    assert load_config().detection is None
    text = '[[detection]]\nconfirm_runs = 6\n[[detection]]\ntests = "io*"\nmin_change_pct = 0'
    assert load_config(write(text, encoding=encoding)).detection == (
        Detection(confirm_runs=6),
        Detection(tests="io*", min_change_pct=0),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nmemory_limt = 1", r":2: unknown key 'memory_limt'; did you mean memory_limit\?"),
        ("[[repositories]]", r":1: unknown key 'repositories'; did you mean repository\?"),
        ("[detection]", r":1: write each detection as a table headed \[\[detection\]\]"),
        (
            "[[detection]]\nconfirm_runs = 2\n[[detection]]\nconfirm_runs = 0",
            ":4: confirm_runs: Expected a whole number >= 1",
        ),
        ("[[detection]]\nconfirm_runs = 2.5", ":2: confirm_runs: Expected a whole number"),
        ("[[detection]]\nconfirm_runs = true", ":2: confirm_runs: Expected a whole number"),
        ('[[detection]]\nmin_change_pct = "5%"', ":2: min_change_pct: Expected a number"),
        ("[[detection]]\nconfidence_sigma = nan", ":2: confidence_sigma: Expected a number >= 1"),
        ('[[detection]]\nmetric = "time"\nlimit = nan', ":3: limit must be a finite number"),
        ("[[detection]]\nlimit = true", ":2: limit: Expected a number, or text in quotes"),
        ('[run]\ncommand = ""', ":2: command: Expected text in quotes, not empty"),
        ('[[detection]]\ndb = "a"', ":2: unknown key 'db' here"),
        ("\n[[repository]]", ":2: .*missing required field `name`"),
        ('[[repository]]\nname = "rl"', ':2: name must be "OWNER/REPO"'),
        ('[[repository]]\nname = "a/b"\nauthors = [1]', ":3: authors: expected text in quotes"),
        ('[[export]]\npath = "a.csv"', ":1: an export needs either a query"),
        (
            '[[export]]\npath = "a"\nall = true\nformat = "xls"',
            ":4: format: Expected one of parquet, csv",
        ),
        ('memory_limit = "lots"', ":1: memory_limit must be a size"),
        ('db = ""', ":1: db: expected text in quotes, not empty"),
        ('[run]\ncommand = "x"\ntimeout = "soon"', ":1: run: 'soon' is not a length of time"),
        ("a = " + "[" * 5000, ": is not valid TOML: it is nested too deeply"),
        ("db = here", ": is not valid TOML.*line 1"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    write(text)
    with pytest.raises(BenchhouseError, match=rf"^benchhouse\.toml{message}"):
        load_config()


def test_a_named_file_must_exist():
    with pytest.raises(BenchhouseError, match=r"other\.toml: cannot be read"):
        load_config(Path("other.toml"))


def test_the_environment_overrides_the_memory_limit(monkeypatch):
    write('memory_limit = "2GB"')
    monkeypatch.setenv("BENCHHOUSE_MEMORY_LIMIT", "512 MiB")
    assert load_config().memory_limit == "512 MiB"
    monkeypatch.setenv("BENCHHOUSE_MEMORY_LIMIT", "512")
    with pytest.raises(BenchhouseError, match="BENCHHOUSE_MEMORY_LIMIT must be a size"):
        load_config()
