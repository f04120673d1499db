"""Decides which reader an input goes to, or explains why it goes to none."""

import re
from collections.abc import Sequence

from .errors import InputError
from .registry import FORMATS, Format, detect
from .source.document import Document
from .source.jsontext import parse_values
from .source.logs import json_blocks

Recognised = tuple[Document, Format]

_JSON_START = re.compile(r"\s*(?:\{|\[\s*[\[{])")
_REPORT_KEY = re.compile(r'"(?:benchmarks?|results|value)"\s*:')
# Inputs that are easily taken for readable ones, and what to do instead.
_NEAR_MISSES = {
    r"\APK\x03\x04": "a zip archive or a workbook; unzip it, or save the sheet as CSV",
    r"Name \(time in \w+\)": "pytest-benchmark's table; run pytest with --benchmark-json FILE",
    r"Time +CPU +Iterations|name,iterations,real_time": (
        "Google Benchmark's table; run it with --benchmark_out=FILE"
    ),
    r"Time \(mean ± ": "hyperfine's summary; run it with --export-json FILE",
    r"Mode +Cnt +Score": "JMH's table; run it with -rf json",
    r"Mean \+- std dev:": "pyperf's summary; run it with -o FILE",
}


def recognise(document: Document, chosen: Format | None) -> Recognised | None:
    """The document, or the JSON that it holds if it is a log, with its format."""
    formats = [chosen] if chosen else FORMATS
    if found := detect(document, formats):
        return document, found
    return _json_in_log(document, [each for each in formats if each.is_json])


def require_format(document: Document, chosen: Format | None) -> Recognised:
    """As `recognise`, but the chosen format is tried in any case, and having none is an error."""
    if not document.head.strip():
        raise InputError(document.source, "is empty")
    if found := recognise(document, chosen):
        return found
    if chosen:
        return document, chosen
    if _JSON_START.match(document.head):
        # A syntax error, or a limit, says more than "unknown format".
        list(parse_values(document.source, document.text()))
    for mark, advice in _NEAR_MISSES.items():
        if re.search(mark, document.head):
            raise InputError(document.source, f"looks like {advice}")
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
