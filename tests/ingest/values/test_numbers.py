import pytest

from benchhouse.ingest.values.numbers import parse_number


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1234.5", 1234.5),
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("1,234,567", 1234567),
        ("12,34,567", 1234567),
        ("0,125", 0.125),
        ("1.234", 1.234),
        ("1,5E-03", 0.0015),
        (" \u22122 ", -2),
    ],
)
def test_spellings(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize("text", ["", "nan", "1,2,3", "1.2.3", "12 34", "5 ms", "0x10"])
def test_what_is_no_number(text):
    with pytest.raises(ValueError, match="not a number"):
        parse_number(text)


def test_a_lone_comma_before_three_digits_needs_the_decimal_mark():
    with pytest.raises(ValueError, match=r"could be 1234 or 1\.234"):
        parse_number("1,234")
    assert parse_number("1,234", ".") == 1234
    assert parse_number("1,234", ",") == 1.234
