"""Showing that long work is moving. Quick work shows nothing, and does not import rich."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Event, Thread
from time import monotonic
from typing import TYPE_CHECKING

import click

from benchhouse.ingest.progress import Progress

from .output import plain

if TYPE_CHECKING:
    import rich.progress

SECONDS_BEFORE_BAR = 0.3
SECONDS_BETWEEN_FRAMES = 0.1
SECONDS_BETWEEN_LINES = 30.0


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A callback that draws a bar on a terminal, and elsewhere prints a line now and then."""
    if sys.stderr.isatty():
        with closing(_Bar()) as bar:
            yield bar
    else:
        yield _Lines()


class _Lines:
    def __init__(self) -> None:
        self._due = monotonic() + SECONDS_BETWEEN_LINES

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if monotonic() >= self._due and done != total:
            self._due = monotonic() + SECONDS_BETWEEN_LINES
            click.echo(f"{plain(stage)}: {_amount(done, total)}".removesuffix(": "), err=True)


class _Bar:
    """Appears by a timer, since one step of the work may be long and report nothing."""

    def __init__(self) -> None:
        self._latest: tuple[str, int, int | None] = ("Working", 0, None)
        self._finished = Event()
        self._painter = Thread(target=self._paint, daemon=True)
        self._painter.start()

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        self._latest = (stage, done, total)

    def close(self) -> None:
        self._finished.set()
        self._painter.join()

    def _paint(self) -> None:
        if self._finished.wait(SECONDS_BEFORE_BAR):
            return
        with _new_display() as display:
            task, shown = display.add_task("", amount=""), None
            while not self._finished.is_set():
                stage, done, total = self._latest
                if (stage, total) != shown:  # rich cannot take a task's total away again
                    display.remove_task(task)
                    task = display.add_task(plain(stage), total=total, amount="")
                    shown = (stage, total)
                display.update(task, completed=done, amount=_amount(done, total), refresh=True)
                self._finished.wait(SECONDS_BETWEEN_FRAMES)


def _amount(done: int, total: int | None) -> str:
    if total == 100:
        return f"{done}%"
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
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
