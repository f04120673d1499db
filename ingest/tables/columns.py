"""The columns that a table may have. The names are those of the `results` view."""

from collections.abc import Collection, Iterable
from pathlib import Path
from urllib.parse import unquote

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
COLUMNS = {*RUN_COLUMNS, *TEST_COLUMNS, *FIGURE_COLUMNS, "samples", "source_line"}

# What gives away the export of another view, which may well have test_id, commit_sha and value.
_OTHER_VIEWS = (
    {"verdict", "reason"}, {"verdict", "change_pct"}, {"incident_id"}, {"noise_pct"},
    {"level_before"}, {"result_count"}, {"merged_pr"}, {"merge_sha"}, {"decided_at"},
    {"category", "job"}, {"old_test_id"}, {"best_change_pct"}, {"min_change_pct"},
    {"missed_commits"}, {"rolling_median", "host_pct"}, {"slope_error_pct"},
    {"requests", "rejects", "runs"},
)  # fmt: skip
_NULL_PARTITIONS = ("__HIVE_DEFAULT_PARTITION__", "NULL")


def is_other_view(header: Iterable[str]) -> bool:
    keys = set(map(column_key, header))
    return any(marks <= keys for marks in _OTHER_VIEWS)


def is_export(header: Collection[str]) -> bool:
    return "run_id" in header and "source_line" in header


def partition_values(path: Path | None) -> dict[str, str]:
    """The run columns that Hive-style folders, such as project=pytorch%2Frl, give a file."""
    pairs = (folder.partition("=") for folder in (path.absolute().parent.parts if path else ()))
    return {
        name: unquote(value)
        for name, _, value in pairs
        if name in RUN_COLUMNS and value and value not in _NULL_PARTITIONS
    }
