"""Reads a folder's small tables of one shape as one, since each reading has a fixed cost."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

import polars as pl

from .batch import Batch
from .errors import InputError
from .recognition import recognise
from .registry import Format
from .source.document import HEAD_SIZE, Document
from .tables.columns import partition_values

Read = Callable[[Document, Format], Iterable[Batch]]

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson")
_FEWEST_FILES = 8
_MOST_BYTES = 32 * 2**20
_KEY = re.compile(rb'"[^"]*"\s*:')


def read_together(
    files: Mapping[str, Path], column_roles: tuple[tuple[str, str], ...], read: Read
) -> dict[str, tuple[Format, Batch]]:
    """What each file holds, by source. Where anything is amiss, files are left to be read alone,
    so that what is said names the right file and line."""
    found: dict[str, tuple[Format, Batch]] = {}
    for header, bodies in _groups(files):
        source = next(iter(bodies))
        joined = Document(source, b"".join([header, *bodies.values()]))
        joined.column_roles = column_roles
        counts = (body.count(b"\n") for body in bodies.values())
        joined.file_starts = list(accumulate(counts, initial=2 if header else 1))
        with suppress(InputError):
            if (known := recognise(joined, None)) and known[1].is_table:
                parts = _apart(list(read(*known)), list(bodies), joined.file_starts)
                found |= {source: (known[1], batch) for source, batch in parts}
    return found


def _groups(files: Mapping[str, Path]) -> Iterator[tuple[bytes, dict[str, bytes]]]:
    """A header, and the rest of each file that has it. In JSON Lines the keys must agree."""
    groups: dict[tuple[bytes, bool], dict[str, bytes]] = defaultdict(dict)
    size = 0
    for source, path in files.items():
        if path.suffix not in _SUFFIXES or size > _MOST_BYTES or partition_values(path):
            continue
        with suppress(OSError), path.open("rb") as file:
            content = file.read(HEAD_SIZE)
            first, _, rest = content.partition(b"\n")
            # An export states its own lines.
            if len(content) < HEAD_SIZE and content.isascii() and b"source_line" not in first:
                is_json = first.startswith(b"{")
                shape, body = (b"".join(_KEY.findall(first)), content) if is_json else (first, rest)
                groups[shape, is_json][source] = body.rstrip(b"\r\n") + b"\n"
                size += len(content)
    for (shape, is_json), bodies in groups.items():
        if len(bodies) >= _FEWEST_FILES:
            yield b"" if is_json else shape + b"\n", bodies


def _apart(
    batches: list[Batch], sources: list[str], starts: list[int]
) -> Iterator[tuple[str, Batch]]:
    first = batches[0]
    warnings = (text for batch in batches for text in batch.warnings)
    if any(batch.rejects for batch in batches) or any(re.search(r":\d+:", w) for w in warnings):
        return
    runs = {key: run for batch in batches for key, run in batch.runs.items()}
    inferred = {key: way for batch in batches for key, way in batch.inferred_directions.items()}
    results = pl.concat(batch.results for batch in batches)
    files = pl.Series("file", starts).search_sorted(results["line"], "right") - 1
    results = results.with_columns(
        files, line=pl.col("line") - pl.Series(starts)[files] + starts[0]
    )
    for (at,), rows in results.partition_by("file", as_dict=True, include_key=False).items():
        own = {key: runs[key]._replace(source=sources[at]) for key in rows["run"].to_list()}
        said = first.warnings if at == 0 else []
        batch = Batch(own, rows, warnings=said, inferred_directions=inferred)
        batch.headings = first.headings
        yield sources[at], batch
