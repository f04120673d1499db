"""Finds the header of a CSV file, and streams its rows with their real line numbers.

polars parses the rows. It can neither number nor skip a bad one, so those are set aside first.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import polars as pl

from ..source.document import LONE_RETURN, Document
from .table import LINE, PROBLEM, SAMPLE_ROWS, TEXT, Column, Table, limit_columns, piece_rows

_DELIMITERS = ",;\t|"
_HEADER_LINES = 50
_WIDTH = " width"  # None where the quotes are wrong
_FILLER = r'^(?:#(?: |$)|```|[\s,;|"\x1a\ufeff]*$)'
_NO_NAME = re.compile(r'["{]|^\s*\d[\d\s.,:/+TZ-]*$')


def csv_tables(document: Document, is_header: Callable[[list[str]], bool]) -> Iterator[Table]:
    """The table under each of the first lines that `is_header`, given its names roughly."""
    lines = document.first_lines(_HEADER_LINES + SAMPLE_ROWS)
    for number, line in enumerate(lines[:_HEADER_LINES], start=1):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            names = [name.strip('" \t') for name in line.split(delimiter)]
            if len(names) > 1 and not line.startswith('{"') and is_header(names):
                limit_columns(document, len(names), number)
                text = "\n".join(lines[number - 1 : number + SAMPLE_ROWS]).encode()
                yield from _table(document, _rows(text, delimiter, number)[0], delimiter)


def is_table(table: Table) -> bool:
    """Unlike prose, or a title such as `Date,2024-03-01`, a header has rows like it."""
    return bool(table.rows) and not any(map(_NO_NAME.search, table.header))


def _table(document: Document, lines: pl.DataFrame, delimiter: str) -> Iterator[Table]:
    number, title, width = lines.row(0)
    if width is None:
        return
    header = [name or "" for name in _cells(_joined(lines.head(1)), delimiter, width).row(0)]
    rows = _sifted(lines.slice(1), title, width)
    # Allow for a writer that ends either the header or the rows with a delimiter, but not both.
    whole = rows.head(max(rows.height - 1, 1))  # the file may end in the middle of a row
    if set(whole[_WIDTH]) == {width + 1} and whole[TEXT].str.ends_with(delimiter).all():
        header.append("")
    elif set(whole[_WIDTH]) == {width - 1} and not header[-1]:
        header.pop()
    fitting = rows.filter(pl.col(_WIDTH) == len(header))
    sample = _cells(_joined(fitting), delimiter, len(header)).fill_null("").rows()
    pieces = partial(_pieces, document, delimiter, (number, title, len(header)))
    is_regular = len(sample) * 2 >= rows.height
    yield Table(document, header, sample if is_regular else [], pieces, number, delimiter)


def _pieces(
    document: Document, delimiter: str, header: tuple[int, str, int], columns: Sequence[Column]
) -> Iterator[pl.DataFrame]:
    above, title, width = header
    frames: list[pl.DataFrame] = []
    for line, block in document.blocks(skip_lines=above):
        if (cells := _plain_cells(block, delimiter, title, width)) is None:
            lines, data = _rows(block, delimiter, line, width)
            rows = _sifted(lines, title, width).drop(_WIDTH)
            if not data or rows[PROBLEM].null_count() < lines.height:
                frames.append(rows.drop_nulls(PROBLEM))
                data = _joined(rows := rows.filter(pl.col(PROBLEM).is_null()))
            cells = rows.hstack(_cells(data, delimiter, width))
        else:
            cells = cells.with_row_index(LINE, line).cast({LINE: pl.Int64})
        frames.append(cells.with_columns(pl.col(str(e.position)).alias(e.name) for e in columns))
        if sum(map(len, frames)) >= piece_rows(columns):
            yield pl.concat(frames, how="diagonal")
            frames = []
    if frames:
        yield pl.concat(frames, how="diagonal")


def _plain_cells(block: bytes, delimiter: str, title: str, width: int) -> pl.DataFrame | None:
    """The cells of a block with no row to set aside, as in nearly all of a long file."""
    if b'"' in block or (b"\r" in block and LONE_RETURN.search(block)):
        return None
    try:
        cells = _cells(b"\n" + block, delimiter, width)
    except pl.exceptions.PolarsError:  # a row is too long, while a short one ends in nulls
        return None
    odd = f"^#|{_FILLER}|^\ufeff?{pl.escape_regex(title.partition(delimiter)[0])}$"
    is_odd = cells[:, -1].has_nulls() or cells[:, 0].str.contains(odd).fill_null(True).any()
    return None if is_odd else cells


def _rows(
    text: bytes, delimiter: str, first_line: int, expected: int = 1
) -> tuple[pl.DataFrame, bytes]:
    """Each row's LINE, TEXT and number of cells; and the text for `_cells`, if it is standard."""
    data = b"\n" + text  # the empty line keeps polars from taking it for a compressed file
    rows = pl.read_lines(data, name=TEXT).slice(1)
    row, lines = pl.col(TEXT), pl.int_range(pl.len()) + first_line
    mark = f"\\x{ord(delimiter):02x}"
    cell = f'(?:[^"{mark}]*|"(?:[^"]|"")*")'
    is_standard = row.str.contains(f"^{cell}(?:{mark}{cell})*$")
    fitting = f"^{cell}(?:{mark}{cell}){{{expected - 1}}}$"
    has_returns = b"\r" in text and LONE_RETURN.search(text)
    if not has_returns and rows[TEXT].str.contains(fitting).all():
        width = pl.lit(expected)  # that test is far quicker than counting around quotes
    else:
        if has_returns or not rows.select(is_standard.all()).item():
            rows, data = pl.DataFrame({TEXT: _in_standard_form(text.decode(), mark)}), b""
        lines += row.str.count_matches("\n").cum_sum().shift(fill_value=0)
        unquoted = row.str.replace_all('"[^"]*"', "")
        width = pl.when(is_standard).then(unquoted.str.count_matches(mark) + 1)
    return rows.select(lines.alias(LINE), TEXT, width.alias(_WIDTH)), data


