"""Finds the columns that tell apart rows which would otherwise be one test, measured twice."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from ..values.headings import read_heading
from ..values.vocabulary import implied_direction
from .columns import RUN_COLUMNS
from .roles import PARAM, Roles, holds_figures, holds_times
from .sample import Sample, is_sha
from .table import column_key

_KNOWN = frozenset(
    [
        "param",
        "params",
        "parameter",
        "parameters",
        "args",
        "config",
        "configuration",
        "variant",
        "mode",
        "kind",
        "type",
        "group",
        "suite",
        "category",
        "label",
        "target",
        "kernel",
        "algorithm",
        "algo",
        "method",
        "impl",
        "implementation",
        "engine",
        "backend",
        "library",
        "framework",
        "model",
        "dataset",
        "input",
        "device",
        "dtype",
        "precision",
        "format",
        "compression",
        "platform",
        "arch",
        "os",
        "python",
        "n",
        "m",
        "k",
        "size",
        "length",
        "dim",
        "shape",
        "batch",
        "rows",
        "elements",
        "scale",
        "threads",
        "workers",
        "processes",
        "procs",
        "cores",
        "jobs",
        "clients",
        "connections",
        "concurrency",
        "parallelism",
        "gpus",
        "nodes",
        "seq_len",
        "batch_size",
        "input_size",
        "payload_size",
        "block_size",
        "problem_size",
        "size_bytes",
        "num_threads",
        "n_threads",
        "thread_count",
        "num_workers",
    ]
)
_REPETITIONS = frozenset(
    [
        "run",
        "rep",
        "repeat",
        "repetition",
        "trial",
        "iteration",
        "iter",
        "attempt",
        "sample",
        "round",
        "seed",
        "run_number",
    ]
)
_EFFORTS = frozenset(["iters", "samples", "rounds", "runs", "reps", "repeats", "trials", "warmup"])
_REMARKS = frozenset(
    ["note", "notes", "comment", "description", "message", "url", "log", "host", "hostname", "id"]
)
_WHOLE = re.compile(r"([0-9]+)(?:\.0)?")  # a data frame writes 8.0 when the column has gaps
_TIMES = ("run_at", "time_of_day", "committed_at", "run_id")

Groups = list[list[list[str]]]  # rows that nothing tells apart so far


def is_parameter_name(header: str) -> bool:
    return column_key(header) in _KNOWN


def is_setting_name(header: str) -> bool:
    return column_key(header) in _KNOWN | _REPETITIONS | _EFFORTS


def parameter_text(cell: str) -> str:
    whole = _WHOLE.fullmatch(cell)
    return whole[1] if whole else cell


def with_parameters(sample: Sample, roles: Roles) -> Roles:
    """The roles, with those of parameters and of a count of repetitions.

    A remark that differs between two runs of one commit must not split their series. So a column
    of unknown name has to vary in most runs, and to repeat its values from one run to another.
    """
    roles = list(roles)
    free = [at for at, role in enumerate(roles) if role is None]

    def is_unlikely(at: int) -> tuple[bool, bool]:
        return holds_figures(sample, at), not is_parameter_name(sample.header[at])

    for at in sorted(free, key=is_unlikely):
        if _could_be_parameter(sample, at) and _tells_rows_apart(sample, roles, at):
            roles[at] = PARAM
    for at in free:
        is_counter = roles[at] is None and column_key(sample.header[at]) in _REPETITIONS
        if is_counter and "run_id" not in roles and _varying(_groups(sample, roles), at):
            roles[at] = "run_id"
    return roles


def _could_be_parameter(sample: Sample, at: int) -> bool:
    header = sample.header[at]
    key = column_key(header)
    if not key or key in _REPETITIONS or key.rpartition("_")[2] in _REMARKS:
        return False
    if is_parameter_name(header):
        return not holds_figures(sample, at) or sample.holds(at, _WHOLE.fullmatch)
    if holds_figures(sample, at):
        is_metric = read_heading(header).unit or implied_direction(header) is not None
        return not is_metric and sample.holds(at, _WHOLE.fullmatch)
    return not (holds_times(sample, at) or sample.holds(at, is_sha))


def _tells_rows_apart(sample: Sample, roles: Roles, at: int) -> bool:
    is_known = is_parameter_name(sample.header[at])
    in_runs = _groups(sample, roles)
    # A script that appends each row as it is measured gives each its own time.
    in_commits = _groups(sample, roles, ignoring=_TIMES) if "commit_sha" in roles else in_runs
    is_usual = _varying(in_commits, at) * 4 >= len(in_commits) * 3 > 0
    varies_in_a_run = _varying(in_runs, at) > 0
    if not (is_usual or (is_known and varies_in_a_run)):
        return False
    is_text = not holds_figures(sample, at)
    if is_known and is_text:
        return True
    of_runs = [role if role in RUN_COLUMNS else None for role in roles]
    places = _groups(sample, of_runs, ignoring=_TIMES if "commit_sha" in roles else ())
    places = [rows for rows in places if len(rows) > 1]
    if len(places) == 1:
        return is_known or (is_text and varies_in_a_run)
    return _recurs(places, at)


def _groups(sample: Sample, roles: Roles, ignoring: Sequence[str] = ()) -> Groups:
    naming = {*RUN_COLUMNS, "test_id", "metric", "unit", PARAM}.difference(ignoring)
    positions = [at for at, role in enumerate(roles) if role in naming]
    groups = defaultdict(list)
    for row in sample.rows:
        if len(row) == len(roles):
            groups[tuple(row[at].strip() for at in positions)].append(row)
    return list(groups.values())


def _varying(groups: Groups, at: int) -> int:
    return sum(len({row[at].strip() for row in rows}) > 1 for rows in groups)


def _recurs(places: Groups, at: int) -> bool:
    """Whether most values are those of another commit too, as a list of settings gives."""
    uses = Counter(value for rows in places for value in {row[at].strip() for row in rows})
    return sum(count for count in uses.values() if count > 1) * 2 > uses.total()
