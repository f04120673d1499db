"""The `check` command: the gate for pull requests."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from benchhouse.ingest.hints import Hints

from ...api import Warehouse
from ..options import format_option, with_hints, with_warehouse
from ..render import check_summary
from ..render.check_markdown import comment
from ..render.output import print_frame, warn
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
    help="Let an intended slowdown of these tests pass. Repeatable.",
)
@with_hints
@format_option
@with_warehouse
def check(
    warehouse: Warehouse,
    file: Path | None,
    accept: tuple[str, ...],
    hints: Hints,
    output_format: str,
) -> None:
    """Judge a pull request against each test's own noise.

    Give --pr for one that is in the warehouse, or a FILE of results, which is not stored. The
    exit status is 1 for a credible regression, and 2 when there is nothing to judge.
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
    if not outcome.passed:
        raise click.exceptions.Exit(REGRESSION_STATUS)


def _require_stored_pr(hints: Hints) -> None:
    if hints.pr is None:
        raise click.UsageError("give a FILE of results, or --pr NUMBER")
    if replace(hints, pr=None, project=None, runner=None) != Hints():
        raise click.UsageError("without a FILE, only --project and --runner go with --pr")


def _print_verdict(outcome: Check) -> None:
    screen = Screen()
    colour = "green" if outcome.passed else "red"
    screen.paragraph(Styled(check_summary.headline(outcome), colour, bold=True))
    for suite in check_summary.runs(outcome)[:MOST_LISTED]:
        screen.paragraph(f"{check_summary.run_name(suite)}: {sentence(suite['reason'])}", indent=2)
    for section in check_summary.sections(outcome):
        if not section.is_folded:
            _print_section(screen, section)
    screen.line()
    screen.paragraph(check_summary.tally(outcome))
    if not outcome.passed:
        pattern = "'*'" if "regression" in outcome.suites["verdict"] else "PATTERN"
        screen.paragraph(Styled(f"If that is intended, pass --accept {pattern}.", dim=True))


def _print_section(screen: Screen, section: check_summary.Section) -> None:
    screen.line()
    screen.paragraph(Styled(section.title, bold=True))
    for row in section.rows[:MOST_LISTED]:
        change = Styled(f"  {percent(row['change_pct']):>6}  ", bold=True)
        screen.entry([change], row["name"])
        facts = f"{lane(row)}, {check_summary.movement(row)}. {sentence(row['reason'])}"
        screen.entry([" " * len(change.text)], Styled(facts, dim=True))
    if (rest := len(section.rows) - MOST_LISTED) > 0:
        screen.paragraph(f"and {rest:,} more; --format csv gives them all", indent=2)
