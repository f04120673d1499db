"""Showing that long work is moving."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from benchhouse.ingest.progress import Progress

from .screen import echo, plain

SECONDS_BETWEEN_LINES = 30.0


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A callback that draws a bar on a terminal, and elsewhere prints a line now and then."""
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Bar(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        bar.add_task("Working", total=None)
        [task] = bar.tasks

        def show(stage: str, done: int, total: int | None) -> None:
            # Not through `update`, which can neither take a total away nor go on after one.
            task.description = plain(_described(stage, done, total))
            task.completed, task.total = done, total

        yield show


class _Lines:
    def __init__(self) -> None:
        self._due = monotonic() + SECONDS_BETWEEN_LINES

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        if monotonic() >= self._due and done != total:
            self._due = monotonic() + SECONDS_BETWEEN_LINES
            echo(_described(stage, done, total), err=True)


def _described(stage: str, done: int, total: int | None) -> str:
    if total:
        return f"{stage}: {done}%" if total == 100 else f"{stage}: {done:,} of {total:,}"
    return f"{stage}: {done:,}" if done else stage
