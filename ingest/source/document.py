"""One input, whether a file, a gzipped file, standard input or text in memory."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Self, cast

from ..errors import InputError
from ..hints import Hints
from . import limits
from .decoding import clean, detect_encoding, strip_log_marks
from .jsontext import parse_value
from .limits import LONGEST_ROW, MEGABYTE, MOST_LINES_IN_BLOCK, MOST_LOG_LINES, PAGE_LIMIT

HEAD_SIZE = 64 * 1024
BLOCK_SIZE = 4 * MEGABYTE
LONE_RETURN = re.compile(rb"\r(?!\n)")  # which ends a line too

Lines = list[tuple[int, str]]  # each with its number

_LOG_SUFFIXES = ("", ".log", ".out", ".txt")
_GZIP_MAGIC = b"\x1f\x8b"
_MOST_LINES_IN_CELL = 50  # a quote that stays open for longer is a stray one


class Document:
    """Gives readers an input's bytes, text or JSON. Whatever fails raises `InputError`."""

    def __init__(self, source: str, content: Path | bytes, hints: Hints | None = None) -> None:
        self.source = source
        self.path = content if isinstance(content, Path) else None
        self.name = Path(source).name.removesuffix(".gz")
        self.hints = hints or Hints()
        self.is_compressed = False  # known once it is opened
        self.encoding = "ascii"  # until something else is seen
        self.is_damaged = False  # UTF-8 with bad bytes, which passes for Windows-1252
        self.file_starts: list[int] = []  # the first line of each file, if it joins several
        self.warnings: list[str] = []  # not yet passed on in a batch
        self.notes: list[str] = []  # likewise
        self._content = content

    @classmethod
    def from_path(cls, path: Path) -> Self:
        return cls(source_name(path), path)

    @classmethod
    def from_text(cls, source: str, text: str, hints: Hints | None = None) -> Self:
        return cls(source, text.encode(errors="replace"), hints)

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(self.source, problem, line)

    def warn(self, problem: str, line: int | None = None) -> None:
        self.warnings.append(str(self.error(problem, line)))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The decompressed bytes."""
        content = self._content
        try:
            with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as file:
                self.is_compressed = file.read(2) == _GZIP_MAGIC
                file.seek(0)
                yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if self.is_compressed else file
        except (OSError, EOFError, zlib.error) as error:
            raise unreadable(self.source, error) from None

    @cached_property
    def head_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_SIZE)

    @cached_property
    def head(self) -> str:
        """The start of the text: enough to recognise a format by."""
        return clean(self._raw_head)

    @cached_property
    def _raw_head(self) -> str:
        # Half a character at its end would pass for another encoding.
        return self._decode(
            self.head_bytes.rstrip(b"" if self.is_short else bytes(range(128, 256)))
        )

    @property
    def is_short(self) -> bool:
        """Whether the head is all of it."""
        return len(self.head_bytes) < HEAD_SIZE

    def text(self, limit: int = limits.TEXT_LIMIT, most_lines: int = limits.MOST_VALUES) -> str:
        """The whole text, with plain line ends and no byte order mark."""
        if self.is_short:
            return self.head
        with self.open() as stream:
            # Counting first keeps a decompression bomb out of memory.
            size = self.path.stat().st_size if self.path else 0
            chunks = iter(lambda: stream.read(MEGABYTE), b"")
            if problem := limits.excess(chunks, limit, most_lines, size):
                raise self.error(f"{problem}; split it into smaller files")
            stream.seek(0)
            return clean(self._decode(stream.read()))

    @cached_property
    def json_text(self) -> str:
        return self.text()

    def json(self) -> Any:
        return parse_value(self.source, self.json_text)

    @cached_property
    def searched_text(self) -> str:
        """The head or, as a long build can fill that, the whole of what may be a log."""
        if Path(self.name).suffix in _LOG_SUFFIXES:
            with suppress(InputError):
                return strip_log_marks(self.text(PAGE_LIMIT, MOST_LOG_LINES))
        return strip_log_marks(self.head)

    def log_lines(self) -> Lines:
        """Without indentation, or the hard spaces that come with a copy from a web page."""
        text = strip_log_marks(self.text(most_lines=MOST_LOG_LINES)).replace("\xa0", " ")
        return list(enumerate(map(str.strip, text.split("\n")), start=1))

    def first_lines(self, count: int) -> list[str]:
        """Whole lines of the head, numbered as `blocks` numbers them."""
        lines = re.split(r"\r\n|\r|\n", self._raw_head, maxsplit=count)
        return lines if self.is_short and len(lines) <= count else lines[:-1] or lines

    def blocks(self, skip_lines: int = 0) -> Iterator[tuple[int, bytes]]:
        """A text of any size, in UTF-8, as pieces that end with a row. Each has its first line."""
        line = skip_lines + 1
        for block in self._whole_rows(skip_lines):
            count = len(block) - len(block.replace(b"\n", b""))  # twice as quick as count()
            count += len(LONE_RETURN.findall(block)) if b"\r" in block else 0
            if count > MOST_LINES_IN_BLOCK:
                problem = f"more lines than the limit of {MOST_LINES_IN_BLOCK:,} in 4 MB"
                raise self.error(f"{problem} start here; remove the empty ones", line)
            if len(block) - max(block.rfind(end, 0, -2) for end in b"\n\r") > LONGEST_ROW:
                problem = f"this line is longer than the limit of {LONGEST_ROW // MEGABYTE} MB"
                raise self.error(f"{problem}; write one result to a line", line + count)
            yield line, block
            line += count

    def _whole_rows(self, skip_lines: int) -> Iterator[bytes]:
        """Bytes are far quicker to split than text, where they have the line ends of ASCII."""
        is_plain = "\n" in self._raw_head and not self.encoding.startswith(("utf-16", "utf-32"))
        with self.open() as stream:
            text = io.TextIOWrapper(stream, self.encoding, "replace", newline="")
            read = stream.read if is_plain else lambda size: text.read(size).encode()
            readline = stream.readline if is_plain else lambda size: text.readline(size).encode()
            above = self.head_bytes.splitlines(keepends=True)[:skip_lines]
            for size in map(len, above) if is_plain else [LONGEST_ROW] * skip_lines:
                readline(size)
            while block := read(BLOCK_SIZE):
                block += readline(LONGEST_ROW)
                is_in_quotes = b'"' in block and block.count(b'"') % 2
                for _ in range(_MOST_LINES_IN_CELL):
                    if is_in_quotes and len(block) < BLOCK_SIZE + LONGEST_ROW:
                        block += (more := readline(LONGEST_ROW))
                        is_in_quotes ^= more.count(b'"') % 2
                yield self._decode(block).encode() if is_plain and not block.isascii() else block

    def _decode(self, data: bytes) -> str:
        if self.encoding == "ascii":
            self.encoding = detect_encoding(data)
        self.is_damaged |= self.encoding == "cp1252" and not data.decode(errors="ignore").isascii()
        return data.decode(self.encoding, "replace")


def source_name(path: Path) -> str:
    """A name that is not valid Unicode could not be stored."""
    return str(path).encode(errors="replace").decode()


def unreadable(source: str, error: OSError | EOFError | zlib.error) -> InputError:
    """The error to report for a failure of the file system or of decompression."""
    if isinstance(error, FileNotFoundError):
        return InputError(source, "no such file or folder")
    if isinstance(error, OSError) and not isinstance(error, gzip.BadGzipFile):
        return InputError(source, f"cannot be read: {(error.strerror or str(error)).lower()}")
    return InputError(source, "the gzip data is truncated or damaged; fetch the file again")
