"""Values that harnesses write for a failure, and that are no measurement."""

import re

from .vocabulary import TIME_WORDS, implied_direction, words_of

# Harnesses write -1 for a failure. Any other metric, even in seconds, may be a difference.
NEVER_NEGATIVE = ("time", "cpu_time", "median_time", "latency", "ops", "median_ops")
NEGATIVE = "a time or a rate cannot be negative"

# Times that a good run may well not spend. A test's name has to end in one, since
# `gc_pause` may be 0, while `gc_large_heap` takes time.
_OPTIONAL = (
    "gc|gctime|pauses?|stalls?|wait|blocked|idle|steal|overhead|jitter|skew|lag|delta|diff"
    "|std|stddev|stdev|stderr|iqr|mad"
)
_OPTIONAL_METRIC = re.compile(rf"\b(?:{_OPTIONAL}|user|sys|system|compile|compilation|queue)\b")
_OPTIONAL_TEST = re.compile(rf"\b(?:{_OPTIONAL})(?: time| total| max| p\d+)?(?: [num]?s)?$")


def is_failed_time(metric: str, unit_name: str, value: float | None, test_id: str = "") -> bool:
    """Nothing runs in no time, so a script that reports exactly 0 had nothing to report."""
    if value != 0 or not _is_time(metric if metric != "value" else test_id, unit_name):
        return False
    return not (
        _OPTIONAL_METRIC.search(words_of(metric)) or _OPTIONAL_TEST.search(words_of(test_id))
    )


def _is_time(name: str, unit_name: str) -> bool:
    if unit_name:
        return unit_name == "s"
    return implied_direction(name) is False and TIME_WORDS.search(words_of(name)) is not None
