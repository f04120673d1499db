"""Numbers as people and spreadsheets write them: `1234.5`, `1,234.5`, `1.234,5` or `1 234,5`."""

import re
from collections.abc import Iterable
from typing import Literal

DecimalMark = Literal[".", ","]

# These patterns are valid in Python and in Rust, so that polars can apply them to whole columns.
GROUPING_SPACE = "[ \u00a0\u2009\u202f'\u2019_]"
_EXPONENT = "(?:[eE][+-]?[0-9]+)?"


def _pattern(mark: str, separator: str) -> str:
    groups = f"(?:{separator}|{GROUPING_SPACE})"
    thousands = f"[1-9][0-9]{{0,2}}(?:{groups}[0-9]{{3}})+"
    lakhs = f"[1-9][0-9]?(?:{groups}[0-9]{{2}})+{groups}[0-9]{{3}}"
    return f"^[+-]?(?:(?:[0-9]+|{thousands}|{lakhs})(?:{mark}[0-9]*)?|{mark}[0-9]+){_EXPONENT}$"


PATTERNS: dict[DecimalMark, str] = {".": _pattern(r"\.", ","), ",": _pattern(",", r"\.")}
SEPARATORS: dict[DecimalMark, str] = {".": f",|{GROUPING_SPACE}", ",": rf"\.|{GROUPING_SPACE}"}
# A data frame writes 12.0 when the column has gaps, and a spreadsheet may write 1,234.
_GROUPED = f"[1-9][0-9]{{0,2}}(?:(?:[.,]|{GROUPING_SPACE})[0-9]{{3}}){{1,5}}"
WHOLE_NUMBER = f"^#?([0-9]{{1,18}}|{_GROUPED})(?:[.,]00?)?$"
MINUS_SIGN = "\u2212"


def parse_number(text: str, decimal_mark: DecimalMark | None = None) -> float:
    """Read one number, or raise ValueError with the cause.

    Without `decimal_mark`, `1.234` is a decimal fraction and `1,234` is refused as ambiguous.
    """
    text = text.strip().replace(MINUS_SIGN, "-")
    marks = [mark for mark in possible_marks(text) if decimal_mark in (None, mark)]
    if not marks:
        raise ValueError(f"{text[:40]!r} is not a number")
    if len(marks) > 1 and "," in text:
        raise ValueError(ambiguity(text))
    return float(re.sub(SEPARATORS[marks[0]], "", text).replace(",", "."))


def whole_digits(text: str) -> str | None:
    """The plain digits of a whole number, however it is written."""
    match = re.match(WHOLE_NUMBER, text)
    return re.sub("[^0-9]", "", match[1]) if match else None


def possible_marks(text: str) -> list[DecimalMark]:
    """The decimal marks with which the text is a number."""
    return [mark for mark, pattern in PATTERNS.items() if re.match(pattern, text)]


def evident_mark(texts: Iterable[str]) -> DecimalMark | None:
    """The mark of most of those numbers that can be read in only one way."""
    votes = [marks[0] for text in texts if len(marks := possible_marks(text.strip())) == 1]
    return max(PATTERNS, key=votes.count) if votes else None


def ambiguity(text: str) -> str:
    whole, fraction = text.replace(",", ""), text.replace(",", ".")
    return f"{text!r} could be {whole} or {fraction}; write it without the comma"
