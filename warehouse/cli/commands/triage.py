"""The commands that record decisions: ack, mute, alias, annotate and forget."""

import sys

import click

from benchhouse.ingest.errors import BenchhouseError

from ...api import CAUSES, Warehouse
from ..options import with_warehouse
from ..render.output import counted, print_frame
from ..render.progress import progress_display
from ..render.screen import Screen
from ..render.wording import short_sha

MOST_TESTS_LISTED = 20

note_option = click.option("--note", metavar="TEXT", help="Why, for whoever looks next.")
project_option = click.option("--project", metavar="NAME", help="Only in this project.")
undo_option = click.option("--undo", is_flag=True, help="Withdraw the decision.")


@click.command()
@click.argument("incident", type=int)
@note_option
@click.option("--owner", metavar="NAME", help="Who takes it on.")
@click.option("--link", metavar="URL", help="The issue or pull request where it is discussed.")
@click.option(
    "--cause",
    type=click.Choice(CAUSES, case_sensitive=False),
    metavar="CAUSE",
    help=f"The true cause, which overrides the inferred one: {', '.join(CAUSES)}.",
)
@undo_option
@with_warehouse
def ack(
    warehouse: Warehouse,
    incident: int,
    note: str | None,
    owner: str | None,
    link: str | None,
    cause: str | None,
    undo: bool,
) -> None:
    """Take an incident off the open list.

    INCIDENT is its number in `benchhouse regressions`. A further drop opens a new one.
    Acknowledging it again changes only what is given, and an empty text removes that detail.
    """
    with progress_display() as progress:
        found = warehouse.ack(
            incident, note=note, owner=owner, link=link, cause=cause, undo=undo, progress=progress
        )
    status = "no longer acknowledged" if found.is_empty() else found["status"].item()
    Screen().paragraph(f"Incident {incident} is {status if undo else 'acknowledged'}.")


@click.command()
@click.argument("pattern")
@project_option
@click.option("--metric", metavar="NAME", help="Only this metric, such as time.")
@note_option
@undo_option
@with_warehouse
def mute(
    warehouse: Warehouse,
    pattern: str,
    project: str | None,
    metric: str | None,
    note: str | None,
    undo: bool,
) -> None:
    """Keep tests out of alerts and the gate, but keep their data.

    PATTERN is part of a test's name, or a glob with * and ?. It also covers tests added later.
    """
    with progress_display() as progress:
        tests = warehouse.mute(
            pattern, project=project, metric=metric, note=note, undo=undo, progress=progress
        )
    screen = Screen()
    done = "Withdrew the mute of" if undo else "Muted"
    subject = f"{metric} in {pattern}" if metric else pattern
    screen.paragraph(f"{done} {subject}, which matches {counted(tests.height, 'test')}:")
    for owner, test_id in tests.head(MOST_TESTS_LISTED).iter_rows():
        screen.entry(["  ", owner, "  "], test_id)
    if tests.height > MOST_TESTS_LISTED:
        screen.paragraph(f"and {tests.height - MOST_TESTS_LISTED:,} more", indent=2)


@click.command()
@click.argument("old")
@click.argument("new")
@project_option
@undo_option
@with_warehouse
def alias(warehouse: Warehouse, old: str, new: str, project: str | None, undo: bool) -> None:
    """Join a renamed test's history to its new name.

    OLD and NEW are whole names, with or without their path. The view `rename_candidates`
    suggests pairs.
    """
    with progress_display() as progress:
        project, old, new = warehouse.alias(
            old, new, project=project, undo=undo, progress=progress
        ).row(0)
    relation = "is apart again from" if undo else "now belongs to"
    Screen().paragraph(f"In {project} the history of {old} {relation} {new}.")


@click.command()
@click.option("--runner", required=True, metavar="NAME", help="The runner that changed.")
@click.option("--commit", required=True, metavar="SHA", help="The first commit after the change.")
@project_option
@note_option
@undo_option
@with_warehouse
def annotate(
    warehouse: Warehouse,
    runner: str,
    commit: str,
    project: str | None,
    note: str | None,
    undo: bool,
) -> None:
    """Record a known change of hardware or dependencies.

    A change of level at that commit is no incident, and charts show the note.
    """
    with progress_display() as progress:
        annotation = warehouse.annotate(
            runner=runner, commit=commit, project=project, note=note, undo=undo, progress=progress
        ).row(0, named=True)
    Screen().paragraph(
        f"In {annotation['project']} the levels of {runner} {'no longer' if undo else 'now'}"
        f" restart at {short_sha(annotation['commit_sha'])}."
    )


@click.command()
@click.option("--run", "run_ids", multiple=True, metavar="ID", help="This run_id. Repeatable.")
@click.option("--source", metavar="PATH", help="Runs read from this file, folder or glob.")
@click.option("--commit", metavar="SHA", help="Runs of this commit, or with it as baseline.")
@project_option
@click.option("--runner", metavar="NAME", help="Only on this runner.")
@click.option("--erase", is_flag=True, help="Also wipe them from the file, which cannot be undone.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@undo_option
@with_warehouse
def forget(
    warehouse: Warehouse,
    run_ids: tuple[str, ...],
    source: str | None,
    commit: str | None,
    project: str | None,
    runner: str | None,
    erase: bool,
    yes: bool,
    undo: bool,
) -> None:
    """Remove bad runs, after showing which.

    They leave every view, and neither `ingest` nor `sync` brings them back.
    """
    runs = warehouse.forget(
        run_ids=run_ids,
        source=source,
        commit=commit,
        project=project,
        runner=runner,
        undo=undo,
        erase=erase,
        dry_run=True,
    )
    shas = [runs[column].str.head(7) for column in ("commit_sha", "base_sha")]
    shown = runs.with_columns(shas)
    print_frame(shown.select(c.name for c in shown if c.null_count() < shown.height), "table")
    amount = f"{counted(runs.height, 'run')} with {counted(sum(runs['result_count']), 'result')}"
    if not (yes or undo):
        _confirm(f"{'Erase' if erase else 'Forget'} {amount}?")
    # By id, so that a run which arrived while the question was open is not lost unseen.
    with progress_display() as progress:
        warehouse.forget(
            run_ids=runs["run_id"].to_list(), undo=undo, erase=erase, progress=progress
        )
    done = f"Restored {amount}." if undo else f"Forgot {amount}; --undo reverses this."
    Screen().paragraph(f"Erased {amount}. Earlier backups still hold them." if erase else done)


def _confirm(question: str) -> None:
    sys.stdout.flush()
    try:
        if click.confirm(question, err=True):
            return
    except click.Abort:
        click.echo(err=True)
    raise BenchhouseError("nothing was forgotten: answer y, or pass --yes")
