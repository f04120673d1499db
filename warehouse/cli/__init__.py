"""The command line: which commands there are, and how each of them fails."""

import atexit
import gc
import logging
import os
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from benchhouse.ingest.errors import BenchhouseError

from .commands import ask, load, measure, share, triage
from .render.screen import ERROR_STATUS, Notices, error, plain

# The commands, under the headings that --help gives them.
SECTIONS = {
    "Load": [load.ingest, load.sync, load.rebuild],
    "Measure": [measure.run, measure.check, measure.bisect],
    "Ask": [ask.regressions, ask.explain, ask.compare, ask.digest, ask.trend, ask.noise],
    "Query": [share.query, share.schema],
    "Share": [share.report, share.export, share.notify],
    "Triage": [triage.ack, triage.mute, triage.alias, triage.annotate, triage.forget],
}
COMMANDS = {str(command.name): command for section in SECTIONS.values() for command in section}
SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}

# Scripts act on the status of these, so one that is cut short must not report success.
DECISIVE_COMMANDS = {"bisect", "check", "run", "ingest", "notify", "sync"}


class Commands(click.Group):
    """Lists the commands by section, and turns any failure into one line and status 2."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, commands in SECTIONS.items():
            rows = [(f"{each.name:11}", each.get_short_help_str(100)) for each in commands]
            with formatter.section(heading):
                formatter.write_dl(rows)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # SQL that opens with a comment is not an option, and a leading space tells click so.
        args = [f" {arg}" if re.match(r"--[^=]*\s", arg) and "\n" in arg else arg for arg in args]
        with _failures_reported(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failures_reported(ctx):
            return super().invoke(ctx)


@contextmanager
def _failures_reported(ctx: click.Context) -> Iterator[None]:
    """Left to themselves click, rich and Python all exit with 1, which here means a regression."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except (click.exceptions.Exit, click.exceptions.NoArgsIsHelpError):
        raise
    except BaseException as failure:
        if _caused_by(failure, BrokenPipeError):
            _abandon_stdout()
            ctx.exit(ERROR_STATUS if ctx.invoked_subcommand in DECISIVE_COMMANDS else 0)
        if isinstance(failure, SystemExit):
            raise
        if os.environ.get("BENCHHOUSE_DEBUG"):
            traceback.print_exc()
        error(_describe(failure))
        for note in getattr(failure, "__notes__", ()):  # such as the end of a command's output
            click.echo(f"  | {plain(note)}", err=True)
        try:
            sys.stdout.flush()
        except OSError:
            _abandon_stdout()
        ctx.exit(ERROR_STATUS)


def _caused_by(failure: BaseException | None, kind: type[BaseException]) -> bool:
    while failure is not None and not isinstance(failure, kind):
        failure = failure.__cause__ or failure.__context__
    return failure is not None


def _abandon_stdout() -> None:
    """Python flushes stdout once more as it exits, and would complain if that failed too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _describe(failure: BaseException) -> str:
    if _caused_by(failure, KeyboardInterrupt):
        return "interrupted"
    match failure:
        case BenchhouseError():
            return str(failure)
        case click.NoSuchOption(option_name="--db" | "--config", ctx=click.Context(parent=None)):
            return f"{failure.option_name} goes after the command's name"
        case click.UsageError(ctx=click.Context(command_path=command)):
            return f"{failure.format_message()} (see '{command} --help')"
        case click.ClickException():
            return failure.format_message()
        case RuntimeError(args=("Query interrupted",)):  # DuckDB's form of Ctrl-C
            return "interrupted"
        case OSError(filename=str(path), strerror=str(problem)):
            return f"{path}: {problem}"
        case OSError():
            return failure.strerror or str(failure)
        case MemoryError():
            return "out of memory"
    duckdb = sys.modules.get("duckdb")
    if duckdb and isinstance(failure, duckdb.Error):
        return str(failure).partition("\n\n")[0]
    return (
        f"unexpected {type(failure).__name__}: {failure} "
        "(this is a bug; BENCHHOUSE_DEBUG=1 shows where)"
    )


@click.group("benchhouse", cls=Commands, commands=COMMANDS, context_settings=SETTINGS)
@click.version_option(package_name="benchhouse", message="benchhouse %(version)s")
def main() -> None:
    """Keep benchmark history in one DuckDB file, and tell persistent regressions from noise.

    To judge a change, run `benchhouse check --against main`. To look at the past, load results
    with `run`, `ingest` or `sync`, and then run `benchhouse regressions`.
    """
    logging.getLogger("benchhouse").handlers = [Notices()]
    # Imports and readers make many objects but few cycles, so frequent collection only costs time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # and the collection at exit would only free what is about to go
