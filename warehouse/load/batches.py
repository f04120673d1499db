"""Storing what the readers return, once: loading the same data again changes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import Batch, PullRequest, Reject
from benchhouse.ingest.errors import InputError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.values.direction import UnknownDirectionError, flagged_direction

from ..config import NO_HINTS
from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..store.rows import incoming, put
from .runs import store_runs
from .staging import stage

MOST_NOTES = 6

# Main's line is replaced whole. A commit off it stays, as another clone need not have every branch.
_SAME_HISTORY = "project, if(position is null, sha, 'main')"


@dataclass
class Loaded:
    runs: int = 0
    results: int = 0
    known_runs: int = 0  # copies of runs that were stored already
    forgotten_runs: int = 0  # those of `known_runs` that `forget` keeps out of the views
    rejects: list[Reject] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)  # inputs that were dropped whole
    notes: list[str] = field(default_factory=list)  # worth saying, though nothing is wrong
    changed: bool = False
    _run_keys: list[int] = field(default_factory=list, repr=False, compare=False)
    _has_context: bool = field(default=False, repr=False)  # pull requests or failed jobs were read
    _standing: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)


def load(
    connection: DuckDBPyConnection,
    inputs: Iterable[Iterable[Batch]],
    hints: Hints = NO_HINTS,
    loaded: Loaded | None = None,
) -> Loaded:
    """Add the inputs to the `store` schema, and count them in `loaded`. The caller analyses."""
    batch, errors = stage(connection, inputs)
    stored = store_runs(connection, batch.runs)
    changed_rows = [
        stored.changed_rows,
        _store_directions(connection, hints, batch.notes),
        _store_pull_requests(connection, batch.pull_requests),
        put(connection, "store.rejects", batch.rejects),
        put(connection, "store.ci_failures", batch.ci_failures),
        put(connection, "store.git_commits", batch.git_commits, "project, sha", _SAME_HISTORY),
        put(connection, "store.git_refs", batch.git_refs, "project, kind"),
        put(connection, "store.commit_paths", batch.commit_paths, "project, sha"),
    ]
    connection.execute("drop table staged_results")
    loaded = loaded or Loaded()
    loaded.runs += len(stored.new)
    loaded.results += sum(run["result_count"] for run in stored.new)
    loaded.known_runs += len(stored.runs) - len(stored.new)
    loaded.forgotten_runs = sum(run["forgotten_at"] is not None for run in stored.runs)
    loaded.rejects, loaded.errors = batch.rejects, errors
    loaded.warnings += batch.warnings
    loaded.notes += dict.fromkeys(batch.notes)
    loaded.changed |= any(changed_rows)
    loaded._run_keys = [run["run_key"] for run in stored.runs]
    loaded._has_context = bool(batch.ci_failures or batch.pull_requests)
    return loaded


def describe(connection: DuckDBPyConnection, loaded: Loaded, project: str | None) -> None:
    """Add what the analysis made of the runs."""
    standing = fetch(connection, sql_text("load/standing"), {"project": project})
    loaded._standing = standing.row(0, named=True)
    keys = {"run_keys": loaded._run_keys}
    off_main = connection.execute(sql_text("load/off_main_notes"), keys).fetchall()
    loaded.notes += [note for _, note in off_main[:MOST_NOTES]]
    if rest := sum(size for size, _ in off_main[MOST_NOTES:]):
        loaded.notes += [f"Off main as well: {rest:,} more; see `is_on_trend` in the `runs` view."]


def _store_pull_requests(connection: DuckDBPyConnection, pulls: Sequence[PullRequest]) -> int:
    if not pulls:
        return 0
    with incoming(connection, "store.pull_requests", pulls):
        latest = connection.sql(sql_text("load/pull_requests")).fetchall()
    return put(connection, "store.pull_requests", latest, "project, pr")


def _store_directions(connection: DuckDBPyConnection, hints: Hints, notes: list[str]) -> int:
    """Remember what the direction flags said, so that a later flag corrects an earlier one."""
    if not (hints.higher_is_better or hints.lower_is_better):
        return 0
    flagged = []
    read = "select distinct project, test_id, metric, unit, read_direction from runner_labels"
    for row in connection.sql(read).fetchall():
        _, test_id, metric, _, higher_is_better = row
        with suppress(UnknownDirectionError):  # both flags match, and its unit decided
            if flagged_direction(metric, test_id, hints) is higher_is_better:
                flagged.append(row)
    changed_rows = put(connection, "store.directions", flagged, "project, test_id, metric, unit")
    turned = defaultdict(set)
    for metric, higher, test_id in connection.execute(sql_text("load/turn_tests")).fetchall():
        turned[metric, "higher" if higher else "lower"].add(test_id)
    for (metric, better), tests in sorted(turned.items()):
        named = min(tests) if len(tests) == 1 else f"{len(tests):,} tests"
        notes.append(f"Corrected the direction of {metric} for {named}: {better} is better.")
    return changed_rows
