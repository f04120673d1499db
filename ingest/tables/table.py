"""A table as its file has it, and what kind of thing each column holds."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

import polars as pl

from ..source.decoding import clean
from ..source.document import Document
from ..source.limits import MOST_COLUMNS
from ..values.numbers import possible_marks
from ..values.spreadsheet import unescape
from ..values.times import is_time
from ..values.units import is_quantity

SAMPLE_ROWS = 500
# Larger pieces are slower, since each step then works on fresh memory instead of reusing it.
PIECE_ROWS = 120_000

# Columns of our own: a row's line, the row as it was written, and why it cannot be read.
LINE, TEXT, PROBLEM = " line", " text", " problem"
# Roles that several columns can play. Any other role is the name of a column of `results`.
SHARED_ROLES = VALUE, PARAM, META, IGNORE = "value", "param", "meta", "ignore"

# What people and tools write for "nothing", in lower case.
MISSING = ("", "-", "\u2013", "\u2014", "n/a", "#n/a", "na", "nan", "nat", "none", "null", "\\n")
UNKNOWN = "unknown"  # what scripts write for a commit or a branch when git fails

_CELLS_TO_JUDGE = 20
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\0\u200b]")
# A hash that is all digits has to be as long as git writes them, unlike a count.
_SHA = re.compile(r"(?=.*[a-f])[0-9a-f]{7,64}([-+_]dirty|\+)?|[0-9]{7,8}|[0-9]{40}", re.IGNORECASE)
TIME_WORDS = re.compile(r"date|stamp|(^|_)(ts|at|utc|unix|epoch|when|start|started|created)(_|$)")


@dataclass(eq=False)
class Column:
    position: int
    heading: str
    cells: list[str]  # the first ones
    role: str | None = None

    @property
    def key(self) -> str:
        return column_key(self.heading)

    @property
    def compact(self) -> str:
        return compact_key(self.heading)

    @property
    def name(self) -> str:
        """What it is called in a piece of the table."""
        return str(self.position if self.role in (None, *SHARED_ROLES) else self.role)

    def is_named(self, pattern: str) -> bool:
        return re.fullmatch(pattern, self.key) is not None

    def filled(self) -> list[str]:
        texts = (text for text in self.cells if text.lower() not in (*MISSING, UNKNOWN))
        return list(islice(texts, _CELLS_TO_JUDGE))

    def holds(self, is_of_kind: Callable[[str], object]) -> bool:
        """Whether at least half of the first filled cells are of a kind."""
        filled = self.filled()
        return sum(bool(is_of_kind(text)) for text in filled) * 2 >= len(filled) > 0

    def holds_numbers(self) -> bool:
        return self.holds(lambda text: possible_marks(text) or is_quantity(text))

    def holds_text(self) -> bool:
        return not self.holds_numbers()

    def holds_shas(self) -> bool:
        return self.holds(_SHA.fullmatch)

    def holds_times(self) -> bool:
        """Many a count of nanoseconds would pass for a Unix time, so it needs a fitting name."""
        is_named = TIME_WORDS.search(self.key)
        return self.holds(lambda text: (is_named or not possible_marks(text)) and is_time(text))


@dataclass
class Table:
    document: Document
    header: list[str]
    rows: Sequence[Sequence[str]]  # the first ones
    # Gives these columns and LINE, some rows at a time. It may be called again, to look ahead.
    pieces: Callable[[Sequence[Column]], Iterator[pl.DataFrame]]
    header_line: int | None = None
    delimiter: str = ""  # only CSV has one
    is_long: bool = False  # with one result to a row, and not a column for each metric
    is_chosen: bool = False  # the user said what some column is

    @cached_property
    def columns(self) -> list[Column]:
        limit_columns(self.document, len(self.header), self.header_line)
        return [
            Column(at, tidy(heading), [row[at].strip() for row in self.rows])
            for at, heading in enumerate(self.header)
        ]

    @cached_property
    def is_export(self) -> bool:
        """Then its text is exactly what was stored, and its columns are those of `results`."""
        return "run_id" in self.header and "source_line" in self.header

    def having(self, *roles: str | None) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def all_cells(self, columns: Sequence[Column]) -> Iterator[tuple[Column, pl.Series]]:
        """The filled cells of these columns, piece by piece, where the first ones do not tell."""
        for piece in self.pieces(columns) if columns else ():
            for column in columns:
                yield column, piece[column.name].drop_nulls().cast(pl.String).str.strip_chars()

    def with_text(self, piece: pl.DataFrame) -> pl.DataFrame:
        """With the TEXT of each row, which a piece leaves out where its cells give it."""
        text = pl.struct(pl.exclude(LINE, TEXT, PROBLEM)).struct.json_encode()
        if self.delimiter:
            cells = pl.col(map(str, range(len(self.header)))).fill_null("")
            text = pl.concat_str(cells, separator=self.delimiter)
        return piece.with_columns(pl.coalesce(pl.col(f"^{TEXT}$"), text).alias(TEXT))

    def text(self, cell: object) -> str | None:
        """The text that a cell stands for, or None for an empty one."""
        if cell is None:
            return None
        text = str(cell) if self.is_export else tidy(str(cell))
        return (unescape(text) if self.delimiter and "'" in text else text) or None


def tidy(text: str) -> str:
    """Without the differences that do not show: padding, colour codes and forms of accents."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", clean(text)))
    return text.strip()


@lru_cache(maxsize=8192)
def column_key(header: str) -> str:
    """`commit_sha` for `Commit SHA`, `commit-sha` or `commitSha`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tidy(header))
    return re.sub(r"[\W_]+", "_", words.lower()).strip("_")


def compact_key(header: str) -> str:
    """The same for any case and spacing. A header of signs only, such as `%`, stays as it is."""
    return column_key(header).replace("_", "") or header.strip()


def piece_rows(columns: Sequence[Column]) -> int:
    """How many rows give a piece's worth of results."""
    return PIECE_ROWS // max(sum(column.role == VALUE for column in columns), 1) or 1


def limit_columns(document: Document, count: int, line: int | None) -> None:
    if count > MOST_COLUMNS:
        problem = f"has more than the limit of {MOST_COLUMNS:,} columns; write one result to a row"
        raise document.error(problem, line)
