"""The options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Any

import click

from benchhouse.ingest.hints import Hints
from benchhouse.ingest.registry import FORMAT_NAMES

from ..api import Warehouse
from .render.output import FORMATS

Callback = Callable[..., None]

FILE = click.Path(dir_okay=False, path_type=Path)

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    default="table",
    help="How to print the rows (default: table).",
)
git_option = click.option(
    "--git",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="A clone of the project, for commit order, branches and changed files.",
)
command_option = click.option(
    "--command",
    metavar="CMD",
    help="Runs the benchmarks into $BENCHHOUSE_OUT (default: from [run]).",
)


def with_warehouse(command: Callback) -> Callback:
    """Add --db and --config, and pass the command their `warehouse`."""

    @click.option(
        "--db",
        type=FILE,
        help="The warehouse (default: $BENCHHOUSE_DB, the config file's, or benchhouse.duckdb).",
    )
    @click.option("--config", type=FILE, help="The config file (default: benchhouse.toml).")
    @wraps(command)
    def wrapper(db: Path | None, config: Path | None, **options: Any) -> None:
        command(warehouse=Warehouse(db, config=config), **options)

    return wrapper


def _time(ctx: click.Context, option: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    from benchhouse.ingest.values.times import parse_time

    try:
        return parse_time(text)
    except ValueError as problem:
        raise click.BadParameter(str(problem)) from None


def _path_or_address(
    ctx: click.Context, option: click.Parameter, text: str | None
) -> Path | str | None:
    if text is None or "://" in text:
        return text
    click.Path(exists=True).convert(text, option, ctx)
    return Path(text)


def _pairs(
    ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> tuple[tuple[str, str], ...]:
    pairs = []
    for text in texts:
        name, _, value = (part.strip() for part in text.partition("="))
        if not (name and "=" in text):
            raise click.BadParameter(f"{text!r} is not of the form {option.metavar}")
        pairs.append((name, value))
    return tuple(pairs)


_HINT_OPTIONS = [
    click.option("--project", metavar="NAME", help="The project, such as pytorch/rl."),
    click.option("--runner", metavar="NAME", help="The machine or CI job that ran the suite."),
    click.option("--commit", metavar="SHA", help="The commit that was measured."),
    click.option(
        "--branch", metavar="NAME", help="The branch that was measured, such as release/1.0."
    ),
    click.option(
        "--main-branch", metavar="NAME", help="The branch that is main, if it has an unusual name."
    ),
    click.option(
        "--ignore-dirty",
        is_flag=True,
        help="Count runs with uncommitted changes as runs of their commit.",
    ),
    click.option("--base", metavar="SHA", help="The commit of main that the baseline measured."),
    click.option(
        "--pr",
        type=click.IntRange(1, 2**31 - 1),
        metavar="NUMBER",
        help="The pull request that was measured.",
    ),
    click.option(
        "--time", metavar="TIME", callback=_time, help="When it ran; UTC unless it names a zone."
    ),
    click.option(
        "--baseline",
        metavar="FILE",
        callback=_path_or_address,
        help="The same suite's results on the base commit.",
    ),
    click.option(
        "--same-host/--separate-hosts",
        default=None,
        help="Whether one host measured both the run and its baseline.",
    ),
    click.option(
        "--input-format",
        type=click.Choice(FORMAT_NAMES),
        metavar="FORMAT",
        help=f"Skip detection. One of {', '.join(FORMAT_NAMES)}.",
    ),
    click.option(
        "--higher-is-better",
        metavar="PATTERN",
        multiple=True,
        help="Metrics or tests for which more is better. Repeatable.",
    ),
    click.option(
        "--lower-is-better",
        metavar="PATTERN",
        multiple=True,
        help="Metrics or tests for which less is better. Repeatable.",
    ),
    click.option(
        "--meta",
        metavar="KEY=VALUE",
        multiple=True,
        callback=_pairs,
        help="A fact about the run, such as cpu=Graviton3. Repeatable.",
    ),
    click.option(
        "--column",
        "columns",
        metavar="ROLE=HEADER",
        multiple=True,
        callback=_pairs,
        help="Which column of a table is the test, value, commit, time and so on. Repeatable.",
    ),
    click.option(
        "--extra-metric",
        "extra_metrics",
        metavar="PATTERN",
        multiple=True,
        help="Further figures of a file to store as metrics. Repeatable.",
    ),
    click.option(
        "--keep-metadata",
        metavar="KEY",
        multiple=True,
        help="Further keys of a file's metadata to store. Repeatable.",
    ),
]


def with_hints(command: Callback) -> Callback:
    """Add the options that supply what an input lacks, and pass them to the command as `hints`."""

    @wraps(command)
    def wrapper(**options: Any) -> None:
        names = options.keys() & {field.name for field in fields(Hints)}
        hints = Hints(**{name: options.pop(name) for name in names})
        command(hints=hints, **options)

    decorated: Callback = wrapper
    for option in reversed(_HINT_OPTIONS):
        decorated = option(decorated)
    return decorated
