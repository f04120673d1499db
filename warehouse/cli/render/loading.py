"""What `ingest`, `sync`, `run` and `notify` say that they did."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .screen import echo, warn
from .wording import Row, command_line, counted, on, percent, short_sha, tally

if TYPE_CHECKING:
    from benchhouse.ingest.hints import Hints

    from ...api import Warehouse
    from ...load.batches import Loaded
    from ...notify.job import Delivery
    from ...sync.log import Attempt

MOST_WARNINGS = 10
FEWEST_COMMITS_TO_TRUST = 5


def print_loaded(warehouse: Warehouse, loaded: Loaded) -> None:
    _print_remarks(warehouse, [loaded])
    stored = loaded.known_runs - loaded.forgotten_runs
    known = f" ({counted(stored, 'run')} already stored)" if stored else ""
    if loaded.runs:
        added = f"{counted(loaded.runs, 'run')} and {counted(loaded.results, 'result')}"
        echo(f"Added {added} to {warehouse.db}{known}.")
    elif loaded.changed:
        echo(f"Updated {warehouse.db}, with no new runs{known}.")
    else:
        echo(
            f"Nothing new for {warehouse.db}{known}."
            if loaded.known_runs
            else "Nothing was stored."
        )
    if skipped := loaded.forgotten_runs:
        echo(f"{counted(skipped, 'run')} skipped as forgotten, which `forget --undo` reverses.")
    for note in loaded.notes:
        echo(note)


def print_source(warehouse: Warehouse, attempts: Sequence[Attempt], verb: str) -> None:
    _print_remarks(warehouse, attempts)
    source = attempts[0].source
    for note in dict.fromkeys(note for attempt in attempts for note in attempt.notes):
        echo(note)
    if runs := sum(attempt.runs for attempt in attempts):
        results = sum(attempt.results for attempt in attempts)
        echo(f"{source}: {verb} {counted(runs, 'run')} and {counted(results, 'result')}")
    elif any(attempt.changed for attempt in attempts):
        echo(f"{source}: updated, with no new runs")
    elif not any(attempt.errors for attempt in attempts):
        echo(f"{source}: nothing new")


def _print_remarks(warehouse: Warehouse, loads: Sequence[Loaded | Attempt]) -> None:
    """The first few warnings and rejects, and how to see the other rejects."""
    warnings = [warning for load in loads for warning in load.warnings]
    rejects = [reject for load in loads for reject in load.rejects]
    warn(*warnings[:MOST_WARNINGS])
    if warnings[MOST_WARNINGS:]:
        warn(f"and {counted(len(warnings) - MOST_WARNINGS, 'more warning')}")
    warn(*(reject.described() for reject in rejects[:MOST_WARNINGS]))
    if rejects:
        listing = f"; for the list, run: {command_line('query', 'from rejects')}"
        warn(f"{counted(len(rejects), 'row')} not stored{listing if warehouse.db.exists() else ''}")


def print_findings(standing: Row, hints: Hints) -> None:
    """What is now open on main, and the command that says more."""
    commits = standing["commits"]
    if incidents := standing["incidents"]:
        first = incidents[0]
        project = f" in {first['project']}" if standing["projects"] > 1 else ""
        verdicts = tally(each["verdict"] for each in incidents)
        echo(f"Main has {counted(len(incidents), 'open incident')} ({verdicts}), such as:")
        echo(f"  first seen at {short_sha(first['commit_sha'])}{project}: {_worst(first)}")
    elif commits < FEWEST_COMMITS_TO_TRUST:
        echo(
            f"With {counted(commits, 'commit')}, main's history is too short to show a regression."
        )
    elif stale := standing["stale_incidents"]:
        echo(f"No open incidents, but for {stale:,} in tests that are no longer measured.")
    else:
        echo(f"No open incidents in up to {counted(commits, 'commit')} of main.")
    named = hints.project and standing["project"]
    if hints.pr:
        echo(f"Next: {command_line('check', pr=hints.pr, project=named)}")
    else:
        echo(f"Next: {command_line('regressions', branch=hints.branch, project=named)}")


def print_new_incident(incident: Row) -> None:
    since = f" since {short_sha(incident['commit_sha'])}" if incident["commit_sha"] else ""
    echo(
        f"New persistent regression in {incident['project']}{since}"
        f" (incident {incident['incident_id']}): {_worst(incident)}{on(*incident['runners'])}"
    )


def _worst(incident: Row) -> str:
    worst, *others = incident["test_ids"]
    rest = f" and {counted(len(others), 'other test')}" if others else ""
    return f"{worst} {percent(incident['worst_change_pct'])}{rest}"


def print_deliveries(deliveries: Sequence[Delivery], is_draft: bool = False) -> None:
    verbs = ("Would send to", "Would update") if is_draft else ("Sent to", "Updated")
    for delivery in deliveries:
        echo(f"{verbs[delivery.is_edit]} {delivery.target}: {delivery.title}")
        for line in delivery.text.split("\n") if is_draft else ():
            echo(f"    {line}".rstrip())
