"""Declaring commands and options, and the options that several commands share."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from datetime import UTC, date, datetime
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from benchhouse.ingest.hints import Hints
from benchhouse.ingest.registry import FORMAT_NAMES

from ..api import Warehouse
from .render.rows import FORMATS

Callback = Callable[..., None]
F = TypeVar("F", bound=Callable[..., Any] | click.Command)

FILE = click.Path(dir_okay=False, path_type=Path)
NUMBER = click.IntRange(1, 2**31 - 1)


def option(usage: str, text: str, *name: str, **settings: Any) -> Callable[[F], F]:
    """An option as --help shows it, such as `--project NAME`. One with no value is a flag."""
    flag, _, value = usage.partition(" ")
    text += " Repeatable." if settings.get("multiple") else ""
    shape = {"metavar": value, "show_default": True} if value else {"is_flag": True}
    return click.option(flag, *name, help=text, **shape, **settings)


def command(function: Callback) -> click.Command:
    """A command with --db and --config. The function gets their warehouse first."""

    @option("--config FILE", "The config file, if not benchhouse.toml.", type=FILE)
    @option("--db FILE", "The warehouse, if not $BENCHHOUSE_DB or benchhouse.duckdb.", type=FILE)
    @click.command()
    @wraps(function)
    def opened(db: Path | None, config: Path | None, **options: Any) -> None:
        function(Warehouse(db, config=config), **options)

    return opened


def choice(
    usage: str, text: str, words: Sequence[str], *name: str, **more: Any
) -> Callable[[F], F]:
    """An option that takes one of some words, which its help lists."""
    kind = click.Choice(words, case_sensitive=False)
    return option(usage, f"{text}: {', '.join(words)}.", *name, type=kind, **more)


def day(text: str) -> date:
    try:
        return datetime.strptime(text, "%Y-%m-%d").replace(tzinfo=UTC).date()
    except ValueError:
        raise ValueError(f"{text!r} is not a day, such as 2025-01-31") from None


def _time(text: str) -> datetime:
    from benchhouse.ingest.values.times import parse_time

    return parse_time(text)


def _path_or_address(text: str) -> Path | str:
    if not ("://" in text or Path(text).exists()):
        raise ValueError(f"{text!r} does not exist")
    return text if "://" in text else Path(text)


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name.strip() and equals):
        raise ValueError(f"{text!r} is not of the form NAME=VALUE")
    return name.strip(), value.strip()


format_option = choice(
    "--format FORMAT", "How to print the rows", FORMATS, "output_format", default="table"
)
project_option = option("--project NAME", "Only this project.")
runner_option = option("--runner NAME", "Only this runner.")

_HINT_OPTIONS = [
    option("--project NAME", "The project, such as pytorch/rl."),
    option("--runner NAME", "The machine or CI job that ran the suite."),
    option("--commit SHA", "The commit that was measured."),
    option("--branch NAME", "The branch that was measured, such as release/1.0."),
    option("--main-branch NAME", "The branch that is main, if it has an unusual name."),
    option("--ignore-dirty", "Count runs with uncommitted changes as runs of their commit."),
    option("--base SHA", "The commit of main that the baseline measured."),
    option("--pr NUMBER", "The pull request that was measured.", type=NUMBER),
    option("--time TIME", "When it ran, in UTC unless it names a zone.", type=_time),
    option("--baseline PATH", "The suite's results on the base commit.", type=_path_or_address),
    option("--same-host/--separate-hosts", "Whether one host measured both sides.", default=None),
    choice("--input-format FORMAT", "Skip detection, and read as one of", FORMAT_NAMES),
    option("--higher-is-better PATTERN", "Metrics or tests where more is better.", multiple=True),
    option("--lower-is-better PATTERN", "Metrics or tests where less is better.", multiple=True),
    option("--meta KEY=VALUE", "A fact about the run, such as cpu=M3.", type=_pair, multiple=True),
    option("--column ROLE=HEADER", "What a column holds.", "columns", type=_pair, multiple=True),
    option("--extra-metric PATTERN", "More values to store.", "extra_metrics", multiple=True),
    option("--keep-metadata KEY", "More keys of a file's metadata to store.", multiple=True),
]


def with_hints(function: Callback) -> Callback:
    """Add the options that supply what an input lacks, and pass them on as `hints`."""

    @wraps(function)
    def hinted(warehouse: Warehouse, **options: Any) -> None:
        names = options.keys() & {field.name for field in fields(Hints)}
        hints = Hints(**{name: options.pop(name) for name in names})
        function(warehouse, hints=hints, **options)

    for add_option in reversed(_HINT_OPTIONS):
        add_option(hinted)
    return hinted
