"""Units as benchmark tools print them."""

import math
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from .vocabulary import implied_direction, rate_direction


class Unit(NamedTuple):
    """What a printed unit means. A printed value times `factor` is in the unit `name`."""

    name: str
    metric: str  # the metric's name, where the source gives none
    higher_is_better: bool | None
    factor: Decimal = Decimal(1)

    def scale(self, value: float | str) -> float:
        """Convert in decimal, so that 3.0422 KOps/s is 3042.2 and not 3042.2000000000003."""
        number = float(value)
        if self.factor == 1 or not math.isfinite(number):
            return number
        return float(Decimal(repr(number)) * self.factor)


def _spellings(factors: dict[str, str]) -> dict[str, Decimal]:
    return {name: Decimal(factor) for names, factor in factors.items() for name in names.split()}


_SECONDS = _spellings(
    {
        "ps psec picosecond picoseconds": "1e-12",
        "ns nsec nsecs nanos nanosecond nanoseconds": "1e-9",
        "us usec usecs micros microsecond microseconds": "1e-6",
        "ms msec msecs millis millisecond milliseconds": "1e-3",
        "s sec secs second seconds": "1",
        "min mins minute minutes": "60",
        "h hr hour hours": "3600",
    }
)
_PREFIXES = _spellings(
    {
        "k kilo": "1e3", "m mega": "1e6", "g giga": "1e9", "t tera": "1e12",
        "ki kibi": "1024", "mi mebi": "1048576", "gi gibi": "1073741824", "ti": "1099511627776",
    }
)  # fmt: skip
_OPERATION = "op|ops|operations?|it|iters?|iterations?|calls?|loops?"
_PREFIX = f"(?P<prefix>{'|'.join(_PREFIXES)})? ?"

# What tools count, in any case and with any prefix: the normal unit, and the metric of its rate.
_COUNTABLES = [
    ("b|bytes?", "B", "throughput"),
    ("bits?", "bit", "bits_per_second"),
    (_OPERATION, "ops", "ops"),
    ("elems?|elements?|items?", "items", "items_per_second"),
    ("reqs?|requests?", "req", "requests_per_second"),
    ("allocs?|allocations?", "allocs", "allocs_per_second"),
]
# Valid in Python and in Rust, so that polars can apply them to whole columns.
QUANTITY = r"^([+-]?[0-9][0-9.,\s]*(?:[eE][+-]?[0-9]+)?)\s*((?:[^\W\d_]|%).*)$"
CLOCK = r"^(?:([0-9]+):)?([0-9]{1,2}):([0-9]{2}(?:[.,][0-9]+)?)$"
_TIME_OF_DAY = re.compile(r"(?!00?:)[0-9]+(:[0-9]{2}){1,2}")
_COST_METRICS = {"B": "bytes", "bit": "bits", "allocs": "allocs"}
_ABBREVIATIONS = {"ops": "ops/s", "hz": "ops/s", "rps": "req/s", "qps": "queries/s"}


@lru_cache(maxsize=1024)
def normalise(unit_text: str) -> Unit:
    """The meaning of a unit. One that is not known keeps its text, and has no direction."""
    printed = " ".join(unit_text.split())
    text = unicodedata.normalize("NFKC", printed).replace("\N{GREEK SMALL LETTER MU}", "u")
    text = text.removesuffix(".")
    if unit := _known(text):
        return unit
    label, _, rest = text.rpartition("-")
    if label and (unit := _known(rest)):  # Go's convention, as in p99-ns and peak-rss-bytes
        return unit._replace(metric=label if unit.name == "B" else f"{label}_{unit.metric}")
    rest, _, label = text.removesuffix(")").partition(" (")
    if label and (unit := _known(rest)):  # as in ms (p95)
        return unit._replace(metric=f"{label}_{unit.metric}")
    return Unit(printed, printed or "value", implied_direction(printed))


@lru_cache(maxsize=1024)
def scaling(unit_text: str) -> tuple[str, float, int]:
    """The normal unit, and its factor as a multiplier and a power of ten, which text can carry."""
    unit = normalise(unit_text)
    exponent = int(unit.factor.normalize().as_tuple().exponent)
    return unit.name, float(unit.factor.scaleb(-exponent)), exponent


def is_unit(text: str) -> bool:
    """Whether text that could be anything, such as part of a header, is a unit."""
    return text == "%" or normalise(text).higher_is_better is not None


def is_quantity(text: str) -> bool:
    """Whether this is a number with a known unit, or a duration such as 0:01:23.5."""
    if re.match(CLOCK, text):
        return not _TIME_OF_DAY.fullmatch(text)
    match = re.match(QUANTITY, text) if len(text) < 100 else None
    return match is not None and is_unit(match[2])


def convert(value: float, unit_text: str, to_unit_text: str) -> float:
    """`value` in another unit of the same kind, such as from ms to us."""
    unit, other = normalise(unit_text), normalise(to_unit_text)
    return unit._replace(factor=unit.factor / other.factor).scale(value)


def rate_spread(stddev_s: float | None, rate: float | None) -> float | None:
    """A spread of times as a spread of their rate: the same fraction of the value."""
    return None if stddev_s is None or rate is None else stddev_s * rate * rate


def _known(text: str) -> Unit | None:
    text = _ABBREVIATIONS.get(text.lower(), text)
    text = re.sub(r"(?<=[bB])ps$", "/s", re.sub("[ _]per[ _]", "/", text, flags=re.IGNORECASE))
    amount, _, per = (part.strip() for part in text.partition("/"))
    if period := _SECONDS.get(per.lower()):
        return _rate(amount, period)
    if not per or re.fullmatch(_OPERATION, per, re.IGNORECASE):
        return _cost(amount)
    if (cost := _cost(amount)) and per.lower().partition("_")[0] not in _SECONDS:  # as in ns/B
        higher = per.lower() == "cycle" and cost.name != "s"  # a cycle is a length of time
        return Unit(f"{cost.name}/{per}", f"{cost.metric}_per_{per}", higher, cost.factor)
    return None


def _cost(amount: str) -> Unit | None:
    if seconds := _SECONDS.get(amount.lower()):
        return Unit("s", "time", False, seconds)
    if amount.lower() in ("cycles", "instructions"):
        return Unit(amount.lower(), amount.lower(), False)
    if (counted := _counted(amount)) and counted.name in _COST_METRICS:
        return counted._replace(metric=_COST_METRICS[counted.name], higher_is_better=False)
    return None


def _rate(amount: str, period: Decimal) -> Unit:
    if re.fullmatch("[kKMGT]b", amount):  # in a rate, Mb is a megabit
        amount += "it"
    counted = _counted(amount or "ops") or Unit(amount, f"{amount}/s", None)
    higher = rate_direction(counted.name)
    return Unit(f"{counted.name}/s", counted.metric, higher, counted.factor / period)


def _counted(amount: str) -> Unit | None:
    for spellings, name, rate_metric in _COUNTABLES:
        if match := re.fullmatch(f"{_PREFIX}(?:{spellings})", amount, re.IGNORECASE | re.ASCII):
            factor = _PREFIXES[match["prefix"].lower()] if match["prefix"] else Decimal(1)
            return Unit(name, rate_metric, None, factor)
    return None
