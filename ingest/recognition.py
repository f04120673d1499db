"""Decides which reader an input goes to, or explains why it goes to none."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from polars.exceptions import PolarsError

from .batch import Batch
from .builder import build_batch
from .errors import RECORD_ERRORS
from .near_misses import near_miss
from .registry import FORMATS, Format, detect, format_named
from .screening import screen
from .source.document import Document
from .source.jsontext import parse_values

Recognised = tuple[Document, Format]

_JSON_START = re.compile(r"\s*(?:\{|\[\s*[\[{])")
_JSON_OPENING = re.compile(r'[{\[]$|\{"|\[\{')
_REPORT_KEY = re.compile(r'"(?:benchmarks?|results|value)"\s*:', re.IGNORECASE)
# Common formats that their first bytes give away, which spares loading every other reader.
_OPENINGS = {
    "csv": rb"(?:\xef\xbb\xbf)?(?:\w+,)*test_id,",
    "parquet": rb"PAR1",
    "pytest-benchmark": rb'\{\s*"machine_info"',
}
_TABLE_START = 4096  # characters, which hold any header


def gathered(files: dict[str, Path]) -> dict[str, Path]:
    """A folder's files by source, as inputs: some tools write one run into many files."""
    from .formats import benchmarkdotnet, criterion

    return criterion.gathered(benchmarkdotnet.gathered(files))


def recognise(document: Document) -> Recognised | None:
    """The document, or the JSON that it holds if it is a log, with its format."""
    chosen = document.hints.input_format
    formats = [format_named(chosen)] if chosen else FORMATS
    if not (chosen or (document.path and document.path.is_dir())):
        for name, mark in _OPENINGS.items():
            if re.match(mark, document.head_bytes) and detect(document, [format_named(name)]):
                return document, format_named(name)
    if found := detect(document, formats):
        is_guess = found.is_table and not chosen
        return None if is_guess and near_miss(document.head[:_TABLE_START]) else (document, found)
    in_log = None
    for line, block in _json_blocks(document) if any(each.is_json for each in formats) else ():
        if not _REPORT_KEY.search(block):  # a structured log has JSON on every line
            continue
        if found := detect(Document.from_text("", block), [e for e in formats if e.is_json]):
            if in_log:
                problem = "a second JSON report starts here; save each in a file of its own"
                raise document.error(problem, line)
            # Blank lines keep the log's line numbers.
            report = "\n" * (line - 1) + block
            in_log = Document.from_text(document.source, report, document.hints), found
    return in_log


def _json_blocks(document: Document) -> Iterator[tuple[int, str]]:
    """What may be JSON in a log, with its first line: one line, or a block that is indented."""
    lines = document.searched_text.split("\n")
    start = None
    for at, line in enumerate(map(str.rstrip, lines)):
        if _JSON_OPENING.match(line):
            start = at
        if start is not None and line.endswith(("}", "]")) and (at == start or line[0] in "}]"):
            yield start + 1, "\n".join(lines[start : at + 1])
            start = None


def require_format(document: Document) -> Recognised:
    """As `recognise`, but the chosen format is tried in any case, and having none is an error."""
    if found := recognise(document):
        return found
    if not document.head.strip():
        raise document.error("is empty")
    advice, chosen = near_miss(document.head), document.hints.input_format
    if chosen and (format_named(chosen).is_table or not advice):
        return document, format_named(chosen)
    if not advice and _JSON_START.match(document.head):
        # A syntax error, or a limit, says more than "unknown format".
        list(parse_values(document.source, document.text()))
    unknown = "not in a known benchmark format; if it should be, pass --input-format to see why"
    if document.name.lower().endswith((".csv", ".tsv")) and "\n" not in document.head.strip():
        unknown = "has no rows below its header"
    raise document.error(advice_on(document) or unknown)


def advice_on(document: Document) -> str | None:
    """What to do about a document that no reader took, if it resembles results."""
    from .tables.advice import table_advice  # the table readers are slow to import

    return near_miss(document.head) or table_advice(document)


def read_as(document: Document, input_format: Format) -> Iterator[Batch]:
    """The batches of a document, with None for whatever it does not say about its runs."""
    try:
        yield from screen(document, batches_of(document, input_format), input_format.is_table)
    except (*RECORD_ERRORS, OSError, PolarsError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200]
        problem = f"does not have the structure of the {input_format.name} format ({cause})"
        raise document.error(problem) from error


def batches_of(document: Document, input_format: Format) -> Iterable[Batch]:
    found: Iterable[Any] = input_format.reader.read(document)
    if input_format.is_table:
        return found
    batch = build_batch(found, document.source, document.hints)
    if not (batch.runs or input_format.may_be_empty):
        causes = ((each.reason, each.line) for each in batch.rejects)
        raise document.error(*next(causes, ("holds no benchmark results", None)))
    return [batch]
