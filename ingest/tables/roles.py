"""Tells which column is the test, the commit or the time, from a flag or its usual names."""

import re
from collections.abc import Callable, Sequence

from ..errors import BenchhouseError
from ..values.headings import read_heading
from .columns import COLUMNS, is_export
from .quantities import is_quantity
from .sample import Sample, is_number, is_sha, is_time
from .table import column_key, compact_key

# Roles that several columns can play, beside those in `COLUMNS`.
VALUE, PARAM, META, IGNORE = "value", "param", "meta", "ignore"
SHORT_NAMES = {"test": "test_id", "commit": "commit_sha", "time": "run_at", "base": "base_sha"}

Choices = Sequence[tuple[str, str]]  # roles, and the headers that the user gave them
Roles = list[str | None]  # one for each column

_OWN_NAMES = {compact_key(name): name for name in COLUMNS}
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
# These name the test only if they hold text: `query` and `op` may as well be timings.
_TEST_SPELLINGS = (
    "bench bench_name bench_id benchmark_id test_case case case_name case_id scenario scenario_name"
    " workload workload_name command cmd function operation op query query_name task metric"
)
_COMMIT_WORDS = re.compile(
    r"(?:^|_)(?:commit|sha1?|rev|revision|changeset|git|hash|head|ref)(?:_|$)"
)
_NOT_THE_COMMIT = re.compile(r"base|parent|prev|tree|config|data|input|output|file|result|binary")
_TIME_WORDS = re.compile(
    r"date|stamp|(?:^|_)(?:ts|at|utc|unix|epoch|when|start|started|created)(?:_|$)"
)


def assign_roles(sample: Sample, choices: Choices = ()) -> Roles:
    """Each column's role, or None. The user's choice wins, then a name, then the cells."""
    keys = [compact_key(name) for name in sample.header]
    roles = _chosen(keys, () if is_export(sample.header) else choices)
    chosen = set(roles)
    for position, key in enumerate(keys):
        name = _OWN_NAMES.get(key)
        if roles[position] is None and name not in chosen and _suits(sample, position, name):
            roles[position] = name
    if not {"source", "source_line"} <= set(roles):  # only together are they an export's origin
        roles = [None if role in ("source", "source_line") else role for role in roles]

    def claim(role: str, spellings: str, suits: Callable[[int], bool]) -> None:
        free = {key: at for at, key in enumerate(keys) if roles[at] is None}
        present = (free.get(each.replace("_", "")) for each in spellings.split())
        position = next((at for at in present if at is not None and suits(at)), None)
        if role not in roles and position is not None:
            # Two columns of one name both get the role, so that the table is refused.
            roles[:] = [
                role if key == keys[position] else r for key, r in zip(keys, roles, strict=True)
            ]

    for role, spellings in _SPELLINGS.items():
        claim(role, spellings, lambda at: keys[at] != "time" or not _holds_durations(sample, at))
    claim("test_id", _TEST_SPELLINGS, lambda at: not holds_figures(sample, at))
    if "test_id" not in roles and "metric" in roles and "metric" not in chosen:
        roles[roles.index("metric")] = "test_id"
    if "run_at" in roles and keys[roles.index("run_at")] != "time":
        claim("time_of_day", "time", lambda at: sample.holds(at, lambda text: ":" in text))
    free = [at for at, role in enumerate(roles) if role is None]
    if (
        "commit_sha" not in roles
        and len(found := [at for at in free if _is_commit(sample, at)]) == 1
    ):
        roles[found[0]] = "commit_sha"
    if "run_at" not in roles:
        for at in [at for at in free if roles[at] is None and holds_times(sample, at)][:1]:
            roles[at] = "run_at"
    return roles


def may_have_roles(header: Sequence[str], choices: Choices) -> bool:
    """A quick test of a line that could be a header, by its names alone."""
    keys = set(map(compact_key, header))
    spellings = " ".join([*_SPELLINGS.values(), _TEST_SPELLINGS]).replace("_", "").split()
    chosen = (compact_key(name) for _, name in choices)
    if not keys.isdisjoint([*_OWN_NAMES, *spellings, *chosen]):
        return True
    words = [column_key(name) for name in header]
    return any(_COMMIT_WORDS.search(each) or _TIME_WORDS.search(each) for each in words)


def holds_figures(sample: Sample, position: int) -> bool:
    return sample.holds(position, lambda text: is_number(text) or is_quantity(text))


def holds_times(sample: Sample, position: int) -> bool:
    """Many a count of nanoseconds would pass for a Unix time, so a number needs a fitting name."""
    if _TIME_WORDS.search(column_key(sample.header[position])):
        return sample.holds(position, is_time)
    return sample.holds(position, lambda text: not is_number(text) and is_time(text))


def check_choices(choices: Choices) -> None:
    for role, _ in choices:
        _role_named(role)


def _chosen(keys: Sequence[str], choices: Choices) -> Roles:
    """A later choice overrules an earlier one, as a flag does the configuration."""
    roles: Roles = [None] * len(keys)
    for name, header in choices:
        role, key = _role_named(name), compact_key(header)
        if key in keys:
            if role not in (VALUE, PARAM, META, IGNORE):
                roles = [None if each == role else each for each in roles]
            roles[keys.index(key)] = role
    return roles


def _role_named(name: str) -> str:
    key = compact_key(name)
    others = {
        each.replace("_", ""): role for role, names in _SPELLINGS.items() for each in names.split()
    }
    known = others | SHORT_NAMES | _OWN_NAMES | {role: role for role in (PARAM, META, IGNORE)}
    if key not in known:
        raise BenchhouseError(
            f"a column cannot have the role {name!r}; choose from test, param, value, unit, "
            "metric, commit, time, branch, runner, meta, ignore, or another column of `results`"
        )
    return known[key]


def _suits(sample: Sample, position: int, name: str | None) -> bool:
    """People use these names for other things too."""
    if name in ("metadata", "named_params") and not is_export(sample.header):
        return not sample.holds(position, lambda text: not text.startswith("{"))
    return True


def _holds_durations(sample: Sample, position: int) -> bool:
    return holds_figures(sample, position) and not any(map(is_time, sample.cells(position)[:50]))


def _is_commit(sample: Sample, position: int) -> bool:
    header = sample.header[position]
    key = column_key(header)
    if not _COMMIT_WORDS.search(key) or _NOT_THE_COMMIT.search(key) or read_heading(header).unit:
        return False
    return sample.holds(position, is_sha)
