"""Which columns are parameters. Only a column's name decides, so no test's id ever moves."""

import re
from collections import defaultdict

from ..values.headings import read_heading
from ..values.vocabulary import implied_direction
from .columns import RUN_COLUMNS
from .roles import META, PARAM, Roles, holds_figures, holds_times
from .sample import Sample, is_sha
from .table import column_key

_PARAMETER = re.compile(
    "params?|param_.+|parameters?|args|config|configuration|variant|mode|kind|type|group|suite|category"
    "|target|kernel|algorithm|algo|method|impl|implementation|engine|backend|library|framework"
    "|model|dataset|input|device|dtype|precision|format|compression|n|m|k|length|dim|shape|batch"
    "|rows|elements|scale|(num_|n_)?(threads|workers)|thread_count|processes|procs|jobs|clients"
    "|connections|concurrency|parallelism|gpus|nodes|seq_len"
    "|(batch_|input_|payload_|block_|problem_)?size"
)
_REPETITION = re.compile(
    "run|rep|repeat|repetition|trial|iteration|iter|attempt|sample|round|seed|run_number"
)
_EFFORT = re.compile("iters|samples|rounds|runs|reps|repeats|trials|warmup|cores")
_REMARK = re.compile(
    "(.*_)?(notes?|comment|description|message|url|log|host|hostname|id|number|index)|"
)
_TIMES = ("run_at", "time_of_day", "committed_at")
_WHOLE = re.compile(r"([0-9]+)(?:\.0)?")  # a data frame writes 8.0 when the column has gaps


def is_setting_name(header: str) -> bool:
    return any(each.fullmatch(column_key(header)) for each in (_PARAMETER, _REPETITION, _EFFORT))


def parameter_text(cell: str) -> str:
    whole = _WHOLE.fullmatch(cell)
    return whole[1] if whole else cell


def with_parameters(sample: Sample, roles: Roles) -> Roles:
    """The roles, with those of parameters and of a count of repetitions."""
    keys = list(map(column_key, sample.header))
    roles = [
        role or (PARAM if _PARAMETER.fullmatch(keys[at]) and _holds_labels(sample, at) else None)
        for at, role in enumerate(roles)
    ]
    for at, key in enumerate(keys):
        is_counter = roles[at] is None and _REPETITION.fullmatch(key)
        if is_counter and "run_id" not in roles and _varying_share(sample, roles, at):
            roles[at] = "run_id"
    return roles


def undeclared_parameters(sample: Sample, roles: Roles, candidates: list[int]) -> list[int]:
    """The columns that differ between rows which would otherwise be one test, measured twice."""

    def is_possible(at: int) -> bool:
        header = sample.header[at]
        if _REMARK.fullmatch(column_key(header)) or not _holds_labels(sample, at):
            return False
        if holds_figures(sample, at):
            return not read_heading(header).unit and implied_direction(header) is None
        return not (holds_times(sample, at) or sample.holds(at, is_sha))

    # A script that appends each row as it is measured gives each its own time.
    untimed = [None if role in _TIMES and "commit_sha" in roles else role for role in roles]
    unread = [at for at, role in enumerate(roles) if role in (None, META) or at in candidates]
    return [
        at
        for at in filter(is_possible, unread)
        if _varying_share(sample, roles, at)
        or (_varying_share(sample, untimed, at) >= 3 / 4 and _recurs(sample.cells(at)))
    ]


def _recurs(cells: list[str]) -> bool:
    return len(set(cells)) < len(cells)


def _holds_labels(sample: Sample, at: int) -> bool:
    return not holds_figures(sample, at) or sample.holds(at, _WHOLE.fullmatch)


def _varying_share(sample: Sample, roles: Roles, at: int) -> float:
    """Of the groups of rows that nothing else tells apart, those in which this column differs."""
    naming = {*RUN_COLUMNS, "test_id", "metric", "unit", PARAM}
    positions = [each for each, role in enumerate(roles) if role in naming]
    groups = defaultdict(set)
    for row in sample.rows:
        if len(row) == len(roles):
            groups[tuple(row[each].strip() for each in positions)].add(row[at].strip())
    return sum(len(values) > 1 for values in groups.values()) / max(len(groups), 1)
