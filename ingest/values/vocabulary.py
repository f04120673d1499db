"""What the words of a metric's name say: which way is better, and which values are possible."""

import re
from functools import lru_cache


def _any_of(words: str) -> str:
    """A pattern, left to be compiled when it is needed, as most inputs need few of them."""
    return rf"\b(?:{words})\b"


_FAULTS = "errors?|errs|fail(?:s|ed|ures?)|miss(?:es)?|faults|timeouts|retries|drops|dropped"
_TIME = (
    "time|latency|duration|elapsed|runtime|wall(?:time|clock)?|delay|rtt|ttft|ttfb|tpot"
    "|[nm]s|(?:milli|micro|nano)?seconds"
)
_SPREAD = "std|stddev|stdev|stderr|sd|variance|iqr|mad|cv|ci"

TIME_WORDS = _any_of(_TIME)
_COSTS = _any_of(
    f"{_TIME}|{_FAULTS}|memory|mem|peakmem|rss|allocs?|allocations?|allocated|bytes|cycles"
    "|instructions|(?:file|binary|code|bundle) size"
)
RATE_WORDS = _any_of("throughput|tput|goodput|bandwidth")
_GOODS = _any_of(
    f"{RATE_WORDS}|speed|speedup|ops|iops|[qrtf]ps|[kmg]bps|[kmgt]?(?:flops|lups|teps)"
)
# More of these in a second is not more work done.
_UNWANTED = _any_of(f"{_FAULTS}|allocs|allocations|alloc rate|cycles|instructions")
_SPREADS = _any_of(_SPREAD)
# These can turn the meaning of the other words around: free memory, time saved, throughput loss.
_SPARE_MEMORY = _any_of("free|freed|avail|available|headroom|reclaimed|remaining|saved|savings?")
_SPARE_TIME = _any_of("saved|savings?|uptime|mtbf|between failures")
_TWISTS = _any_of(
    f"{_SPARE_MEMORY}|{_SPARE_TIME}|reduction|improvement|gain|efficiency|ratio"
    "|factor|score|hits?|idle|processed|drop|loss|degradation|inverse|vs"
)
_PERIODS = frozenset(
    {"s", "sec", "second", "ms", "us", "ns", "min", "minute", "h", "hr", "hour", "cycle"}
)
# Harnesses write -1 for a failure. Any other metric, even in seconds, may be a difference.
NEVER_NEGATIVE = ("time", "cpu_time", "median_time", "latency", "ops", "median_ops")
NEGATIVE = "a time or a rate cannot be negative"

# Times that a good run may well not spend. A test's name has to end in one, since
# `gc_pause` may be 0, while `gc_large_heap` takes time.
_OPTIONAL = (
    "gc|gctime|pauses?|stalls?|wait|blocked|idle|steal|overhead|jitter|skew|lag|delta|diff"
    "|std|stddev|stdev|stderr|iqr|mad"
)
_OPTIONAL_METRIC = rf"\b(?:{_OPTIONAL}|user|sys|system|compile|compilation|queue)\b"
_OPTIONAL_TEST = rf"\b(?:{_OPTIONAL})(?: time| total| max| p\d+)?(?: [num]?s)?$"


def words_of(name: str) -> str:
    """`max rss kb` for `maxRSS_kB`. A slash is the word `per`."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name.replace("/", " per "))
    return re.sub(r"[\W_]+", " ", spaced).lower().strip()


@lru_cache(maxsize=1024)
def implied_direction(name: str) -> bool | None:
    """Whether more is better, or None if the name says neither or both."""
    words = words_of(name)
    amount, _, per = f" {words}".partition(" per ")
    if re.search(_TWISTS, words):
        return None
    if per.partition(" ")[0] == "cycle" and amount.endswith(" instructions"):
        return True
    if per.partition(" ")[0] in _PERIODS:
        return None if re.search(_SPREADS, words) else rate_direction(amount)
    is_cost, is_good = bool(re.search(_COSTS, amount)), bool(re.search(_GOODS, amount))
    if is_cost == is_good or (
        is_good and (re.search(_SPREADS, words) or (per and "ops" in amount))
    ):
        return None
    is_rate_of_cost = is_cost and "rate" in words.split() and not re.search(_FAULTS, words)
    return None if is_rate_of_cost else is_good


def rate_direction(counted: str) -> bool | None:
    """More in a second is better, unless what is counted is unwanted, or is itself time."""
    words = words_of(counted)
    return (
        None if re.search(_UNWANTED, words) or re.fullmatch(TIME_WORDS, counted.strip()) else True
    )


def contradicts(name: str, unit_name: str) -> bool:
    """Whether a name casts doubt on its unit's direction, as `free_memory` does in bytes."""
    words = words_of(name)
    if unit_name.endswith("/s"):
        return bool(re.search(_UNWANTED, words) or re.search(_SPREADS, words))
    spare = {"B": _SPARE_MEMORY, "s": _SPARE_TIME}.get(unit_name)
    if spare is None:
        return False
    return bool(re.search(spare, words) or re.fullmatch(RATE_WORDS, words.rpartition(" ")[2]))


def is_failed_time(metric: str, unit_name: str, value: float | None, test_id: str = "") -> bool:
    """Nothing runs in no time, so a script that reports exactly 0 had nothing to report."""
    if value != 0 or not _is_time(metric if metric != "value" else test_id, unit_name):
        return False
    return not (
        re.search(_OPTIONAL_METRIC, words_of(metric))
        or re.search(_OPTIONAL_TEST, words_of(test_id))
    )


def _is_time(name: str, unit_name: str) -> bool:
    if unit_name:
        return unit_name == "s"
    return implied_direction(name) is False and re.search(TIME_WORDS, words_of(name)) is not None
