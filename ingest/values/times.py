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

# Abbreviations that several zones share, such as CST, IST and BST, are left out.
_ZONE_HOURS = {
    "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11,
    "EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip

_NUMBER = re.compile(r"@?([0-9]+)(\.[0-9]+)?")
_DATE = re.compile(r"([0-9]{4}|[0-9]{1,2})([./-]) ?([0-9]{1,2})\2 ?([0-9]{1,4})(?![0-9])[.,T_ ]*")
_MONTH = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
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
        if _is_day_number(text):
            cause = "looks like a spreadsheet's day number, which depends on its date system"
        if isinstance(error, _UnknownZoneError):
            cause = "has an unknown or ambiguous time zone"
        raise ValueError(f"{text[:_LONGEST_TIME]!r} {cause}; {_REMEDY}") from error


def is_time(text: str) -> bool:
    """Also a time that cannot be read without help, as reading it will ask for that."""
    try:
        return bool(re.search(r"[0-9]{4}|[0-9]/[0-9]+/[0-9]", text) and parse_time(text))
    except ValueError as error:
        return isinstance(error, AmbiguousDateError) or _is_day_number(text)


def _is_day_number(text: str) -> bool:
    """Whether this could be a recent date in a spreadsheet's cell that is formatted as a number."""
    return re.fullmatch(r"4[0-9]{4}([.,][0-9]+)?", text.strip()) is not None


def puts_day_first(texts: Iterable[str]) -> bool | None:
    """Whether a column's dates are like 31/12/2024; None when none of them shows, or they clash."""
    orders = {_evident_day_first(date) for text in texts if (date := _DATE.match(text))}
    orders.discard(None)
    return orders.pop() if len(orders) == 1 else None


class _UnknownZoneError(ValueError):
    pass


def _parse(text: str, day_first: bool | None) -> datetime:
    if number := _NUMBER.fullmatch(text):
        return _from_number(number[1], number[2] or "")
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    from dateutil import parser  # slow to import, and ISO 8601 does without it

    if len(text) > _LONGEST_TIME or not ((date := _DATE.match(text)) or _MONTH.search(text)):
        raise ValueError("no date")
    if date:
        day_first = len(date[1]) < 4 and _is_day_first(date, day_first)
        text = f"{date[1]}/{date[3]}/{date[4]} {text[date.end() :]}"
    # dateutil fills gaps from a default, so two defaults must agree.
    one, other = (
        parser.parse(_NAMED_OFFSET.sub("", text), default=day, dayfirst=day_first, tzinfos=_zone)
        for day in (_EPOCH, _EPOCH.replace(1972, 3, 3))
    )
    if one != other:
        raise ValueError("incomplete")
    return one


def _from_number(whole: str, fraction: str) -> datetime:
    if not fraction and len(whole) in (8, 12, 14):
        return datetime.strptime(whole, "%Y%m%d%H%M%S"[: len(whole) - 2]).replace(tzinfo=UTC)
    if len(whole) not in _MICROSECONDS_BY_DIGITS:
        raise ValueError("not the size of a Unix time")
    microseconds = Decimal(whole + fraction) * Decimal(_MICROSECONDS_BY_DIGITS[len(whole)])
    return _EPOCH + timedelta(microseconds=int(microseconds))


def _evident_day_first(date: re.Match[str]) -> bool | None:
    if len(date[1]) == 4 or (max(int(date[1]), int(date[3])) <= 12 and date[2] != "."):
        return None
    return int(date[3]) <= 12  # no locale writes month.day.year


def _is_day_first(date: re.Match[str], assumed: bool | None) -> bool:
    written = date.string[: date.end(4)]
    if len(date[4]) < 4 and date[2] == "-":
        raise AmbiguousDateError(f"{written!r} could start or end with its year; {_REMEDY}")
    if (order := _evident_day_first(date) if assumed is None else assumed) is not None:
        return order
    if int(date[1]) != int(date[3]):
        raise AmbiguousDateError(f"{written!r} could be day/month or month/day; {_REMEDY}")
    return False


def _zone(name: str | None, offset: int | None) -> tzinfo:
    if offset is not None or not name:
        return timezone(timedelta(seconds=offset or 0))
    if name not in _ZONE_HOURS:
        raise _UnknownZoneError(name)
    return timezone(timedelta(hours=_ZONE_HOURS[name]))
