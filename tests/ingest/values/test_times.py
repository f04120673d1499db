import time
from datetime import UTC, datetime

import pytest

from benchhouse.ingest.values.times import AmbiguousDateError, parse_time, puts_day_first

MOMENT = datetime(2024, 3, 15, 16, 47, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-15T16:47:00Z",
        " 2024-03-15 16:47 ",
        "2024-03-15 17:47:00+01",
        "2024-03-15 16:47:00 UTC",
        "2024-03-15 17:47:00 +0100 CET",
        "2024.03.15 17:47:00 +0100",
        "2024/3/15 4:47 PM",
        "15/03/2024 16:47",
        "3/15/24 4:47 PM",
        "15.03.2024, 16:47",
        "15 March 2024 16:47",
        "Fri, 15 Mar 2024 16:47:00 GMT",
        "Fri Mar 15 12:47:00 EDT 2024",
        "Fri Mar 15 2024 17:47:00 GMT+0100 (Central European Standard Time)",
        "20240315T164700Z",
        "20240315164700",
        "1710521220",
        "1710521220.0",
        "1710521220000",
        "1710521220000000000",
    ],
)
def test_spellings_of_one_moment(text):
    assert parse_time(text) == MOMENT
    assert parse_time(text).tzinfo == UTC


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed here")
@pytest.mark.parametrize("text", ["2024-03-15 16:47", "15 March 2024 16:47", "2024/03/15 16:47"])
def test_a_time_without_a_zone_is_utc_on_any_machine(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        parsed = parse_time(text)
    time.tzset()
    assert parsed == MOMENT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2024", "day/month or month/day"),
        ("24-03-15", "start or end with its year"),
        ("2024-03-15 16:47 IST", "time zone"),
        ("45366.7", "spreadsheet"),
        ("2024-13-01", "not a date"),
        ("March 2024", "not a date"),
        ("16:47", "not a date"),
        ("12", "not a date"),
        ("", "not a date"),
        ("0001-01-01T00:00+05:00", "not a date"),
    ],
)
def test_what_would_take_a_guess_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_time(text)


def test_a_column_settles_the_order_of_day_and_month():
    assert parse_time("03/04/2024", puts_day_first(["03/04/2024", "13/04/2024"])).month == 4
    assert parse_time("03/04/2024", puts_day_first(["03/04/2024", "04/13/2024"])).month == 3
    with pytest.raises(AmbiguousDateError):
        parse_time("03/04/2024", puts_day_first(["13/04/2024", "04/13/2024"]))
