"""Decides whether more of a metric is better, for every format."""

import shlex
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from ..hints import Hints
from .headings import read_heading
from .units import Unit, normalise
from .vocabulary import contradicts, implied_direction, words_of

FLAGS = {True: "--higher-is-better", False: "--lower-is-better"}


class Direction(NamedTuple):
    is_higher: bool
    is_inferred: bool = False  # from a name, so the user is told


class UnknownDirectionError(ValueError):
    """Neither the input nor the user says whether more of a metric is better."""


def direction(
    metric: str,
    test_id: str,
    unit: Unit,
    hints: Hints,
    stated: bool | None = None,
    heading: str | None = None,
) -> Direction:
    """Which way is better, or UnknownDirectionError naming the flags that would say.

    `stated` is what the file says, and `heading` the column that the metric was named after. The
    file and the unit yield only to a flag that names the metric in full, so that a broad pattern,
    meant for a file's counters, cannot turn its timings upside down.
    """
    if (named := _named_direction(metric, heading, hints)) is not None:
        return Direction(named)
    if stated is not None:
        return Direction(stated)
    name = heading or metric
    if unit.higher_is_better is not None and not _is_contradicted(name, unit):
        is_inferred = heading is not None and bool(read_heading(heading).unit)
        return Direction(unit.higher_is_better, is_inferred)
    if (flagged := flagged_direction(metric, test_id, hints, heading)) is not None:
        return Direction(flagged)
    if unit.higher_is_better is None and (implied := _direction_of_name(name)) is not None:
        return Direction(implied, is_inferred=True)
    raise UnknownDirectionError(_remedy(name, unit))


def flagged_direction(
    metric: str, test_id: str, hints: Hints, heading: str | None = None
) -> bool | None:
    """What the user's flags say. A metric's full name outranks a pattern."""
    if (named := _named_direction(metric, heading, hints)) is not None:
        return named
    names = (metric, test_id, heading or metric)

    def fits(pattern: str) -> bool:
        is_stem = heading is None and read_heading(pattern).name in names  # stored without its unit
        return is_stem or any(matches(name, pattern) for name in names)

    return _agreed({higher for higher, pattern in flags(hints) if fits(pattern)}, heading or metric)


def flags(hints: Hints) -> list[tuple[bool, str]]:
    """Each direction flag: whether it says that higher is better, and its pattern."""
    return [*zip(repeat(True), hints.higher_is_better), *zip(repeat(False), hints.lower_is_better)]


def matches(name: str, pattern: str) -> bool:
    """A substring, or a glob when it has * or ?. Brackets are literal, as test ids have them."""
    if _is_glob(pattern):
        return fnmatchcase(name.lower(), pattern.lower().replace("[", "[[]"))
    return pattern.lower() in name.lower() or _spelling(name) == _spelling(pattern)


def _named_direction(metric: str, heading: str | None, hints: Hints) -> bool | None:
    if not (hints.higher_is_better or hints.lower_is_better):
        return None
    for name in (heading, read_heading(heading).name, metric) if heading else (metric,):
        if said := {way for way, each in flags(hints) if _spelling(each) == _spelling(name)}:
            return _agreed(said, name)
    return None


def _agreed(said: set[bool], name: str) -> bool | None:
    if len(said) > 1:
        raise UnknownDirectionError(
            f"{' and '.join(FLAGS.values())} both match {name!r}; narrow one"
        )
    return said.pop() if said else None


def _is_glob(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern


@lru_cache(maxsize=4096)
def _spelling(name: str) -> str:
    """The same for `Hit Rate`, `hit_rate` and `hitRate`."""
    return name if _is_glob(name) else words_of(name).replace(" ", "") or name


@lru_cache(maxsize=1024)
def _is_contradicted(name: str, unit: Unit) -> bool:
    return name != unit.metric and contradicts(read_heading(name).name, unit.name)


@lru_cache(maxsize=1024)
def _direction_of_name(name: str) -> bool | None:
    heading = read_heading(name)
    if not heading.unit:
        return implied_direction(name)
    unit = normalise(heading.unit)
    if heading.rate_unit or contradicts(heading.name, unit.name):
        return None
    return implied_direction(heading.name) if unit.name == "%" else unit.higher_is_better


def _remedy(name: str, unit: Unit) -> str:
    heading, quoted = read_heading(name), shlex.quote(name)
    if heading.rate_unit and not unit.name:
        return (
            f"{name!r} could be a time or a rate; pass --lower-is-better {quoted} if it is in "
            f"{heading.unit}, or --higher-is-better {quoted} if it is in {heading.rate_unit}"
        )
    return (
        f"cannot tell whether more {name!r} is better; pass --higher-is-better {quoted} or "
        f"--lower-is-better {quoted}, or a pattern of metrics or tests"
    )
