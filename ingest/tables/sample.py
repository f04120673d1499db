"""A table's header and first rows, and what kind of thing each column holds."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

from ..values.numbers import possible_marks
from ..values.times import AmbiguousDateError, is_day_number, parse_time
from .cells import MISSING, UNKNOWN

SAMPLE_ROWS = 500

_CELLS_TO_JUDGE = 20
# A hash that is all digits has to be as long as git writes them, unlike a count.
_SHA = re.compile(r"(?=.*[a-f])[0-9a-f]{7,64}([-+_]dirty|\+)?|[0-9]{7,8}|[0-9]{40}", re.IGNORECASE)


@dataclass(frozen=True)
class Sample:
    header: list[str]  # as written; one for each cell of a row
    rows: list[list[str]]
    header_line: int | None = None

    def cells(self, position: int) -> list[str]:
        return [row[position] for row in self.rows if len(row) == len(self.header)]

    def holds(self, position: int, is_of_kind: Callable[[str], object]) -> bool:
        width = len(self.header)
        return mostly((row[position] for row in self.rows if len(row) == width), is_of_kind)


def first_filled(texts: Iterable[str]) -> list[str]:
    filled = (text for text in map(str.strip, texts) if text.lower() not in (*MISSING, UNKNOWN))
    return list(islice(filled, _CELLS_TO_JUDGE))


def mostly(texts: Iterable[str], is_of_kind: Callable[[str], object]) -> bool:
    """Whether at least half of the first filled cells are of a kind."""
    filled = first_filled(texts)
    return sum(bool(is_of_kind(text)) for text in filled) * 2 >= len(filled) > 0


def is_number(text: str) -> bool:
    return bool(possible_marks(text))


def is_sha(text: str) -> bool:
    return _SHA.fullmatch(text) is not None


def is_time(text: str) -> bool:
    """Also a time that cannot be read without help, as reading it will ask for that."""
    if not re.search(r"[0-9]{4}|[0-9]/[0-9]+/[0-9]", text):
        return False
    try:
        parse_time(text)
    except AmbiguousDateError:
        return True
    except ValueError:
        return is_day_number(text)
    return True
