"""The `check` command: the gate for pull requests."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.hints import Hints

from ...api import Warehouse
from ..options import command_option, format_option, with_hints, with_warehouse
from ..render import check_summary
from ..render.check_markdown import comment
from ..render.output import print_frame, warn
from ..render.progress import progress_display
from ..render.screen import Screen, Styled
from ..render.wording import lane, percent, sentence

if TYPE_CHECKING:
    from ...query.gate import Check

REGRESSION_STATUS = 1
INCONCLUSIVE_STATUS = 3
COLOURS = {"passed": "green", "failed": "red", "inconclusive": "yellow"}
MOST_LISTED = 15


@click.command()
@click.argument("file", required=False, type=click.Path(allow_dash=True, path_type=Path))
@click.option(
    "--accept",
    multiple=True,
    metavar="PATTERN",
    help="Let an intended slowdown of these tests pass; PATTERN@METRIC for one metric. Repeatable.",
)
@click.option(
    "--comment", "posts", is_flag=True, help="Keep the verdict in one comment on the pull request."
)
@click.option(
    "--against", metavar="REV", help="Measure the working tree and its merge base with REV."
)
@command_option
@click.option(
    "--budget", default="10m", metavar="TIME", help="How long --against may measure (default: 10m)."
)
@click.option("--strict", is_flag=True, help="Exit with status 3 if the check is inconclusive.")
@with_hints
@format_option
@with_warehouse
def check(
    warehouse: Warehouse,
    file: Path | None,
    accept: tuple[str, ...],
    posts: bool,
    against: str | None,
    command: str | None,
    budget: str,
    strict: bool,
    hints: Hints,
    output_format: str,
) -> None:
    """Judge a change: passed, failed or inconclusive.

    --against measures it until the answer is sure. Or give --pr for a pull request that is in the
    warehouse, or a FILE of results, which is not stored. FILE and --baseline can be folders of
    repeats, which need no history. The exit status is 1 for a credible regression.

    \b
    benchhouse check --against main --command 'pytest --benchmark-json $BENCHHOUSE_OUT'
    """
    if against and (file or hints.baseline):
        raise click.UsageError("--against measures both sides, so it takes no FILE or --baseline")
    if command and not against:
        raise click.UsageError("--command goes with --against")
    if file is None and not against:
        _require_stored_pr(hints)
    with progress_display() as progress:
        outcome = warehouse.check(
            file,
            hints=hints,
            accept=accept,
            against=against,
            command=command,
            budget=budget,
            progress=progress,
        )
    for warning in outcome.warnings:
        warn(warning)
    if output_format == "table":
        _print_verdict(outcome)
    elif output_format == "markdown":
        click.echo(comment(outcome).encode(), nl=False)
    else:
        print_frame(outcome.results, output_format)
    if posts:
        try:
            _post(warehouse, outcome, hints)
        except BenchhouseError as problem:
            warn(str(problem))  # the verdict matters more than the comment
    if not outcome.passed:
        raise click.exceptions.Exit(REGRESSION_STATUS)
    if strict and outcome.verdict == "inconclusive":
        raise click.exceptions.Exit(INCONCLUSIVE_STATUS)


def _post(warehouse: Warehouse, outcome: Check, hints: Hints) -> None:
    prs = set(outcome.suites["pr"]) - {None}
    projects = {name for name in outcome.suites["project"] if "/" in name}
    if len(prs) > 1 or len(projects) > 1:
        raise BenchhouseError("no comment was made, as the results are of several pull requests")
    warehouse.comment(
        comment(outcome),
        pr=next(iter(prs), None),
        project=next(iter(projects), None),
        runner=hints.runner,
    )


def _require_stored_pr(hints: Hints) -> None:
    if hints.pr is None:
        raise click.UsageError("give --against REV, a FILE of results, or --pr NUMBER")
    if replace(hints, pr=None, project=None, runner=None) != Hints():
        raise click.UsageError("without a FILE, only --project and --runner go with --pr")


def _print_verdict(outcome: Check) -> None:
    screen = Screen()
    # It is not wrapped, since scripts and notifications keep only the first line.
    screen.line(Styled(check_summary.headline(outcome), COLOURS[outcome.verdict], bold=True))
    for suite in check_summary.runs(outcome)[:MOST_LISTED]:
        note = f"{check_summary.run_name(suite)}: {check_summary.run_note(suite)}"
        screen.paragraph(note, indent=2)
    for section in check_summary.sections(outcome):
        if not section.is_folded:
            _print_section(screen, section)
    screen.line()
    screen.paragraph(check_summary.tally(outcome))
    if advice := check_summary.advice(outcome):
        screen.paragraph(Styled(advice, dim=True))


def _print_section(screen: Screen, section: check_summary.Section) -> None:
    screen.line()
    screen.paragraph(Styled(section.title, bold=True))
    for row in section.rows[:MOST_LISTED]:
        change = Styled(f"  {percent(row['change_pct']):>6}  ", bold=True)
        screen.entry([change], row["name"])
        runner = f"{lane(row)}, " * (lane(row) != "default")
        facts = f"{runner}{check_summary.movement(row)}. {sentence(check_summary.why(row))}"
        screen.entry([" " * len(change.text)], Styled(facts, dim=True))
    if (rest := len(section.rows) - MOST_LISTED) > 0:
        screen.paragraph(f"and {rest:,} more; --format csv gives them all", indent=2)
