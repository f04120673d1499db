"""Streams a text of any size as blocks of whole lines."""

import io
from collections.abc import Iterator

from ..errors import InputError
from .decoding import detect_encoding
from .document import Document
from .limits import LONGEST_ROW, MEGABYTE, MOST_LINES_IN_BLOCK

BLOCK_BYTES = 4 * MEGABYTE


def line_blocks(document: Document, skip_lines: int = 0) -> Iterator[bytes]:
    """The lines after the first `skip_lines`, in UTF-8."""
    is_plain = document.encoding in ("utf-8", "utf-8-sig") and b"\n" in document.head_bytes
    blocks = _plain_blocks if is_plain else _transcoded_blocks
    line = skip_lines + 1
    for block, rest_of_line in blocks(document, skip_lines):
        count = block.count(b"\n") or block.count(b"\r")
        if count > MOST_LINES_IN_BLOCK:
            problem = f"more lines than the limit of {MOST_LINES_IN_BLOCK:,} in 4 MB start here"
            raise InputError(document.source, f"{problem}; remove the empty ones", line)
        line += count
        line_start = max(block.rfind(b"\n"), block.rfind(b"\r")) + 1
        if len(block) - line_start + len(rest_of_line) >= LONGEST_ROW:
            problem = f"this line is longer than the limit of {LONGEST_ROW // MEGABYTE} MB"
            raise InputError(document.source, f"{problem}; write one result to a line", line)
        line += 1
        yield _in_utf8(document, block + rest_of_line) if is_plain else block + rest_of_line


def _plain_blocks(document: Document, skip_lines: int) -> Iterator[tuple[bytes, bytes]]:
    with document.open() as stream:
        stream.read(sum(map(len, document.head_bytes.splitlines(keepends=True)[:skip_lines])))
        while block := stream.read(BLOCK_BYTES):
            yield block, stream.readline(LONGEST_ROW)


def _transcoded_blocks(document: Document, skip_lines: int) -> Iterator[tuple[bytes, bytes]]:
    with io.TextIOWrapper(document.open(), document.encoding, "replace", newline="") as text:
        for _ in range(skip_lines):
            text.readline(LONGEST_ROW)
        while block := text.read(BLOCK_BYTES):
            yield block.encode(), text.readline(LONGEST_ROW).encode()


def _in_utf8(document: Document, block: bytes) -> bytes:
    """A head of plain ASCII does not tell UTF-8 from the Windows code page."""
    is_unproven = not block.isascii() and document.head_bytes.isascii()
    if is_unproven and detect_encoding(block) == "cp1252":
        return block.decode("cp1252", "replace").encode()
    return block
