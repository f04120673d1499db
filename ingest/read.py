"""Turns the paths that a user names into batches that are ready to be stored."""

import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from os.path import isdir
from pathlib import Path
from types import MappingProxyType

from polars.exceptions import PolarsError

from .batch import Batch
from .context.actions import current_job
from .context.baseline import Baseline
from .context.completion import Completer
from .context.git import read_history
from .errors import InputError
from .hints import Hints
from .progress import Progress
from .recognition import recognise, require_format
from .registry import Format, format_named
from .source.document import Document, unreadable
from .source.folders import COMPANION_FILES, list_files

STANDARD_INPUT = "-"

_NAMES_IN_A_NOTE = 5
# What a reader raises when it meets a structure that its format does not have.
_SHAPE_ERRORS = (ArithmeticError, AttributeError, LookupError, PolarsError, TypeError, ValueError)


def read_paths(
    paths: Sequence[str | Path],
    hints: Hints,
    *,
    environ: Mapping[str, str] = MappingProxyType({}),
    progress: Progress | None = None,
    is_stored: bool = True,
) -> Iterator[Iterator[Batch]]:
    """One iterator of batches per input, which raises `InputError` if that input is unreadable.

    Every run has a project and a runner. Consume each iterator before asking for the next.
    Runs that are only judged, and not stored, need no commit, time or pull request.
    """
    reading = _Reading(hints, environ, is_stored)
    listings = [list_files(Path(path)) if _is_folder(path) else None for path in paths]
    total = sum(len(listing[0]) if listing else 1 for listing in listings)
    done = 0
    for path, listing in zip(paths, listings, strict=True):
        skipped: list[Path] = []
        files, errors = listing or ([Path(path)], [])
        for file in files:
            yield reading.read_found(file, skipped) if listing else reading.read_named(path)
            done += 1
            if progress:
                progress("Reading", done, total)
        yield from map(_failure, errors)
        if skipped or not (files or errors):
            yield _report_skipped(Path(path), skipped, len(files))
    if notes := reading.closing_notes():
        yield iter([notes])
    if hints.git:
        yield _git_history(hints.git, sorted(reading.projects))


def read_document(document: Document, hints: Hints) -> Iterator[Batch]:
    """The batches of one input that is already at hand, such as a download."""
    yield from _Reading(hints, environ={}).read(document)


class _Reading:
    """What the inputs of one call share."""

    def __init__(self, hints: Hints, environ: Mapping[str, str], is_stored: bool = True) -> None:
        self.projects: set[str] = set()
        self._hints = hints
        self._job = current_job(environ)
        self._is_stored = is_stored
        self._chosen_format = format_named(hints.input_format) if hints.input_format else None
        self._renamed_runners: set[str] = set()
        self._baseline = self._read_baseline(hints.baseline) if hints.baseline else None

    def read(self, document: Document) -> Iterator[Batch]:
        yield from self._read_as(*require_format(document, self._chosen_format))

    def read_named(self, path: str | Path) -> Iterator[Batch]:
        yield from self.read(_open(path))

    def read_found(self, path: Path, skipped: list[Path]) -> Iterator[Batch]:
        """A file in a folder may be anything, so one in no known format is only `skipped`."""
        if self._is_baseline(path):
            return
        if found := recognise(Document.from_path(path), self._chosen_format):
            yield from self._read_as(*found)
        else:
            skipped.append(path)

    def closing_notes(self) -> Batch | None:
        notes = Batch(rejects=self._baseline.rejects if self._baseline else [])
        if len(self._renamed_runners) > 1:
            names = _some_of(sorted(self._renamed_runners))
            notes.warnings.append(f"--runner stores {names} as one runner, {self._hints.runner}")
        return notes if notes.rejects or notes.warnings else None

    def _read_as(self, document: Document, input_format: Format) -> Iterator[Batch]:
        batches = self._completed(document, input_format)
        return self._baseline.pair(batches) if self._baseline else batches

    def _completed(self, document: Document, input_format: Format) -> Iterator[Batch]:
        batches = _read_guarded(document, input_format, self._hints)
        # A table can be larger than memory, and its first pieces show what kind of input it is.
        first = list(islice(batches, 2 if input_format.is_table else None))
        first_runs = [run for batch in first for run in batch.runs.values()]
        completer = Completer(
            document.source, input_format, first_runs, self._hints, self._job, self._is_stored
        )
        for stated in chain(first, batches):
            batch = completer.complete(stated)
            for key, run in batch.runs.items():
                self.projects.add(str(run.project))
                if (runner := stated.runs[key].runner) and runner != run.runner:
                    self._renamed_runners.add(runner)
            yield batch

    def _read_baseline(self, path: Path) -> Baseline:
        document, input_format = require_format(_open(path), self._chosen_format)
        hints = replace(self._hints, baseline=None)
        return Baseline(document.source, _read_guarded(document, input_format, hints))

    def _is_baseline(self, path: Path) -> bool:
        baseline = self._hints.baseline
        return baseline is not None and path.resolve() == baseline.resolve()


def _is_folder(path: str | Path) -> bool:
    return str(path) != STANDARD_INPUT and isdir(path)  # noqa: PTH112 (Path.is_dir can raise)


def _open(path: str | Path) -> Document:
    if str(path) == STANDARD_INPUT:
        return Document("stdin", sys.stdin.buffer.read())
    return Document.from_path(path)


def _read_guarded(document: Document, input_format: Format, hints: Hints) -> Iterator[Batch]:
    try:
        yield from input_format.reader.read(document, hints)
    except (OSError, EOFError, zlib.error) as error:
        raise unreadable(document.source, error) from error
    except _SHAPE_ERRORS as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200]
        problem = f"does not have the structure of the {input_format.name} format ({cause})"
        raise InputError(document.source, problem) from error


def _report_skipped(folder: Path, skipped: list[Path], file_count: int) -> Iterator[Batch]:
    names = [str(path.relative_to(folder)) for path in skipped if path.name not in COMPANION_FILES]
    if len(skipped) == file_count:
        found = f", only {_some_of(names)}" if names else ""
        raise InputError(str(folder), f"holds no benchmark files{found}")
    if names:
        yield Batch(warnings=[f"{folder}: skipped {_some_of(names)} (not benchmark input)"])


def _some_of(names: list[str]) -> str:
    rest = len(names) - _NAMES_IN_A_NOTE
    return ", ".join(names[:_NAMES_IN_A_NOTE]) + (f" and {rest} more" if rest > 0 else "")


def _failure(error: InputError) -> Iterator[Batch]:
    yield from ()
    raise error


def _git_history(directory: Path, projects: list[str]) -> Iterator[Batch]:
    for project in projects:
        yield Batch(git_commits=read_history(directory, project))
