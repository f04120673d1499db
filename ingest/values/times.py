"""Dates and times as people and tools write them. A time without a zone is in UTC."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from decimal import Decimal

_LONGEST_TIME = 100
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_REMEDY = "write it like 2024-03-31T16:47:00Z"

# The size of a Unix time gives its unit away: seconds, milli-, micro- or nanoseconds.
_MICROSECONDS_BY_DIGITS = {9: "1e6", 10: "1e6", 13: "1e3", 16: "1", 19: "1e-3"}
_COMPACT_BY_DIGITS = {8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}

# Abbreviations that several zones share, such as CST, IST and BST, are left out.
_ZONE_HOURS = {
    "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11,
    "EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip

_NUMBER = re.compile(r"@?([0-9]+)(\.[0-9]+)?")
_YEAR_FIRST = re.compile(r"([0-9]{4})([./-]) ?([0-9]{1,2})\2 ?([0-9]{1,2})(?![0-9])")
_YEAR_LAST = re.compile(r"([0-9]{1,2})([./-]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})(?![0-9])")
# dateutil reads GMT+1 as POSIX does, an hour west, and lets a name after an offset override it.
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-][0-9])|(?<=[+-][0-9]{4}) (?:[A-Z]{2,5}|\(.*\))$")


class AmbiguousDateError(ValueError):
    """A date such as 03/04/2024, with nothing to say which number is the day."""


def parse_time(text: str, day_first: bool | None = None) -> datetime:
    """Read one time, in UTC, or raise ValueError with the cause."""
    text = " ".join(text.split())
    try:
        moment = _parse(text, day_first)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except AmbiguousDateError:
        raise
    except (ValueError, ArithmeticError) as error:
        cause = "is not a date and time"
        if is_day_number(text):
            cause = "looks like a spreadsheet's day number, which depends on its date system"
        if isinstance(error, _UnknownZoneError):
            cause = "has an unknown or ambiguous time zone"
        raise ValueError(f"{text[:_LONGEST_TIME]!r} {cause}; {_REMEDY}") from error


def is_day_number(text: str) -> bool:
    """Whether this could be a recent date in a spreadsheet's cell that is formatted as a number."""
    return re.fullmatch(r"4[0-9]{4}([.,][0-9]+)?", text.strip()) is not None


def puts_day_first(texts: Iterable[str]) -> bool | None:
    """Whether a column's dates are like 31/12/2024; None when none of them shows, or they clash."""
    orders = {_evident_day_first(date) for text in texts if (date := _YEAR_LAST.match(text))}
    orders.discard(None)
    return orders.pop() if len(orders) == 1 else None


class _UnknownZoneError(ValueError):
    pass


def _parse(text: str, day_first: bool | None) -> datetime:
    if len(text) > _LONGEST_TIME:
        raise ValueError("too long")
    if number := _NUMBER.fullmatch(text):
        return _from_number(number[1], number[2] or "")
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    text = _NAMED_OFFSET.sub("", text)
    if date := _YEAR_FIRST.match(text):
        day = datetime(int(date[1]), int(date[3]), int(date[4]), tzinfo=UTC)
    elif date := _YEAR_LAST.match(text):
        day = _from_year_last(date, day_first)
    else:
        return _from_words(text)
    return _parse_loosely(f"{day.date()} {text[date.end() :].lstrip('.,T_ ')}")


def _from_number(whole: str, fraction: str) -> datetime:
    if not fraction and len(whole) in _COMPACT_BY_DIGITS:
        return datetime.strptime(whole, _COMPACT_BY_DIGITS[len(whole)]).replace(tzinfo=UTC)
    if len(whole) not in _MICROSECONDS_BY_DIGITS:
        raise ValueError("not the size of a Unix time")
    microseconds = Decimal(whole + fraction) * Decimal(_MICROSECONDS_BY_DIGITS[len(whole)])
    return _EPOCH + timedelta(microseconds=int(microseconds))


def _evident_day_first(date: re.Match[str]) -> bool | None:
    if int(date[1]) > 12 or date[2] == ".":  # no locale writes month.day.year
        return True
    return False if int(date[3]) > 12 else None


def _from_year_last(date: re.Match[str], day_first: bool | None) -> datetime:
    first, second, year = int(date[1]), int(date[3]), int(date[4])
    if len(date[4]) == 2:
        if date[2] == "-":
            raise AmbiguousDateError(f"{date[0]!r} could start or end with its year; {_REMEDY}")
        year += 2000 if year < 70 else 1900
    if day_first is None:
        day_first = _evident_day_first(date)
    if day_first is None and first != second:
        raise AmbiguousDateError(f"{date[0]!r} could be day/month or month/day; {_REMEDY}")
    day, month = (first, second) if day_first else (second, first)
    return datetime(year, month, day, tzinfo=UTC)


def _from_words(text: str) -> datetime:
    """Read a date that names its month. dateutil fills gaps from a default, so two must agree."""
    if not re.search("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", text, re.IGNORECASE):
        raise ValueError("no month")
    one, other = (
        _parse_loosely(text, default) for default in (_EPOCH, datetime(1972, 3, 3, tzinfo=UTC))
    )
    if one != other:
        raise ValueError("incomplete")
    return one


def _parse_loosely(text: str, default: datetime | None = None) -> datetime:
    from dateutil import parser  # slow to import, and ISO 8601 does without it

    return parser.parse(text, default=default, tzinfos=_zone)


def _zone(name: str | None, offset: int | None) -> tzinfo:
    if offset is not None or not name:
        return timezone(timedelta(seconds=offset or 0))
    if name not in _ZONE_HOURS:
        raise _UnknownZoneError(name)
    return timezone(timedelta(hours=_ZONE_HOURS[name]))
