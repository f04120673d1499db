"""Which of a table's columns is which. The names are those of the `results` view."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from urllib.parse import unquote

from ..errors import InputError
from .table import column_key

RUN_COLUMNS = (
    "run_id", "project", "runner", "environment", "pr", "commit_sha", "base_sha", "run_at",
    "committed_at", "commit_title", "commit_order", "order_basis", "same_host", "source",
    "time_of_day", "branch", "base_branch", "is_dirty", "is_author_date", "metadata",
)  # fmt: skip
TEST_COLUMNS = (
    "test_id", "metric", "unit", "original_unit", "higher_is_better", "param_values", "status",
    "named_params",
)  # fmt: skip
FIGURE_COLUMNS = (
    "value", "baseline_value", "ops", "baseline_ops", "spread", "mean_s", "max_s", "median_s",
    "min_s",
)  # fmt: skip
JSON_COLUMNS = ("param_values", "named_params", "metadata")
_READ = {*RUN_COLUMNS, *TEST_COLUMNS, *FIGURE_COLUMNS, "samples", "source_line"}

# Other names that a column goes by, best first. They count only where its own name is absent.
_ALIASES = {
    "test_id": ("test", "benchmark", "test_name", "benchmark_name", "name", "metric"),
    "commit_sha": ("commit", "sha", "commit_hash", "commit_id", "git_sha", "git_hash", "revision"),
    "run_at": ("timestamp", "datetime", "date_time", "date", "time"),
    "runner": ("machine",),
    "pr": ("pr_number", "pull_request"),
    "unit": ("units",),
}
_VALUE_ALIASES = ("mean", "score", "duration")  # beside a unit; else a wide table's metrics

# What gives away the export of another view, which may well have test_id, commit_sha and value.
_OTHER_VIEWS = (
    {"verdict", "reason"}, {"verdict", "incident_id"}, {"noise_pct"}, {"level_before"},
    {"result_count"}, {"merged_pr"}, {"merge_sha"}, {"decided_at"}, {"category", "job"},
    {"old_test_id"},
)  # fmt: skip
NEEDED = "needs the columns test_id and either ops, or value and unit"
_NULL_PARTITIONS = ("__HIVE_DEFAULT_PARTITION__", "NULL")


def known_names(header: Sequence[str]) -> list[str | None]:
    """The name of each column that is read, and None for the others."""
    keys = [column_key(name).replace("_", "") for name in header]
    names = {name.replace("_", ""): name for name in _READ}
    has_unit = "unit" in keys or "units" in keys
    for name, aliases in (_ALIASES | {"value": _VALUE_ALIASES if has_unit else ()}).items():
        present = [key for alias in (name, *aliases) if (key := alias.replace("_", "")) in keys]
        names.update(dict.fromkeys(present[:1], name))
    if names.get("date") == "run_at":
        names["time"] = "time_of_day"
    if "sourceline" not in keys or "source" not in keys:
        del names["source"], names["sourceline"]
    return [names.get(key) for key in keys]


def is_long(header: Sequence[str]) -> bool:
    names = known_names(header)
    return "test_id" in names and ("value" in names or "ops" in names)


def is_other_view(header: Iterable[str]) -> bool:
    return any(marks <= set(map(column_key, header)) for marks in _OTHER_VIEWS)


def is_export(header: Collection[str]) -> bool:
    return "run_id" in header and "source_line" in header


def long_names(source: str, header: Sequence[str], line: int | None = None) -> list[str | None]:
    """As `known_names`, or InputError unless the header is that of a table of results."""
    if is_other_view(header):
        raise InputError(source, "is an export of another view; only `results` can be ingested")
    if not is_long(header):
        raise InputError(source, NEEDED, line)
    names = known_names(header)
    refuse_repeated(source, names, line)
    return names


def refuse_repeated(source: str, names: Iterable[str | None], line: int | None) -> None:
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise InputError(source, f"has {count} columns called {name}; keep one of them", line)


def ignored_note(source: str, header: Sequence[str], names: Sequence[str | None]) -> list[str]:
    """A warning about columns that are not read, since one of them may be misspelt."""
    ignored = [text.strip() for text, name in zip(header, names, strict=True) if not name]
    if is_export(header) or not any(ignored):
        return []
    return [f"{source}: ignored columns: {', '.join(filter(None, ignored))}"]


def partition_values(path: Path | None) -> dict[str, str]:
    """The run columns that Hive-style folders, such as project=pytorch%2Frl, give a file."""
    pairs = (folder.partition("=") for folder in (path.absolute().parent.parts if path else ()))
    return {
        name: unquote(value)
        for name, _, value in pairs
        if name in RUN_COLUMNS and value and value not in _NULL_PARTITIONS
    }
