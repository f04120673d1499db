"""Turns the paths that a user names into batches that are ready to be stored."""

import sys
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from os.path import isdir
from pathlib import Path
from types import MappingProxyType

from polars.exceptions import PolarsError

from .batch import Batch
from .context.actions import current_job
from .context.baseline import Baseline
from .context.completion import Completer
from .context.git import read_repository
from .errors import RECORD_ERRORS, InputError, misshapen
from .hints import Hints
from .near_misses import near_miss
from .progress import Progress
from .recognition import Recognised, gathered, recognise, require_format
from .registry import Format, format_named
from .remarks import Remarks, some_of
from .screening import screen
from .small_tables import read_together
from .source.document import Document, source_name, unreadable
from .source.folders import COMPANION_FILES, IsNew, Listing, list_folder, mirrored
from .source.object_store import is_address
from .tables.advice import table_advice
from .tables.roles import check_choices

STANDARD_INPUT = "-"


def read_paths(
    paths: Sequence[str | Path],
    hints: Hints,
    *,
    environ: Mapping[str, str] = MappingProxyType({}),
    progress: Progress | None = None,
    is_stored: bool = True,
    is_new: IsNew | None = None,
) -> Iterator[Iterator[Batch]]:
    """One iterator of batches per input, which raises `InputError` if that input is unreadable.

    Every run has a project and a runner. Consume each iterator before asking for the next.
    Runs that are only judged, and not stored, need no commit, time or pull request. Of the files in
    a folder or an object store, only those for which `is_new` holds are read.
    """
    with ExitStack() as copies:
        reading = _Reading(hints, environ, is_stored)
        listings = [_list(path, is_new, copies) for path in paths]
        total = sum(len(listing.files) if listing else 1 for listing in listings)
        inputs = chain.from_iterable(map(reading.inputs_at, paths, listings))
        for done, batches in enumerate(inputs, start=1):
            yield batches
            if progress and total:
                progress("Reading", min(done, total), total)
    is_whole = not any(listing and listing.has_known_files for listing in listings)
    if notes := reading.closing_notes(is_whole):
        yield iter([notes])
    if hints.git:
        yield _git_history(hints.git, hints.main_branch, sorted(reading.projects))


def read_document(document: Document, hints: Hints) -> Iterator[Batch]:
    """The batches of one input that is already at hand, such as a download."""
    yield from _Reading(hints, environ={}).read(document)


def read_found_document(document: Document, hints: Hints) -> Iterator[Batch]:
    """As `read_document`, but a file in no known format gives nothing, and runs need no place."""
    yield from _Reading(hints, environ={}, is_stored=False).read_if_known(document) or ()


