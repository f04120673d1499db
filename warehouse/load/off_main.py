"""Saying which of the runs that were just read are not on main's trend line, and why."""

import shlex
from collections.abc import Sequence
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from ..engine.frames import fetch, registered
from ..engine.sqlfiles import sql_text

MOST_NOTES = 6


def off_main_notes(connection: DuckDBPyConnection, run_keys: Sequence[int]) -> list[str]:
    with registered(
        connection, "loaded", pl.DataFrame({"run_key": run_keys}, {"run_key": pl.Int32})
    ):
        groups = fetch(connection, sql_text("queries/runs_off_main"))
    notes = [_note(group) for group in groups.head(MOST_NOTES).iter_rows(named=True)]
    if rest := groups["runs"][MOST_NOTES:].sum():
        notes.append(f"Off main as well: {rest:,} more; see `is_on_trend` in the `runs` view.")
    return notes


def _note(group: dict[str, Any]) -> str:
    runs = "1 run" if group["runs"] == 1 else f"{group['runs']:,} runs"
    example = f"{'' if group['runs'] == 1 else 'such as '}{_short(group['example'])}"
    branch = group["branch"]
    match group["reason"]:
        case "branch":
            start = "" if group["has_git"] else " With --git, it starts from main's at the fork."
            return (
                f"Off main: {runs} of branch {branch}, which has a trend of its own"
                f" (--branch {shlex.quote(branch)}).{start}"
            )
        case "short_branch":
            return f"Off main: {runs} of branch {branch}, too few or undated to make a trend."
        case "dirty":
            return (
                f"Off main: {runs} with uncommitted changes ({example}). If the build itself makes"
                " those changes, ingest again with --ignore-dirty."
            )
        case "copied_baseline":
            return (
                f"Off main: the baseline of {runs}, as it only repeats the pull request's own"
                " figures. Main's history is used in its place."
            )
        case "dirty_baseline":
            return (
                f"Off main: the baseline of {runs}, which had uncommitted changes. If the build"
                " itself makes those, ingest again with --ignore-dirty."
            )
        case "base_off_main":
            return f"Off main: the baseline of {runs}, as its base is not known to be on main."
        case "undated":
            return f"Off main: {runs} with no usable date ({example}), until --git places it."
    if group["has_git"]:
        return f"Off main: {runs} at a commit that git does not have on main ({example})."
    return f"Off main: {runs} at a commit not known to be on main ({example}); --git would tell."


def _short(name: str) -> str:
    return name[:7] if len(name) >= 40 and name.isalnum() else name
