"""Showing that long work is moving. Quick work shows nothing, and does not import rich."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import TYPE_CHECKING

import click

from benchhouse.cli.output import plain
from benchhouse.progress import Progress

if TYPE_CHECKING:
    import rich.progress

SECONDS_BEFORE_BAR = 0.3
SECONDS_BETWEEN_LINES = 30.0


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A callback that draws a bar on a terminal, and elsewhere prints a line now and then."""
    with ExitStack() as cleanup:
        yield _Bar(cleanup) if sys.stderr.isatty() else _Lines()


class _Lines:
    def __init__(self) -> None:
        self._due = monotonic() + SECONDS_BETWEEN_LINES

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if monotonic() >= self._due and done != total:
            self._due = monotonic() + SECONDS_BETWEEN_LINES
            click.echo(f"{plain(stage)}: {_amount(done, total)}".removesuffix(": "), err=True)


class _Bar:
    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._due = monotonic() + SECONDS_BEFORE_BAR
        self._display: rich.progress.Progress | None = None
        self._stage: str | None = None

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if monotonic() < self._due:
            return
        if self._display is None:
            self._display = self._cleanup.enter_context(_new_display())
        display = self._display
        if stage != self._stage:
            self._stage = stage
            for finished in display.task_ids:
                display.remove_task(finished)
            display.add_task(plain(stage), total=total, amount="")
        display.update(
            display.task_ids[0], completed=done, total=total, amount=_amount(done, total)
        )


def _amount(done: int, total: int | None) -> str:
    if total:
        return f"{done:,} of {total:,}"
    return f"{done:,}" if done else ""


def _new_display() -> "rich.progress.Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[amount]}"),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