class _Reading:
    """What the inputs of one call share."""

    def __init__(
        self,
        hints: Hints,
        environ: Mapping[str, str],
        is_stored: bool = True,
    ) -> None:
        check_choices(hints.columns)
        self.projects: set[str] = set()
        self._hints = hints
        self._job = current_job(environ)
        self._is_stored = is_stored
        self._chosen_format = format_named(hints.input_format) if hints.input_format else None
        self._renamed_runners: set[str] = set()
        self._remarks = Remarks(hints)
        self._baseline = self._read_baseline(hints.baseline) if hints.baseline else None

    def read(self, document: Document) -> Iterator[Batch]:
        yield from self._read_as(*self._require_format(document))

    def read_if_known(self, document: Document) -> Iterator[Batch] | None:
        found = self._recognise(document)
        return self._read_as(*found) if found else None

    def inputs_at(self, path: str | Path, listing: Listing | None) -> Iterator[Iterator[Batch]]:
        if listing is None or list(listing.files) == [path]:  # one file, or one object
            yield self._read_named(path, listing)
            return
        listing = listing._replace(files=gathered(listing.files))
        skipped: list[str] = []
        files = {
            source: file
            for source, file in listing.files.items()
            if not self._is_baseline(source, file)
        }
        small = {} if self._chosen_format else files
        known = read_together(small, self._hints.columns, partial(_read_guarded, hints=self._hints))
        for source, file in files.items():
            if source in known:
                input_format, batch = known.pop(source)
                yield self._paired(self._completed(source, input_format, iter([batch])))
            else:
                yield self._read_found(source, file, skipped)
        yield from map(_failure, listing.errors)
        if skipped or not any(listing):
            yield _report_skipped(path, skipped, listing)

    def _read_named(self, path: str | Path, listing: Listing | None) -> Iterator[Batch]:
        yield from self.read(_open(path, listing))

    def _read_found(self, source: str, file: Path, skipped: list[str]) -> Iterator[Batch]:
        """A file in a folder may be anything, so one in no known format is only `skipped`."""
        document = Document.from_path(file, source)
        if batches := self.read_if_known(document):
            yield from batches
        elif advice := None if self._chosen_format else _advice(document):
            skipped.append(source)
            yield Batch(warnings=[f"{source}: {advice}"])
        else:
            skipped.append(source)

    def closing_notes(self, is_whole: bool) -> Batch | None:
        """A flag may be meant for the files that were left out, unless the reading `is_whole`."""
        notes = Batch(rejects=self._baseline.rejects if self._baseline else [])
        notes.notes = self._remarks.notes()
        notes.warnings = self._remarks.unused_flags() if is_whole else []
        if len(self._renamed_runners) > 1:
            names = some_of(sorted(self._renamed_runners))
            notes.warnings.append(f"--runner stores {names} as one runner, {self._hints.runner}")
        return notes if notes.rejects or notes.warnings or notes.notes else None

    def _recognise(self, document: Document) -> Recognised | None:
        document.column_roles = self._hints.columns
        return recognise(document, self._chosen_format)

    def _require_format(self, document: Document) -> Recognised:
        document.column_roles = self._hints.columns
        return require_format(document, self._chosen_format)

    def _read_as(self, document: Document, input_format: Format) -> Iterator[Batch]:
        batches = _read_guarded(document, input_format, self._hints)
        return self._paired(self._completed(document.source, input_format, batches))

    def _paired(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        return self._baseline.pair(batches) if self._baseline else batches

    def _completed(
        self, source: str, input_format: Format, batches: Iterator[Batch]
    ) -> Iterator[Batch]:
        # A table can be larger than memory, and its first pieces show what kind of input it is.
        first = list(islice(batches, 2 if input_format.is_table else None))
        first_runs = [run for batch in first for run in batch.runs.values()]
        completer = Completer(
            source, input_format, first_runs, self._hints, self._job, self._is_stored
        )
        for stated in chain(first, batches):
            batch = completer.complete(stated)
            self._remarks.observe(batch)
            for key, run in batch.runs.items():
                self.projects.add(str(run.project))
                if (runner := stated.runs[key].runner) and runner != run.runner:
                    self._renamed_runners.add(runner)
            yield batch

    def _read_baseline(self, path: str | Path) -> Baseline:
        """What the file, or each file of the folder, states: no flag or job completes it."""
        hints = replace(self._hints, baseline=None)
        with ExitStack() as copies:
            listing = _list(path, None, copies)
            if listing and (listing.errors or not listing.files):
                raise next(iter(listing.errors), InputError(str(path), "no such object or file"))
            if listing is None or list(listing.files) == [path]:
                found: list[Recognised | None] = [self._require_format(_open(path, listing))]
            else:
                files = gathered(listing.files).items()
                found = [self._recognise(Document.from_path(file, name)) for name, file in files]
            return Baseline(str(path), *(_read_guarded(*each, hints) for each in found if each))

    def _is_baseline(self, source: str, file: Path) -> bool:
        baseline = self._hints.baseline
        if baseline is None:
            return False
        if is_address(baseline):
            return f"{source}/".startswith(f"{str(baseline).rstrip('/')}/")
        return file.resolve().is_relative_to(Path(baseline).resolve())


def _advice(document: Document) -> str | None:
    return near_miss(document.head) or table_advice(document)


def _list(path: str | Path, is_new: IsNew | None, copies: ExitStack) -> Listing | None:
    """None for a local file, or standard input."""
    if is_address(path):
        return copies.enter_context(mirrored(str(path), is_new))
    is_folder = str(path) != STANDARD_INPUT and isdir(path)  # noqa: PTH112 (Path.is_dir can raise)
    return list_folder(Path(path), is_new) if is_folder else None


def _open(path: str | Path, listing: Listing | None = None) -> Document:
    if listing:
        return Document.from_path(listing.files[str(path)], str(path))
    if str(path) == STANDARD_INPUT:
        return Document("stdin", sys.stdin.buffer.read())
    return Document.from_path(path)


def _read_guarded(document: Document, input_format: Format, hints: Hints) -> Iterator[Batch]:
    try:
        yield from screen(document.source, input_format.reader.read(document, hints))
    except (OSError, EOFError, zlib.error) as error:
        raise unreadable(document.source, error) from error
    except (*RECORD_ERRORS, PolarsError) as error:
        raise misshapen(document.source, input_format.name, error) from error


def _report_skipped(path: str | Path, skipped: list[str], listing: Listing) -> Iterator[Batch]:
    folder = str(path).rstrip("/") if is_address(path) else source_name(Path(path))
    others = (Path(source.removeprefix(f"{folder}/")) for source in skipped)
    names = [str(other) for other in others if other.name not in COMPANION_FILES]
    if len(skipped) == len(listing.files) and not listing.has_known_files:
        found = f", only {some_of(names)}" if names else ""
        raise InputError(folder, f"holds no benchmark files{found}")
    if names:
        yield Batch(warnings=[f"{folder}: skipped {some_of(names)} (not benchmark input)"])


def _failure(error: InputError) -> Iterator[Batch]:
    yield from ()
    raise error


def _git_history(directory: Path, main_branch: str | None, projects: list[str]) -> Iterator[Batch]:
    for project in projects:
        yield read_repository(directory, project, main_branch)
