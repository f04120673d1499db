"""Collapsed stacks, as py-spy, perf, async-profiler and pprof write them: `main;parse;scan 42`."""

import re
from pathlib import Path

import polars as pl

from .errors import InputError
from .source.decoding import decode

_STACK = re.compile(r"^(.+) (\d+(?:\.\d+)?)\s*$", re.MULTILINE)
# A function is the same one wherever in it a sample fell, and wherever it moved in its file.
_PLACE = re.compile(r":\d+(?=\)?$)|\+0x[0-9a-f]+$")


def read_stacks(file: Path, source: str) -> pl.DataFrame:
    """One row per stack, with its `frames`, outermost first, and its `samples`."""
    rows = [
        ([_PLACE.sub("", frame) for frame in stack.split(";")], float(samples))
        for stack, samples in _STACK.findall(decode(file.read_bytes()))
    ]
    if not rows:
        raise InputError(
            source, "holds no collapsed stacks, which are lines such as `main;parse 42`"
        )
    return pl.DataFrame(rows, {"frames": pl.List(pl.String), "samples": pl.Float64}, orient="row")
