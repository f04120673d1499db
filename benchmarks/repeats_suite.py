"""A pytest-benchmark suite for benchmarks/repeats.py. The tests named in $SLOWED do more work."""

import base64
import copy
import heapq
import json
import os
import pickle
import platform
import random
import re
import statistics
import textwrap
import zlib
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from urllib.parse import urlencode

import pytest

# Ten passes in place of nine lose a tenth of the speed.
USUAL_PASSES, SLOWED_PASSES = 9, 10

NUMBERS = random.Random(0).sample(range(100_000), 600)
WORDS = [f"w{number % 97}" for number in NUMBERS]
TEXT = " ".join(WORDS)
RECORDS = [{"id": number, "name": f"n{number}"} for number in NUMBERS[:40]]
ENCODED = json.dumps(RECORDS)

WORKLOADS: dict[str, Callable[[], object]] = {
    "base85": lambda: base64.b85encode(TEXT[:300].encode()),
    "count": lambda: Counter(WORDS),
    "decimal": lambda: sum(Decimal(number) / 7 for number in NUMBERS[:100]),
    "deepcopy": lambda: copy.deepcopy(RECORDS[:8]),
    "deflate": lambda: zlib.compress(TEXT.encode()),
    "dumps": lambda: json.dumps(RECORDS),
    "fraction": lambda: sum(Fraction(1, number) for number in range(1, 20)),
    "hash": lambda: sha256(TEXT.encode() * 16).digest(),
    "heap": lambda: heapq.nsmallest(20, NUMBERS),
    "loads": lambda: json.loads(ENCODED),
    "pickle": lambda: pickle.dumps(WORDS),
    "regex": lambda: re.findall(r"w\d\b", TEXT),
    "sort": lambda: sorted(NUMBERS),
    "stdev": lambda: statistics.stdev(NUMBERS[:100]),
    "urlencode": lambda: urlencode([(word, word) for word in WORDS[:20]]),
    "wrap": lambda: textwrap.wrap(TEXT[:300]),
}


def pytest_benchmark_generate_machine_info() -> dict[str, str]:
    """In place of the plugin's own, which takes longer to probe the CPU than the suite runs."""
    return {"node": platform.node()}


@pytest.mark.parametrize("name", WORKLOADS)
def test_work(benchmark: Callable[..., object], name: str) -> None:
    work = WORKLOADS[name]
    passes = SLOWED_PASSES if name in os.environ["SLOWED"].split() else USUAL_PASSES
    benchmark(lambda: [work() for _ in range(passes)])
