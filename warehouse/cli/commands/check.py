"""The `check` command: the gate for pull requests."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.hints import Hints

from ...api import Warehouse
from ..options import format_option, with_hints, with_warehouse
from ..render import check_summary
from ..render.check_markdown import comment
from ..render.output import error, print_frame, warn
from ..render.screen import Screen, Styled
from ..render.wording import lane, percent, sentence

if TYPE_CHECKING:
    from ...query.gate import Check

REGRESSION_STATUS = 1
MOST_LISTED = 25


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
@with_hints
@format_option
@with_warehouse
def check(
    warehouse: Warehouse,
    file: Path | None,
    accept: tuple[str, ...],
    posts: bool,
    hints: Hints,
    output_format: str,
) -> None:
    """Judge a pull request against each test's own noise.

    Give --pr for one that is in the warehouse, or a FILE of results, which is not stored. FILE and
    --baseline can be folders of repeats, which need no history. --branch names a long-lived branch
    to judge against. The exit status is 1 for a credible regression, and 2 when there is nothing
    to judge.
    """
    if file is None:
        _require_stored_pr(hints)
    outcome = warehouse.check(file, hints=hints, accept=accept)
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
            if outcome.passed:
                raise
            error(str(problem))  # the verdict matters more than the comment
    if not outcome.passed:
        raise click.exceptions.Exit(REGRESSION_STATUS)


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
        raise click.UsageError("give a FILE of results, or --pr NUMBER")
    if replace(hints, pr=None, project=None, runner=None) != Hints():
        raise click.UsageError("without a FILE, only --project and --runner go with --pr")


def _print_verdict(outcome: Check) -> None:
    screen = Screen()
    is_sure = not (outcome.results["more_runs"].count() or outcome.suites["more_runs"].count())
    colour = "red" if not outcome.passed else "green" if is_sure else "yellow"
    # It is not wrapped, since scripts and notifications keep only the first line.
    screen.line(Styled(check_summary.headline(outcome), colour, bold=True))
    for suite in check_summary.runs(outcome)[:MOST_LISTED]:
        note = f"{check_summary.run_name(suite)}: {check_summary.run_note(suite)}"
        screen.paragraph(note, indent=2)
    for section in check_summary.sections(outcome):
        if not section.is_folded:
            _print_section(screen, section)
    screen.line()
    screen.paragraph(check_summary.tally(outcome))
    if "regression" in {*outcome.results["verdict"], *outcome.suites["verdict"]}:
        pattern = "'*'" if "regression" in outcome.suites["verdict"] else "PATTERN"
        screen.paragraph(Styled(f"If that is intended, pass --accept {pattern}.", dim=True))


def _print_section(screen: Screen, section: check_summary.Section) -> None:
    screen.line()
    screen.paragraph(Styled(section.title, bold=True))
    for row in section.rows[:MOST_LISTED]:
        change = Styled(f"  {percent(row['change_pct']):>6}  ", bold=True)
        screen.entry([change], row["name"])
        facts = f"{lane(row)}, {check_summary.movement(row)}. {sentence(check_summary.why(row))}"
        screen.entry([" " * len(change.text)], Styled(facts, dim=True))
    if (rest := len(section.rows) - MOST_LISTED) > 0:
        screen.paragraph(f"and {rest:,} more; --format csv gives them all", indent=2)
