"""Saying which of the runs that were just read are not on main's trend line, and why."""

import shlex
from collections.abc import Sequence
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from ..engine.frames import fetch, registered
from ..engine.sqlfiles import sql_text

MOST_NOTES = 6

_IGNORE_DIRTY = "If the build itself makes those, ingest again with --ignore-dirty."
_REASONS = {
    "branch": "{runs} of branch {branch}, which has a trend of its own (--branch {quoted}).",
    "short_branch": "{runs} of branch {branch}, too few or undated to make a trend.",
    "dirty": "{runs} with uncommitted changes ({example}). " + _IGNORE_DIRTY,
    "dirty_baseline": "the baseline of {runs}, which had uncommitted changes. " + _IGNORE_DIRTY,
    "copied_baseline": "the baseline of {runs}, as it only repeats the pull request's own values."
    " Main's history is used in its place.",
    "base_off_main": "the baseline of {runs}, as its base is not known to be on main.",
    "undated": "{runs} with no usable date ({example}), until --git places it.",
}
_ELSEWHERE = "{runs} at a commit that is not known to be on main ({example})."


def off_main_notes(connection: DuckDBPyConnection, run_keys: Sequence[int]) -> list[str]:
    loaded = pl.DataFrame({"run_key": run_keys}, {"run_key": pl.Int32})
    with registered(connection, "loaded", loaded):
        groups = fetch(connection, sql_text("load/runs_off_main"))
    notes = [_note(group) for group in groups.head(MOST_NOTES).iter_rows(named=True)]
    if rest := groups["runs"][MOST_NOTES:].sum():
        notes.append(f"Off main as well: {rest:,} more; see `is_on_trend` in the `runs` view.")
    return notes


def _note(group: dict[str, Any]) -> str:
    reason, example, is_one = group["reason"], group["example"], group["runs"] == 1
    example = example[:7] if len(example) >= 40 and example.isalnum() else example
    text = _REASONS.get(reason, _ELSEWHERE).format(
        runs="1 run" if is_one else f"{group['runs']:,} runs",
        example=example if is_one else f"such as {example}",
        branch=group["branch"],
        quoted=shlex.quote(group["branch"] or ""),
    )
    needs_git = not group["has_git"] and (reason == "branch" or reason not in _REASONS)
    return f"Off main: {text}" + (" --git would place it in main's history." if needs_git else "")
