"""The input formats, and which of them a document is in. Importing this loads no reader."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from .errors import BenchhouseError

if TYPE_CHECKING:
    from .source.document import Document


class Format(NamedTuple):
    name: str
    is_table: bool = False  # of any size, and its project and runner are stated, not inferred
    needs_pr: bool = False  # only ever describes a pull request
    may_be_empty: bool = False  # of results
    is_json: bool = False  # of one run, which its tool may print into a log

    @property
    def reader(self) -> ModuleType:
        return import_module(f"{__package__}.formats.{self.name.replace('-', '_')}")


# In order of detection: formats with a distinctive mark come before those that accept much.
FORMATS = (
    Format("criterion"),
    Format("thread", needs_pr=True, may_be_empty=True),
    Format("github-comments", needs_pr=True, may_be_empty=True),
    Format("data-js", may_be_empty=True),
    Format("pytest-benchmark", is_json=True),
    Format("asv", is_json=True),
    Format("benchmarkdotnet", is_json=True),
    Format("vitest", is_json=True),
    Format("pytorch-benchmark"),
    Format("google-benchmark", is_json=True),
    Format("callgrind"),
    Format("go"),
    Format("cargo"),
    Format("hyperfine", is_json=True),
    Format("jmh", is_json=True),
    Format("pyperf", is_json=True),
    Format("bmf", is_json=True),
    Format("custom-json", is_json=True),
    Format("parquet", is_table=True),
    Format("csv", is_table=True),
    Format("wide-csv", is_table=True),
    Format("jsonl", is_table=True),
)
FORMAT_NAMES = tuple(each.name for each in FORMATS)


def format_named(name: str) -> Format:
    if name not in FORMAT_NAMES:
        raise BenchhouseError(f"no input format '{name}'; choose from {', '.join(FORMAT_NAMES)}")
    return FORMATS[FORMAT_NAMES.index(name)]


def detect(document: "Document", formats: Sequence[Format] = FORMATS) -> Format | None:
    try:
        return next((each for each in formats if each.reader.recognises(document)), None)
    except RecursionError:
        raise document.error("is nested too deeply to be read") from None
