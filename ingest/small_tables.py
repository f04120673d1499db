"""Reads a folder's small tables of one shape as one, since each reading has a fixed cost."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import polars as pl

from .batch import Batch
from .errors import InputError
from .hints import Hints
from .recognition import read_as, recognise
from .registry import Format
from .source.document import Document
from .tables.runs import partition_values

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson")
_FEWEST_FILES = 8
_MOST_CHARACTERS = 32 * 2**20
_KEY = re.compile(r'"[^"]*"\s*:')


def read_together(
    files: Mapping[str, Path], hints: Hints
) -> dict[str, tuple[Format, Iterator[Batch]]]:
    """What each file holds, by source. Where anything is amiss, files are left to be read alone,
    so that what is said names the right file and line."""
    found: dict[str, tuple[Format, Iterator[Batch]]] = {}
    for header, bodies in _groups(files):
        joined = Document.from_text(next(iter(bodies)), "".join([header, *bodies.values()]), hints)
        counts = (body.count("\n") for body in bodies.values())
        joined.file_starts = list(accumulate(counts, initial=2 if header else 1))
        with suppress(InputError):
            if (known := recognise(joined)) and known[1].is_table:
                parts = _apart(list(read_as(*known)), list(bodies), joined.file_starts)
                found |= {source: (known[1], iter([batch])) for source, batch in parts}
    return found


def _groups(files: Mapping[str, Path]) -> Iterator[tuple[str, dict[str, str]]]:
    """A header, and the rest of each file that has it. In JSON Lines the keys must agree."""
    groups: dict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
    size = 0
    for source, path in files.items():
        if path.suffix not in _SUFFIXES or size > _MOST_CHARACTERS or partition_values(path):
            continue
        with suppress(InputError):
            document = Document(source, path)
            first, _, rest = document.head.partition("\n")
            # An export states its own lines.
            if document.is_short and document.encoding != "cp1252" and "source_line" not in first:
                is_json = first.startswith("{")
                shape = "".join(_KEY.findall(first)) if is_json else first
                body = document.head if is_json else rest
                groups[shape, is_json][source] = body.rstrip("\n") + "\n"
                size += len(document.head)
    for (shape, is_json), bodies in groups.items():
        if len(bodies) >= _FEWEST_FILES:
            yield "" if is_json else f"{shape}\n", bodies


def _apart(
    batches: list[Batch], sources: list[str], starts: list[int]
) -> Iterator[tuple[str, Batch]]:
    if any(each.rejects or re.search(r":\d+:", "".join(each.warnings)) for each in batches):
        return
    runs = {key: run for batch in batches for key, run in batch.runs.items()}
    inferred = {key: way for batch in batches for key, way in batch.inferred_directions.items()}
    shared = replace(batches[0], inferred_directions=inferred)
    results = pl.concat(batch.results for batch in batches)
    files = pl.Series("file", starts).search_sorted(results["line"], "right") - 1
    results = results.with_columns(
        files, line=pl.col("line") - pl.Series(starts)[files] + starts[0]
    )
    for (at,), rows in results.partition_by("file", as_dict=True, include_key=False).items():
        own = {key: runs[key]._replace(source=sources[at]) for key in set(rows["run"].to_list())}
        yield sources[at], replace(shared, runs=dict(sorted(own.items())), results=rows)
        shared = replace(shared, warnings=[])
