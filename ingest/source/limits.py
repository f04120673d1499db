"""How much input is read. Each limit lies well above real files, and is checked as data streams."""

from collections.abc import Iterable

MEGABYTE = 1024 * 1024

PAGE_LIMIT = 16 * MEGABYTE  # a saved page, or a comment
TEXT_LIMIT = 512 * MEGABYTE  # any other file that is read whole
LONGEST_VALUE = 16 * MEGABYTE  # text with no comma or line end, in a file that is read whole
LONGEST_ROW = 4 * MEGABYTE  # a line of a table
# Parsed, each of these takes 30 to 200 bytes, however short its text is.
MOST_CONTAINERS = 3_000_000
MOST_VALUES = 25_000_000
MOST_LOG_LINES = 2_000_000
MOST_LINES_IN_BLOCK = 1_100_000  # in 4 MB of a table, where no row is shorter than `a,1`
MOST_COLUMNS = 5_000
MOST_BAD_ROWS = 250_000
MOST_REPEATS = 100_000  # results of a table that only their position tells apart
# Every later update reads each name again.
LONGEST_NAME = 10_000
LONGEST_PARAMETERS = 100_000


def excess(
    chunks: Iterable[bytes], most_bytes: int, most_lines: int, stored_size: int
) -> str | None:
    """The first limit that a text goes past, found without holding the text."""
    size = containers = commas = lines = unbroken = 0
    for chunk in chunks:
        before = commas + lines
        size += len(chunk)
        containers += chunk.count(b"[") + chunk.count(b"{")
        commas += chunk.count(b",")
        lines += chunk.count(b"\n") or chunk.count(b"\r")
        unbroken = 0 if commas + lines > before else unbroken + len(chunk)
        if max(size, stored_size) > most_bytes:
            return f"larger than the limit of {most_bytes // MEGABYTE} MB for this format"
        if containers > MOST_CONTAINERS:
            return f"has more than the limit of {MOST_CONTAINERS:,} arrays and objects"
        if commas > MOST_VALUES:
            return f"has more than the limit of {MOST_VALUES:,} values"
        if lines > most_lines:
            return f"has more than the limit of {most_lines:,} lines"
        if unbroken > LONGEST_VALUE:
            return f"has a value longer than the limit of {LONGEST_VALUE // MEGABYTE} MB"
    return None
