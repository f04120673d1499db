"""Takes the unit out of a name such as `latency (ms)`, `p99_us` or `output_tok_s`."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from .units import is_unit
from .vocabulary import RATE_WORDS, TIME_WORDS, words_of

# Only units that a name cannot mean otherwise: in `latency_min`, min is a statistic.
_AMOUNT = (
    r"[nu\u03bcm]?s|[num]?secs?|(?:nano|micro|milli)?seconds|nanos|micros|millis"
    r"|bytes|[kmg]i?b|[km]?ops|[rq]ps|[kmg]bps"
)
_WITH_UNIT = [
    r"(?P<name>.*\S) ?[(\[](?!min[)\]])(?P<unit>[^()\[\]]+)[)\]]",
    rf"(?P<name>.*[^:]):?[ _](?P<unit>(?:{_AMOUNT})(?:/\w+)?)",
    rf"(?P<unit>(?:{_AMOUNT})(?:/\w+)?|\w+/(?:s|sec|second|op|iter))(?P<name>)",
    r"(?P<name>).*[\W_](?P<unit>[^\W_]+/(?:s|sec|second))",
]
_PER = re.compile(r"[ _]per[ _]|(?<=[a-z])(?-i:Per(?=[A-Z]))", re.IGNORECASE)
_PER_OPERATION = re.compile(r"(?<![a-z])([num]s|b|bytes|allocs)_(op|iter)$", re.IGNORECASE)
_CAMEL_CASE_UNIT = re.compile(r"(?<=[a-z]{2})(?=(?:[NUM]s|Sec|Secs|Seconds|Bytes|[KMG]i?[bB])$)")
_STATISTIC = re.compile(
    r"(.+)[ _](mean|avg|median|min|max|best|p[0-9]{2,4}|std|stddev|stdev)", re.IGNORECASE
)

# What comes before `_s` decides between "in seconds" and "per second".
_COUNTED = (
    r"toks?|reqs?|imgs?|msgs?|it|ops|[kmgt]i?b|[kmg]?(?:bytes|bits?|ops|flops?|pix)|txn?s?|pkts?"
    r"|tokens|requests|images|messages|iters|iterations|samples|rows|records|items|elements|elems"
    r"|frames|events|queries|steps|docs|lines|packets|transactions|nodes|evals|calls|words|chars"
)
_MAYBE_COUNTED = (
    r"token|request|image|message|iter|op|sample|row|record|item|elem|frame|event|query|packet"
    r"|[a-z]{2,}[^siu\d]s"  # any other plural
)


class Heading(NamedTuple):
    name: str
    unit: str = ""
    rate_unit: str = ""  # where the name could as well mean this rate as a time in `unit`


@lru_cache(maxsize=1024)
def read_heading(text: str) -> Heading:
    """`latency (ms)`, `p99_ms` and `ops_per_sec` have a unit; `insert (cold)` has none."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    if heading := _with_unit(text):
        return heading
    if (parts := _STATISTIC.fullmatch(text)) and (heading := _with_unit(parts[1])):
        return heading._replace(name=plain_name(f"{heading.name} {parts[2]}"))
    return Heading(plain_name(text))


def plain_name(text: str) -> str:
    return text.strip().lower().replace(" ", "_")


def _with_unit(text: str) -> Heading | None:
    spelt_out = _CAMEL_CASE_UNIT.sub("_", _PER_OPERATION.sub(r"\1/\2", _PER.sub("/", text)))
    for pattern in _WITH_UNIT:
        match = re.fullmatch(pattern, spelt_out, re.IGNORECASE)
        if match and is_unit(match["unit"]):
            heading = Heading(plain_name(match["name"] or text), match["unit"])
            is_suffix = match["name"] and not text.endswith((")", "]"))
            return _time_or_rate(heading, match["name"], text) if is_suffix else heading
    return None


def _time_or_rate(as_time: Heading, stem: str, text: str) -> Heading:
    """`parse_s` is a time, `tok_s` a rate, and `imports_s` may be either."""
    period, words = as_time.unit.lower(), words_of(stem)
    *_, before, last = ["", "", *words.split()]
    if period not in ("s", "sec", "ms", "us") or before == "per" or re.search(TIME_WORDS, words):
        return as_time
    counted = last.upper() if last == "kb" else last  # as a unit, kb/s would be kilobits
    as_rate = Heading(plain_name(text), f"{counted}/{period}")
    is_per_second = period.startswith("s")
    if re.fullmatch(_COUNTED, last) and not before.isdecimal():  # unlike `read_100_rows_s`
        if is_per_second:
            return as_rate
        is_doubtful = not before or last in ("ops", "tok", "req")
    elif re.fullmatch(_COUNTED, last) or re.fullmatch(_MAYBE_COUNTED, last):
        if is_per_second and re.search(RATE_WORDS, words):
            return as_rate
        is_doubtful = is_per_second
    else:
        is_doubtful = False
    return as_time._replace(rate_unit=as_rate.unit) if is_doubtful else as_time
