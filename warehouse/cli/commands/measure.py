"""The commands that measure code, and judge it."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.hints import Hints

from ...api import Warehouse
from ..options import NUMBER, command, format_option, option, with_hints
from ..render.check import comment, print_check
from ..render.explanation import print_bisection
from ..render.loading import print_findings
from ..render.progress import progress_display
from ..render.rows import print_frame
from ..render.screen import echo, warn
from ..render.wording import counted

REGRESSION_STATUS = 1
INCONCLUSIVE_STATUS = 3

command_option = option("--command CMD", "Runs the benchmarks into $BENCHHOUSE_OUT, as [run] does.")


@command
@click.argument("revisions")
@option("--steps N", "Only so many commits, spread over the range.", type=NUMBER)
@option("--repeats N", "Runs of each commit.", type=NUMBER, default=1)
@command_option
@option("--project NAME", "The project, if not the warehouse's or the repository's name.")
@option("--runner NAME", "The runner, if not this machine's name.")
def run(warehouse: Warehouse, project: str | None, runner: str | None, **options: Any) -> None:
    """Measure a commit or a git range, and store the runs.

    Each commit is measured in a checkout of its own, in shuffled order. What is measured already is
    skipped, so running it again carries on.

    \b
    benchhouse run v1.0..main --steps 30
    """
    hints = Hints(project=project, runner=runner)
    with progress_display() as progress:
        done = warehouse.run(hints=hints, progress=progress, **options)
    for failure in done.failures:
        warn(f"skipped: {'; '.join([str(failure), *getattr(failure, '__notes__', [])[-1:]])}")
    echo(f"Added {counted(done.runs, 'run')} of {done.project} on {done.runner}.")
    if done.known_commits:
        echo(f"Measured already: {done.known_commits:,} of {counted(done.commits, 'commit')}.")
    for note in done.notes:
        echo(note)
    print_findings(done._standing, hints)


@command
@click.argument("file", required=False, type=click.Path(allow_dash=True, path_type=Path))
@option("--against REV", "Measure the working tree and its merge base with REV.")
@command_option
@option("--budget TIME", "How long --against may measure.", default="10m")
@option("--accept PATTERN", "Let these tests be slower; PATTERN@METRIC for one.", multiple=True)
@option("--comment", "Keep the verdict in one comment on the pull request.", "posts")
@option("--strict", "Exit with status 3 if the check is inconclusive.")
@option("--git DIR", "Ignored, so that one set of flags serves ingest too.", expose_value=False)
@with_hints
@format_option
def check(
    warehouse: Warehouse,
    file: Path | None,
    hints: Hints,
    posts: bool,
    strict: bool,
    output_format: str,
    **options: Any,
) -> None:
    """Judge a change: passed, failed or inconclusive.

    --against measures it until the answer is sure. Or give --pr for a pull request that is in the
    warehouse, or a FILE of results, which is not stored. FILE and --baseline can be folders of
    repeats, which need no history. The exit status is 1 for a credible regression.

    \b
    benchhouse check --against main --command 'pytest --benchmark-json $BENCHHOUSE_OUT'
    benchhouse check pr.json --baseline main.json --same-host
    """
    if not (file or options["against"] or options["command"]):
        if not hints.pr:
            raise click.UsageError("give --against REV, a FILE of results, or --pr NUMBER")
        if replace(hints, pr=None, project=None, runner=None) != Hints():
            raise click.UsageError("without a FILE, only --project and --runner go with --pr")
    with progress_display() as progress:
        outcome = warehouse.check(file, hints=hints, progress=progress, **options)
    warn(*outcome.warnings)
    if output_format == "table":
        print_check(outcome)
    elif output_format == "markdown":
        click.echo(comment(outcome).encode(), nl=False)
    else:
        print_frame(outcome.results, output_format)
    if posts:
        try:
            _post(warehouse, comment(outcome), outcome.suites.to_dicts(), hints.runner)
        except BenchhouseError as problem:
            warn(str(problem))  # the verdict matters more than the comment
    if not outcome.passed:
        sys.exit(REGRESSION_STATUS)
    if strict and outcome.verdict == "inconclusive":
        sys.exit(INCONCLUSIVE_STATUS)


def _post(warehouse: Warehouse, text: str, runs: list[dict[str, Any]], runner: str | None) -> None:
    prs = {each["pr"] for each in runs if each["pr"]} or {None}
    projects = {each["project"] for each in runs if "/" in each["project"]} or {None}
    if len(prs) > 1 or len(projects) > 1:
        raise BenchhouseError("no comment was made, as the results are of several pull requests")
    warehouse.comment(text, pr=prs.pop(), project=projects.pop(), runner=runner)


@command
@click.argument("old", metavar="INCIDENT|OLD")
@click.argument("new", required=False)
@option("--test PATTERN", "The tests to look at, if not all or the incident's.", default="")
@command_option
@option("--budget TIME", "How long it may measure.", default="2h")
@format_option
def bisect(warehouse: Warehouse, output_format: str, **options: Any) -> None:
    """Prove which commit caused an incident or any other change.

    The exit status is 0 with a culprit or with no change to find, and 3 if it cannot tell.

    \b
    benchhouse bisect 3
    benchhouse bisect v1.0 main --test test_parse
    """
    with progress_display() as progress:
        found = warehouse.bisect(progress=progress, **options)
    warn(*found.warnings)
    if output_format == "table":
        print_bisection(found)
    else:
        print_frame(found.commits, output_format)
    if found.outcome == "inconclusive":
        sys.exit(INCONCLUSIVE_STATUS)