def _in_standard_form(text: str, mark: str) -> list[str]:
    """The rows of a text that has cells of several lines, padded quotes, or quotes within cells."""
    plain = rf"[^{mark}\r\n]"
    cell = re.compile(rf' *"(?:[^"]++|"")*+" *(?!{plain})|{plain}++')

    def requoted(found: re.Match[str]) -> str:
        if (bare := found[0].strip(" ")).startswith('"'):
            return bare
        return '"' + bare.replace('"', '""') + '"' if '"' in bare else found[0]

    rows = re.findall(rf"(?!\Z)((?:{cell.pattern}|{mark})*)(?:\r\n|\r|\n|\Z)", text)
    return [cell.sub(requoted, row) if '"' in row and row[0] != "#" else row for row in rows]


def _sifted(rows: pl.DataFrame, title: str, width: int) -> pl.DataFrame:
    """The rows with their PROBLEM, and without blanks, comments or the header of a joined file."""
    text, found = pl.col(TEXT), pl.col(_WIDTH)
    is_comment = text.str.contains("^#[^0-9]")  # but #123 is a pull request
    is_odd = (
        found.ne_missing(width) | text.str.contains(f"^#|{_FILLER}") | text.str.ends_with(title)
    )
    if not rows.select(is_odd.any()).item():
        return rows.with_columns(pl.lit(None, pl.String).alias(PROBLEM))
    is_filler = (
        text.str.contains(_FILLER)
        | (text.str.strip_prefix("\ufeff") == title)
        | (is_comment & found.ne_missing(width))
    )
    problem = (
        pl.when(found.is_null())
        .then(pl.lit("a quote is not closed, or has text after it"))
        .when(found != width)
        .then(pl.format(f"the header has {width} cells, and this row {{}}", found))
        .when(is_comment)
        .then(pl.lit("taken for a comment; put the first cell in quotes if it is a row"))
    )
    return rows.filter(~is_filler).with_columns(problem.alias(PROBLEM))


def _joined(rows: pl.DataFrame) -> bytes:
    return "\n".join(["", *rows[TEXT].to_list()]).encode()


def _cells(data: bytes, delimiter: str, width: int) -> pl.DataFrame:
    schema = dict.fromkeys(map(str, range(width)), pl.String)
    return pl.read_csv(
        data,
        has_header=False,
        skip_lines=1,
        separator=delimiter,
        schema=schema,
        raise_if_empty=False,
    )
