"""The commands that measure past commits: run and bisect."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from benchhouse.ingest.hints import Hints

from ...api import Warehouse
from ..options import command_option, format_option, with_warehouse
from ..render.output import counted, print_frame, warn
from ..render.progress import progress_display
from ..render.screen import Screen, Styled
from ..render.wording import percent, short_sha
from .check import INCONCLUSIVE_STATUS
from .ingest import print_findings

if TYPE_CHECKING:
    from ...measure.bisection import Bisection


@click.command()
@click.argument("revisions")
@click.option(
    "--steps",
    type=click.IntRange(1),
    metavar="N",
    help="Only so many commits, spread over the range.",
)
@click.option(
    "--repeats",
    type=click.IntRange(1),
    default=1,
    metavar="N",
    help="Runs of each commit (default: 1).",
)
@command_option
@click.option(
    "--project",
    metavar="NAME",
    help="The project (default: the warehouse's, or the repository's name).",
)
@click.option("--runner", metavar="NAME", help="The runner (default: this machine's name).")
@with_warehouse
def run(
    warehouse: Warehouse,
    revisions: str,
    steps: int | None,
    repeats: int,
    command: str | None,
    project: str | None,
    runner: str | None,
) -> None:
    """Measure a commit or a git range, and store the runs.

    Each commit is measured in a checkout of its own, in shuffled order. What is measured already is
    skipped, so running it again carries on.

    \b
    benchhouse run v1.0..main --steps 30
    """
    with progress_display() as progress:
        hints = Hints(project=project, runner=runner)
        done = warehouse.run(
            revisions, steps=steps, repeats=repeats, command=command, hints=hints, progress=progress
        )
    for failure in done.failures:
        warn(f"skipped: {'; '.join([str(failure), *getattr(failure, '__notes__', [])[-1:]])}")
    known = f" ({done.known_commits:,} measured already)" if done.known_commits else ""
    Screen().paragraph(
        f"Added {counted(done.runs, 'run')} of {done.project} on {done.runner},"
        f" for {counted(done.commits, 'commit')}{known}."
    )
    print_findings(warehouse, hints)


@click.command()
@click.argument("old", metavar="INCIDENT|OLD")
@click.argument("new", required=False)
@click.option(
    "--test",
    default="",
    metavar="PATTERN",
    help="The tests to look at (default: all, or the incident's).",
)
@command_option
@click.option(
    "--budget", default="2h", metavar="TIME", help="How long it may measure (default: 2h)."
)
@format_option
@with_warehouse
def bisect(
    warehouse: Warehouse,
    old: str,
    new: str | None,
    test: str,
    command: str | None,
    budget: str,
    output_format: str,
) -> None:
    """Prove which commit caused an incident, or a change between two revisions.

    The exit status is 0 with a culprit or with no change to find, and 3 if it cannot tell.

    \b
    benchhouse bisect 3
    benchhouse bisect v1.0 main --test test_parse
    """
    with progress_display() as progress:
        found = warehouse.bisect(
            old, new, test=test, command=command, budget=budget, progress=progress
        )
    for warning in found.warnings:
        warn(warning)
    if output_format == "table":
        _print_bisection(found)
    else:
        print_frame(found.commits, output_format)
    if found.outcome == "inconclusive":
        raise click.exceptions.Exit(INCONCLUSIVE_STATUS)


def _print_bisection(found: Bisection) -> None:
    from ..render.explanation import print_profile

    screen = Screen()
    old, new = short_sha(found.previous_sha), short_sha(found.commit_sha)
    headline, detail = {
        "culprit": (
            f"Proven: {new} {found.commit_title}",
            f"{percent(found.change_pct)} in {found.test_id} against its parent.",
        ),
        "no_change": (
            f"No change: {old} and {new} measure the same here.",
            "No commit between them is to blame.",
        ),
        "inconclusive": (
            f"Inconclusive: any change lies after {old}, up to {new}.",
            f"It looked at {found.test_id}.",
        ),
    }[found.outcome]
    screen.paragraph(Styled(headline, bold=True))
    screen.paragraph(f"{detail} That took {counted(found.runs, 'run')}.", indent=2)
    if found.incident_id and found.outcome != "inconclusive":
        screen.paragraph(f"This is recorded for incident {found.incident_id}.", indent=2)
    screen.line()
    for row in found.commits.iter_rows(named=True):
        runs = counted(row["runs"], "run")
        figures = f"  {short_sha(row['commit_sha'])}  {row['verdict']:8}{runs:>8}  "
        screen.entry([figures], Styled(row["title"], bold=row["verdict"] == "culprit"))
    if found.profile is not None:
        print_profile(screen, found.profile)
