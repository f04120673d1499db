"""Helpers for the tests of the benchmark tools' readers."""

import json

from benchhouse.ingest.hints import Hints
from benchhouse.ingest.recognition import read_as
from benchhouse.ingest.registry import detect
from benchhouse.ingest.source.document import Document
from tests.support import ROOT

SAMPLES = ROOT / "tests" / "fixtures" / "formats"


def read(content, **hints):
    """The one batch of a path, a text or a JSON value, in whichever format it is detected as."""
    if isinstance(content, dict | list):
        content = json.dumps(content, indent=1)
    if isinstance(content, str):
        document = Document.from_text("input", content)
    else:
        document = Document.from_path(content)
    document.hints = Hints(**hints)
    [batch] = read_as(document, detect(document))
    return batch


def rows(batch, *columns):
    """{(test, metric): the column's value, or the columns' values}"""
    return {
        (test_id, metric): values[0] if len(columns) == 1 else tuple(values)
        for test_id, metric, *values in batch.results.select("test_id", "metric", *columns).rows()
    }
