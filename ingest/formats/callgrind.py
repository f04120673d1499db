"""The output of Valgrind's callgrind or cachegrind. A test's id is the command that it ran."""

import re
from collections.abc import Iterator

from ..batch import Batch
from ..builder import BatchBuilder
from ..errors import InputError
from ..hints import Hints
from ..source.document import Document
from .shared.measurements import Measurement, one_run

_FIELD = re.compile(r"^(cmd|events|summary|totals): *(.*)", re.MULTILINE)


def recognises(document: Document) -> bool:
    is_callgrind = document.head.startswith("# callgrind format")
    return is_callgrind or bool(re.match(r"(desc: .*\n)*cmd: .*\nevents: Ir", document.head))


def read(document: Document, hints: Hints) -> Iterator[Batch]:
    fields = dict(_FIELD.findall(document.text()))
    total = fields.get("totals") or fields.get("summary", "")
    counts = dict(zip(fields.get("events", "").split(), total.split(), strict=False))
    if not counts.get("Ir", "").isdecimal():
        raise InputError(document.source, "has no total of instructions; it may be cut short")
    found = Measurement(fields.get("cmd", ""), "instructions", float(counts["Ir"]))
    yield one_run(BatchBuilder(document.source), [found], hints)
