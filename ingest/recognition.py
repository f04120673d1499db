"""Decides which reader an input goes to, or explains why it goes to none."""

import re
from collections.abc import Sequence
from pathlib import Path

from .errors import InputError
from .near_misses import near_miss
from .registry import FORMATS, Format, detect, format_named
from .source.document import Document
from .source.jsontext import parse_values
from .source.logs import json_blocks
from .tables.advice import refuse_table

Recognised = tuple[Document, Format]

_JSON_START = re.compile(r"\s*(?:\{|\[\s*[\[{])")
_REPORT_KEY = re.compile(r'"(?:benchmarks?|results|value)"\s*:')
_OWN_HEADER = re.compile(r"(?:\w+,)*test_id,")  # which no tool writes
_TABLE_START = 4096  # characters, which hold any header


def gathered(files: dict[str, Path]) -> dict[str, Path]:
    """A folder's files by source, as inputs: some tools write one run into many files."""
    from .formats import benchmarkdotnet, criterion

    return criterion.gathered(benchmarkdotnet.gathered(files))


def recognise(document: Document, chosen: Format | None) -> Recognised | None:
    """The document, or the JSON that it holds if it is a log, with its format."""
    formats = [chosen] if chosen else FORMATS
    is_folder = document.path is not None and document.path.is_dir()
    # Our own header spares loading every other reader.
    is_own = not (chosen or is_folder) and _OWN_HEADER.match(document.head)
    if is_own and (found := detect(document, [format_named("csv")])):
        return document, found
    if found := detect(document, formats):
        is_doubtful = found.is_table and not chosen
        return (
            None if is_doubtful and near_miss(document.head[:_TABLE_START]) else (document, found)
        )
    return _json_in_log(document, [each for each in formats if each.is_json])


def require_format(document: Document, chosen: Format | None) -> Recognised:
    """As `recognise`, but the chosen format is tried in any case, and having none is an error."""
    if found := recognise(document, chosen):
        return found
    if not document.head.strip():
        raise InputError(document.source, "is empty")
    advice = near_miss(document.head)
    if chosen and (chosen.is_table or not advice):
        return document, chosen
    if advice:
        raise InputError(document.source, advice)
    if _JSON_START.match(document.head):
        # A syntax error, or a limit, says more than "unknown format".
        list(parse_values(document.source, document.text()))
    refuse_table(document)
    problem = "not in a known benchmark format; if it should be, pass --input-format to see why"
    raise InputError(document.source, problem)


def _json_in_log(log: Document, formats: Sequence[Format]) -> Recognised | None:
    found = None
    for line, block in json_blocks(log) if formats else ():
        if not _REPORT_KEY.search(block):  # a structured log has JSON on every line
            continue
        if input_format := detect(Document.from_text(log.source, block), formats):
            if found:
                problem = "a second JSON report starts here; save each in a file of its own"
                raise InputError(log.source, problem, line)
            # Blank lines keep the log's line numbers.
            found = Document.from_text(log.source, "\n" * (line - 1) + block), input_format
    return found
