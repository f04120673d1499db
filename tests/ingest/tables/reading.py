"""Reads a table and lays the batches out flat, for tests to compare."""

from dataclasses import dataclass, field
from pathlib import Path

from benchhouse.ingest.hints import Hints
from benchhouse.ingest.recognition import read_as
from benchhouse.ingest.registry import format_named
from benchhouse.ingest.source.document import Document


@dataclass
class Read:
    rows: list = field(default_factory=list)  # each result, with its run's fields
    runs: dict = field(default_factory=dict)
    rejects: list = field(default_factory=list)
    warnings: list = field(default_factory=list)
    batches: int = 0

    def column(self, name):
        return [row[name] for row in self.rows]

    def select(self, *names):
        return [tuple(row[name] for name in names) for row in self.rows]

    def without(self, *names):
        return [{key: row[key] for key in row if key not in names} for row in self.rows]


def document(content):
    if isinstance(content, Path):
        return Document.from_path(content)
    return Document("input", content.encode() if isinstance(content, str) else content)


def read(content, input_format="csv", **hints):
    """Read text, bytes or a path, checking the promises that every batch makes."""
    found = Read()
    table = document(content)
    table.hints = Hints(**hints)
    for batch in read_as(table, format_named(input_format)):
        assert found.runs.keys().isdisjoint(batch.runs)
        found.runs |= batch.runs
        found.rows += [found.runs[row["run"]]._asdict() | row for row in batch.results.to_dicts()]
        found.rejects += batch.rejects
        found.warnings += batch.warnings
        found.batches += 1
    assert len(set(found.select("run", "test_id", "metric"))) == len(found.rows)
    assert set(found.column("run")) == set(found.runs)
    return found


def small_pieces(patch, block_bytes=64, rows=2):
    """Make a few lines take the path of a file of gigabytes."""
    patch.setattr("benchhouse.ingest.source.document.BLOCK_SIZE", block_bytes)
    patch.setattr("benchhouse.ingest.tables.table.PIECE_ROWS", rows)
