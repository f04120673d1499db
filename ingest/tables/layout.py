"""Tells which column is the test, the commit or the value, from a flag or its usual names."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from ..errors import BenchhouseError
from ..values.headings import read_heading
from ..values.times import is_time
from ..values.units import is_quantity
from ..values.vocabulary import implied_direction
from .table import IGNORE, META, PARAM, SHARED_ROLES, TIME_WORDS, VALUE, Column, Table, compact_key

# The columns of the `results` view, which are the roles that one column can play.
RUN_COLUMNS = (
    "run_id", "project", "runner", "environment", "pr", "commit_sha", "base_sha", "run_at",
    "committed_at", "commit_title", "commit_order", "order_basis", "same_host", "source",
    "time_of_day", "branch", "base_branch", "is_dirty", "is_author_date", "metadata",
)  # fmt: skip
TEST_COLUMNS = (
    "test_id", "metric", "unit", "original_unit", "higher_is_better", "param_values", "status",
    "named_params",
)  # fmt: skip
NUMBER_COLUMNS = (
    VALUE, "baseline_value", "ops", "baseline_ops", "spread", "mean_s", "max_s", "median_s",
    "min_s", "samples", "source_line",
)  # fmt: skip
JSON_COLUMNS = ("param_values", "named_params", "metadata")
PLACES = ("commit_sha", "run_at", "committed_at")

# Other names that a column goes by, best first. They count only where its own name is absent.
_SPELLINGS = {
    "test_id": "test benchmark test_name benchmark_name name",
    "commit_sha": "commit sha commit_hash commit_id git_sha git_hash revision git_commit",
    "run_at": "timestamp datetime date_time date time",
    "runner": "machine runner_name machine_name",
    "pr": "pr_number pull_request",
    "unit": "units",
    "metric": "metric_name",
    "committed_at": "commit_date commit_time commit_timestamp git_date git_commit_date",
    "commit_title": "commit_message commit_msg commit_subject",
    "branch": "git_branch branch_name",
    "is_dirty": "dirty git_dirty dirty_tree dirty_working_tree",
}
_ROLES = {
    compact_key(name): role
    for role in (*RUN_COLUMNS, *TEST_COLUMNS, *NUMBER_COLUMNS)
    for name in (role, *_SPELLINGS.get(role, "").split())
}
# These name the test only if they hold text: `query` and `op` may as well be timings.
_TEST_NAMES = (
    "bench", "benchname", "benchid", "benchmarkid", "testcase", "case", "casename", "caseid",
    "scenario", "scenarioname", "workload", "workloadname", "command", "cmd", "function",
    "operation", "op", "query", "queryname", "task",
)  # fmt: skip
# Beside a unit, the first of these is the value. Without one, they are a wide table's metrics.
_VALUE_NAMES = (
    "mean", "score", "duration", "avg", "average", "result", "measurement", "estimate", "median",
    "time",
)  # fmt: skip
# Columns that describe the machine, with the key that `metadata` has for each.
FACTS = {
    "cpu": "cpu", "cpu_model": "cpu", "cpu_name": "cpu", "processor": "cpu",
    "os": "os", "os_name": "os", "operating_system": "os",
    "python": "python", "python_version": "python",
}  # fmt: skip
_COMMIT_WORDS = re.compile(r"(^|_)(commit|sha1?|rev|revision|changeset|git|hash|head|ref)(_|$)")
_NOT_THE_COMMIT = re.compile(r"base|parent|prev|tree|config|data|input|output|file|result|binary")
# Only a column's name makes it a parameter, so no test's id depends on the other rows.
_PARAMETER = (
    "params?|param_.+|parameters?|args|config|configuration|variant|mode|kind|type|group|suite"
    "|category|target|kernel|algorithm|algo|method|impl|implementation|engine|backend|library"
    "|framework|model|dataset|input|device|dtype|precision|format|compression|n|m|k|length|dim"
    "|shape|batch|rows|elements|scale|(num_|n_)?(threads|workers)|thread_count|processes|procs|jobs"
    "|clients|connections|concurrency|parallelism|gpus|nodes|seq_len"
    "|(batch_|input_|payload_|block_|problem_)?size"
)
_REPETITION = "run|rep|repeat|repetition|trial|iteration|iter|attempt|sample|round|seed|run_number"
_EFFORT = "iters|samples|rounds|runs|reps|repeats|trials|warmup|cores"
SETTING = f"{_PARAMETER}|{_REPETITION}|{_EFFORT}"
# Columns that hold numbers without measuring anything.
_LABEL = r"|(.+_)?(id|index|number|no|version|hash|sha)|build|run|row|iterations|unnamed_\d+"
WHOLE = re.compile(r"([0-9]+)(?:\.0)?")  # a data frame writes 8.0 when the column has gaps
# What gives away the export of another view, which may well have test_id, commit_sha and value.
_OTHER_VIEWS = (
    {"verdict", "reason"}, {"verdict", "change_pct"}, {"incident_id"}, {"noise_pct"},
    {"level_before"}, {"result_count"}, {"merged_pr"}, {"merge_sha"}, {"decided_at"},
    {"category", "job"}, {"old_test_id"}, {"best_change_pct"}, {"min_change_pct"},
    {"missed_commits"}, {"rolling_median", "host_pct"}, {"slope_error_pct"},
    {"requests", "rejects", "runs"},
)  # fmt: skip


def role_named(name: str) -> str:
    """The role that `--column` calls so."""
    roles = _ROLES | {"base": "base_sha", PARAM: PARAM, META: META, IGNORE: IGNORE}
    if compact_key(name) not in roles:
        raise BenchhouseError(
            f"a column cannot have the role {name!r}; choose from test, param, value, unit, "
            "metric, commit, time, branch, runner, meta, ignore, or another column of `results`"
        )
    return roles[compact_key(name)]


def may_have_roles(chosen: Sequence[tuple[str, str]], header: list[str]) -> bool:
    """A quick test of a line that could be a header, by its names alone."""
    known = {*_ROLES, *_TEST_NAMES, *(compact_key(name) for _, name in chosen)}
    return any(
        column.compact in known or _COMMIT_WORDS.search(column.key) or TIME_WORDS.search(column.key)
        for column in (Column(0, name, []) for name in header)
    )


def laid_out(table: Table, as_wide: bool = False) -> Table:
    """The table with its columns' roles. The user's choice wins, then a name, then the cells."""
    _assign_roles(table, ())
    usual = [column.role for column in table.columns]
    if table.document.hints.columns and not table.is_export:
        _assign_roles(table, table.document.hints.columns)
    chosen = {each.role for each in table.columns if each.role != usual[each.position]}
    if table.having("unit") and not table.having(VALUE, "ops"):
        _claim(table, VALUE, _named(table, _VALUE_NAMES))
        unread = (each for each in table.having(None) if not each.is_named(SETTING))
        _claim(table, VALUE, _sole(filter(_may_measure, filter(Column.holds_numbers, unread))))
    table.is_chosen, table.is_long = bool(chosen), not as_wide and _is_long(table, VALUE in chosen)
    if not table.is_long:  # there, `ops` or `mean_s` is a metric like any other
        kept = (*RUN_COLUMNS, "test_id", "status", "unit", PARAM, META, IGNORE, *{VALUE} & chosen)
        for column in table.columns:
            column.role = column.role if column.role in kept else None
    if not table.is_export:
        _assign_descriptions(table)
    if not table.is_long and VALUE not in chosen:
        for column in filter(_may_measure, table.having(None)):
            column.role = VALUE
    return table


def holds_results(table: Table) -> bool:
    """Any table may have a date and numbers, so it takes a little more to pass for results."""
    if is_other_view(table):
        return False
    if table.is_long and table.having("test_id"):
        return True
    values = [column for column in table.having(VALUE) if column.holds_numbers()]
    if not values or table.is_chosen:
        return bool(values)
    has_unit = bool(table.having("unit")) or any(
        read_heading(column.heading).unit or column.holds(is_quantity) for column in values
    )
    if not table.having(*PLACES):
        return has_unit and bool(table.having("test_id"))
    has_direction = any(implied_direction(column.heading) is not None for column in values)
    has_otavas_time = any(each.key in ("time", "timestamp") for each in table.having("run_at"))
    return bool(table.having("commit_sha")) or has_otavas_time or has_unit or has_direction


def is_other_view(table: Table) -> bool:
    keys = {column.key for column in table.columns}
    return any(marks <= keys for marks in _OTHER_VIEWS)


def holds_labels(column: Column) -> bool:
    return column.holds_text() or column.holds(WHOLE.fullmatch)


def varying_share(table: Table, column: Column, left_out: Sequence[str] = ()) -> float:
    """Of the groups of rows that nothing else tells apart, those in which this column differs."""
    naming = table.having(*{*RUN_COLUMNS, "test_id", "metric", "unit", PARAM}.difference(left_out))
    groups = defaultdict(set)
    for cell, *names in zip(column.cells, *(each.cells for each in naming), strict=True):
        groups[tuple(names)].add(cell)
    return sum(len(cells) > 1 for cells in groups.values()) / max(len(groups), 1)


def _assign_roles(table: Table, choices: Sequence[tuple[str, str]]) -> None:
    for column in table.columns:
        column.role = None
    by_name = {column.compact: column for column in reversed(table.columns)}
    for name, header in choices:  # a later one overrules an earlier, as a flag does a setting
        if chosen := by_name.get(compact_key(header)):
            for other in [] if (role := role_named(name)) in SHARED_ROLES else table.having(role):
                other.role = None
            chosen.role = role
    is_metric_chosen = bool(table.having("metric"))
    for column in filter(_suits_its_name, _named(table, _ROLES)):
        _claim(table, _ROLES[column.compact], [column])
    for column in _sole(table.having("source", "source_line")):  # only an export has both
        column.role = None
    _claim(table, "test_id", _named(table, _TEST_NAMES), Column.holds_text)
    _claim(table, "test_id", [] if is_metric_chosen else table.having("metric"))
    if table.having("run_at"):
        clocks = _named(table, ["time"])
        _claim(table, "time_of_day", clocks, lambda each: each.holds(lambda text: ":" in text))
    _claim(table, "commit_sha", _sole(filter(_is_commit, table.having(None))))
    _claim(table, "run_at", table.having(None), Column.holds_times)


def _assign_descriptions(table: Table) -> None:
    """Parameters, a count of repetitions, and facts of the machine."""
    unread = table.having(None)
    for column in unread:
        if column.is_named(_PARAMETER) and holds_labels(column):
            column.role = PARAM
    counters = [column for column in unread if column.is_named(_REPETITION)]
    _claim(table, "run_id", counters, lambda column: varying_share(table, column))
    _claim(table, "test_id", [each for each in unread if each.role == PARAM], Column.holds_text)
    for column in unread:
        if column.key in FACTS and column.holds_text():
            column.role = META


def _named(table: Table, names: Iterable[str]) -> list[Column]:
    """The columns without a role that have these names, in the order of the names."""
    free = {column.compact: column for column in table.having(None)}
    return [free[name] for name in names if name in free]


def _sole(columns: Iterable[Column]) -> list[Column]:
    return found if len(found := list(columns)) == 1 else []


def _claim(
    table: Table, role: str, candidates: list[Column], suits: Callable[[Column], object] = bool
) -> None:
    """Gives a role that is free to the first candidate that suits it."""
    if not table.having(role) and (first := next(filter(suits, candidates), None)):
        for column in table.having(first.role):  # a namesake gets it too, and the table is refused
            if column is first or column.compact == first.compact != "":
                column.role = role


def _suits_its_name(column: Column) -> bool:
    """People use these names for other things too."""
    if column.key == "time":
        return column.holds_text() or any(map(is_time, column.filled()))
    is_json = column.key in ("metadata", "named_params")
    return not (is_json and column.holds(lambda text: not text.startswith("{")))


def _is_commit(column: Column) -> bool:
    is_named = _COMMIT_WORDS.search(column.key) and not _NOT_THE_COMMIT.search(column.key)
    return bool(is_named) and not read_heading(column.heading).unit and column.holds_shas()


def _is_long(table: Table, is_value_chosen: bool) -> bool:
    """A chosen value with no unit or metric beside it is named after its header, as when wide."""
    if len(table.having(VALUE)) == 1 and table.having("unit"):
        return True
    if not table.having("test_id") or len(table.having(VALUE)) > 1:
        return False
    return bool(table.having("metric") if is_value_chosen else table.having(VALUE, "ops"))


def _may_measure(column: Column) -> bool:
    """A column with no numbers so far may be a new metric, which has them further down."""
    return not (column.is_named(_LABEL) or column.holds_times())
