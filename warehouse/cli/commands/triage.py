"""The commands that record decisions."""

import sys
from contextlib import suppress
from typing import Any

import click

from benchhouse.ingest.errors import BenchhouseError

from ...api import CAUSES, Warehouse
from ..options import choice, command, option, project_option, runner_option
from ..render.progress import progress_display
from ..render.rows import print_frame
from ..render.screen import echo, listing
from ..render.wording import counted, short_sha

note_option = option("--note TEXT", "Why, for whoever looks next.")
undo_option = option("--undo", "Withdraw the decision.")


@command
@click.argument("incident", type=int)
@note_option
@option("--owner NAME", "Who takes it on.")
@option("--link URL", "The issue or pull request where it is discussed.")
@choice("--cause CAUSE", "The true cause, in place of the inferred one", CAUSES)
@undo_option
def ack(warehouse: Warehouse, incident: int, undo: bool, **details: Any) -> None:
    """Take an incident off the open list.

    INCIDENT is its number in `benchhouse regressions`. A further drop opens a new one.
    Acknowledging it again changes only what is given, and an empty text removes that detail.
    """
    with progress_display() as progress:
        found = warehouse.ack(incident, undo=undo, progress=progress, **details)
    status = "no longer acknowledged" if found.is_empty() else found["status"].item()
    echo(f"Incident {incident} is {status if undo else 'acknowledged'}.")


@command
@click.argument("pattern")
@project_option
@option("--metric NAME", "Only this metric, such as time.")
@note_option
@undo_option
def mute(warehouse: Warehouse, pattern: str, metric: str | None, **options: Any) -> None:
    """Keep tests out of alerts and the gate, but keep their data.

    PATTERN is part of a test's name, or a glob with * and ?. It also covers tests added later.
    """
    with progress_display() as progress:
        tests = warehouse.mute(pattern, metric=metric, progress=progress, **options)
    done = "Withdrew the mute of" if options["undo"] else "Muted"
    subject = f"{metric} in {pattern}" if metric else pattern
    echo(f"{done} {subject}, which matches {counted(tests.height, 'test')}:")
    listing(tests.rows())


@command
@click.argument("old")
@click.argument("new")
@project_option
@undo_option
def alias(warehouse: Warehouse, **options: Any) -> None:
    """Join a renamed test's history to its new name.

    OLD and NEW are whole names, with or without their path. The view `rename_candidates`
    suggests pairs.
    """
    with progress_display() as progress:
        project, old, new = warehouse.alias(progress=progress, **options).row(0)
    relation = "is apart again from" if options["undo"] else "now belongs to"
    echo(f"In {project} the history of {old} {relation} {new}.")


@command
@option("--runner NAME", "The runner that changed.", required=True)
@option("--commit SHA", "The first commit after the change.", required=True)
@project_option
@note_option
@undo_option
def annotate(warehouse: Warehouse, runner: str, **options: Any) -> None:
    """Record a known change of hardware or dependencies.

    A change of level at that commit is no incident, and charts show the note.
    """
    with progress_display() as progress:
        [made] = warehouse.annotate(runner=runner, progress=progress, **options).to_dicts()
    verb = "no longer restart" if options["undo"] else "now restart"
    echo(f"In {made['project']} the levels of {runner} {verb} at {short_sha(made['commit_sha'])}.")


@command
@option("--run ID", "The run with this run_id.", "run_ids", multiple=True)
@option("--source PATH", "Runs read from this file, folder or glob.")
@option("--commit SHA", "Runs of this commit, or with it as baseline.")
@project_option
@runner_option
@option("--erase", "Also wipe them from the file, which cannot be undone.")
@option("--yes", "Do not ask first.", "-y")
@undo_option
def forget(warehouse: Warehouse, yes: bool, undo: bool, erase: bool, **selection: Any) -> None:
    """Remove bad runs, after showing which.

    They leave every view, and neither `ingest` nor `sync` brings them back.
    """
    runs = warehouse.forget(undo=undo, erase=erase, dry_run=True, **selection)
    shown = runs.with_columns(runs[column].str.head(7) for column in ("commit_sha", "base_sha"))
    print_frame(shown.select(column for column in shown if column.count()), "table")
    amount = f"{counted(runs.height, 'run')} with {counted(sum(runs['result_count']), 'result')}"
    if not (yes or undo or _is_confirmed(f"{'Erase' if erase else 'Forget'} {amount}?")):
        raise BenchhouseError("nothing was forgotten: answer y, or pass --yes")
    # By id, so that a run which arrived while the question was open is not lost unseen.
    with progress_display() as progress:
        warehouse.forget(run_ids=list(runs["run_id"]), undo=undo, erase=erase, progress=progress)
    done = f"Restored {amount}." if undo else f"Forgot {amount}. --undo reverses this."
    echo(f"Erased {amount}. Earlier backups still hold them." if erase else done)


def _is_confirmed(question: str) -> bool:
    sys.stdout.flush()
    with suppress(click.Abort):
        return click.confirm(question, err=True)
    echo("", err=True)
    return False
