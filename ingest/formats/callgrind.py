"""The output of Valgrind's callgrind or cachegrind. A test's id is the command that it ran."""

import re
from collections.abc import Iterator

from ..batch import Run
from ..builder import Finding, Measurement
from ..source.document import Document

_FIELD = re.compile(r"^(cmd|events|summary|totals): *(.*)", re.MULTILINE)


def recognises(document: Document) -> bool:
    is_callgrind = document.head.startswith("# callgrind format")
    return is_callgrind or bool(re.match(r"(desc: .*\n)*cmd: .*\nevents: Ir", document.head))


def read(document: Document) -> Iterator[Finding]:
    fields = dict(_FIELD.findall(document.text()))
    total = fields.get("totals") or fields.get("summary", "")
    counts = dict(zip(fields.get("events", "").split(), total.split(), strict=False))
    if not counts.get("Ir", "").isdecimal():
        raise document.error("has no total of instructions; it may be cut short")
    yield Run(document.source)
    yield Measurement(fields.get("cmd", ""), "instructions", float(counts["Ir"]))
