"""Turns the paths that a user names into batches that are ready to be stored."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain, islice, pairwise, starmap
from pathlib import Path
from types import MappingProxyType

from .batch import Batch
from .context.actions import current_job
from .context.baseline import Baseline
from .context.completion import Completer
from .context.git import read_repository
from .errors import InputError
from .hints import Hints
from .progress import Progress
from .recognition import advice_on, gathered, read_as, recognise, require_format
from .registry import Format, format_named
from .remarks import Remarks, some_of
from .source.document import BLOCK_SIZE, Document, source_name, unreadable
from .source.folders import COMPANION_FILES, IsNew, Listing, list_folder, mirrored
from .source.object_store import is_address

STANDARD_INPUT = "-"

_Input = tuple[Iterator[Batch], Path | None]  # and the file that it is read from


def read_paths(
    paths: Sequence[str | Path],
    hints: Hints,
    *,
    environ: Mapping[str, str] = MappingProxyType({}),
    progress: Progress | None = None,
    is_stored: bool = True,
    is_new: IsNew | None = None,
    pipes: dict[Path, bytes] | None = None,
) -> Iterator[Iterator[Batch]]:
    """One iterator of batches per input, which raises `InputError` if that input is unreadable.

    Every run has a project and a runner. Consume each iterator before asking for the next.
    Runs that are only judged, and not stored, need no commit, time or pull request. Of the files in
    a folder or an object store, only those for which `is_new` holds are read. What came from a pipe
    is kept in `pipes`, for a caller that may have to read the same paths again.
    """
    with ExitStack() as copies:
        reading = _Reading(hints, environ, is_stored, pipes)
        listings = [_list(path, is_new, copies) for path in paths]
        total = sum(len(listing.files) if listing else 1 for listing in listings)
        inputs = chain.from_iterable(map(reading.inputs_at, paths, listings))
        for done, batches in enumerate(_read_ahead(inputs), start=1):
            yield map(reading.remarks.observe, batches)
            if progress and done <= total:
                progress("Reading", done, total)
    # A flag may be meant for the files that were left out.
    is_whole = not any(listing and listing.has_known_files for listing in listings)
    closing = reading.remarks.closing(is_whole)
    closing.rejects = reading.baseline.rejects if reading.baseline else []
    if closing.rejects or closing.warnings or closing.notes:
        yield iter([closing])
    if hints.git:
        projects = sorted(reading.remarks.projects)
        yield (read_repository(hints.git, project, hints.main_branch) for project in projects)


def read_document(document: Document, hints: Hints) -> Iterator[Batch]:
    """The batches of one input that is already at hand, such as a download."""
    document.hints = hints
    yield from _Reading(hints, environ={}).read(*require_format(document))


def read_found_document(document: Document, hints: Hints) -> Iterator[Batch]:
    """As `read_document`, but a file in no known format gives nothing, and runs need no place."""
    document.hints = hints
    if found := recognise(document):
        yield from _Reading(hints, environ={}, is_stored=False).read(*found)


class _Reading:
    """What the inputs of one call share."""

    def __init__(
        self,
        hints: Hints,
        environ: Mapping[str, str],
        is_stored: bool = True,
        pipes: dict[Path, bytes] | None = None,
    ) -> None:
        # A flag that is misspelt fails the call, and not each input.
        for role, _ in hints.columns:
            from .tables.layout import role_named  # the table readers are slow to import

            role_named(role)
        if hints.input_format:
            format_named(hints.input_format)
        self._hints = hints
        self._job = current_job(environ)
        self._is_stored = is_stored
        self._pipes = {} if pipes is None else pipes
        self.remarks = Remarks(hints)
        self.baseline = self._read_baseline(hints.baseline) if hints.baseline else None

    def read(self, document: Document, input_format: Format) -> Iterator[Batch]:
        return self._completed(document.source, input_format, read_as(document, input_format))

    def inputs_at(self, path: str | Path, listing: Listing | None) -> Iterator[_Input]:
        if listing is None or list(listing.files) == [path]:  # one file, or one object
            yield self._read_named(path, listing), Path(path)
            return
        from .small_tables import read_together

        skipped: list[str] = []
        files = {name: at for name, at in listing.files.items() if not self._is_baseline(name, at)}
        known = read_together(files, self._hints)
        for source, file in files.items():
            if source in known:
                yield self._completed(source, *known.pop(source)), None
            else:
                yield self._read_found(source, listing, skipped), file
        yield from ((_failure(error), None) for error in listing.errors)
        yield _report_skipped(path, skipped, listing), None

    def _read_named(self, path: str | Path, listing: Listing | None) -> Iterator[Batch]:
        yield from self.read(*require_format(self._open(path, listing)))

    def _read_found(self, source: str, listing: Listing, skipped: list[str]) -> Iterator[Batch]:
        """A file in a folder may be anything, so one in no known format is only `skipped`."""
        if found := recognise(document := self._open(source, listing)):
            yield from self.read(*found)
            return
        skipped.append(source)
        if not self._hints.input_format and (advice := advice_on(document)):
            yield Batch(warnings=[f"{source}: {advice}"])

    def _open(self, path: str | Path, listing: Listing | None) -> Document:
        if listing:
            return Document(str(path), listing.files[str(path)], self._hints)
        is_stdin, file = str(path) == STANDARD_INPUT, Path(path)
        source = "stdin" if is_stdin else source_name(file)
        try:
            # A pipe, such as the shell's <(command), can be read only once.
            if file not in self._pipes and (is_stdin or not file.is_file()):
                self._pipes[file] = sys.stdin.buffer.read() if is_stdin else file.read_bytes()
        except OSError as error:
            raise unreadable(source, error) from None
        return Document(source, self._pipes.get(file, file), self._hints)

    def _completed(self, source: str, kind: Format, stated: Iterator[Batch]) -> Iterator[Batch]:
        def complete() -> Iterator[Batch]:
            # A table can be larger than memory, and its first pieces show what kind of input it is.
            first = list(islice(stated, 2))
            runs = [run for batch in first for run in batch.runs.values()]
            completer = Completer(source, kind, runs, self._hints, self._job, self._is_stored)
            yield from map(completer.complete, chain(first, stated))
            self.remarks.renamed_runners.update(completer.renamed_runners)

        return self.baseline.pair(complete()) if self.baseline else complete()

    def _read_baseline(self, path: str | Path) -> Baseline:
        """What the file, or each file of the folder, states: no flag or job completes it."""
        with ExitStack() as copies:
            listing = _list(path, None, copies)
            if listing and (listing.errors or not listing.files):
                raise next(iter(listing.errors), InputError(str(path), "no such object or file"))
            if listing is None or list(listing.files) == [path]:
                return Baseline(str(path), read_as(*require_format(self._open(path, listing))))
            found = [recognise(self._open(source, listing)) for source in listing.files]
            return Baseline(str(path), *(read_as(*each) for each in found if each))

    def _is_baseline(self, source: str, file: Path) -> bool:
        baseline = self._hints.baseline
        if baseline is None:
            return False
        if is_address(baseline):
            return f"{source}/".startswith(f"{str(baseline).rstrip('/')}/")
        return file.resolve().is_relative_to(Path(baseline).resolve())


def _list(path: str | Path, is_new: IsNew | None, copies: ExitStack) -> Listing | None:
    """None for a local file, or standard input."""
    if is_address(path):
        listing = copies.enter_context(mirrored(str(path), is_new))
    elif str(path) != STANDARD_INPUT and os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
        listing = list_folder(Path(path), is_new)
    else:
        return None
    return listing._replace(files=gathered(listing.files))


def _read_ahead(inputs: Iterable[_Input]) -> Iterator[Iterator[Batch]]:
    """Begins each large file in a thread while the caller takes the input before it.

    polars does most of that work. Small files are mostly Python's, which threads would only slow.
    """

    def resumed(first: Future[list[Batch]], rest: Iterator[Batch]) -> Iterator[Batch]:
        yield from chain(first.result(), rest)

    def begun(batches: Iterator[Batch], file: Path | None) -> Iterator[Batch]:
        if file and os.access(file, os.R_OK) and file.stat().st_size > BLOCK_SIZE:
            return resumed(pool.submit(list, islice(batches, 1)), batches)
        return batches

    with ThreadPoolExecutor(2) as pool:
        pairs = pairwise(chain(starmap(begun, inputs), [iter(())]))
        yield from (batches for batches, _ in pairs)


def _report_skipped(path: str | Path, skipped: list[str], listing: Listing) -> Iterator[Batch]:
    folder = str(path).rstrip("/") if is_address(path) else source_name(Path(path))
    others = (Path(source.removeprefix(f"{folder}/")) for source in sorted(skipped))
    names = [str(other) for other in others if other.name not in COMPANION_FILES]
    is_all = len(skipped) == len(listing.files) and not listing.has_known_files
    if is_all and (skipped or not listing.errors):
        found = f", only {some_of(names)}" if names else ""
        raise InputError(folder, f"holds no benchmark files{found}")
    if names:
        yield Batch(warnings=[f"{folder}: skipped {some_of(names)} (not benchmark input)"])


def _failure(error: InputError) -> Iterator[Batch]:
    yield from ()
    raise error
