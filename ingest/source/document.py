"""One input, whether a file, a gzipped file, standard input or text in memory."""

import gzip
import io
import zlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, Self, cast

from ..errors import InputError
from .decoding import decode, detect_encoding, strip_log_marks
from .jsontext import parse_value
from .limits import MEGABYTE, MOST_LOG_LINES, MOST_VALUES, TEXT_LIMIT, excess

HEAD_SIZE = 64 * 1024

_GZIP_MAGIC = b"\x1f\x8b"


class Document:
    """Gives readers an input's bytes, text or JSON. Whatever fails raises `InputError`."""

    def __init__(self, source: str, content: Path | bytes) -> None:
        self.source = source
        self.path = content if isinstance(content, Path) else None
        self.name = Path(source).name.removesuffix(".gz")
        self.column_roles: tuple[tuple[str, str], ...] = ()  # as the user gave them, for a table
        self.file_starts: list[int] = []  # the first line of each file, if it joins several
        self._content = content
        self._limits_met: set[tuple[int, int]] = set()

    @classmethod
    def from_path(cls, path: str | Path, source: str | None = None) -> Self:
        """`source` is the address that the file is a copy of."""
        path = Path(path)
        source = source or source_name(path)
        try:
            # A pipe, such as the shell's <(command), can be read only once.
            return cls(source, path if path.is_file() or path.is_dir() else path.read_bytes())
        except OSError as error:
            raise unreadable(source, error) from None

    @classmethod
    def from_text(cls, source: str, text: str) -> Self:
        return cls(source, text.encode(errors="replace"))

    def open(self) -> BinaryIO:
        """The decompressed bytes, as a stream for the caller to close."""
        if self.is_compressed:
            return cast(BinaryIO, gzip.open(self.path or self._open_stored()))
        return self._open_stored()

    @cached_property
    def is_compressed(self) -> bool:
        with self._open_stored() as stream:
            return stream.read(2) == _GZIP_MAGIC

    @cached_property
    def head_bytes(self) -> bytes:
        return b"".join(self._chunks(HEAD_SIZE))

    @cached_property
    def head(self) -> str:
        """The start of the text: enough to recognise a format by."""
        return decode(self.head_bytes)

    @cached_property
    def encoding(self) -> str:
        """The codec, judged by the head."""
        return detect_encoding(self.head_bytes)

    def text(self, limit: int = TEXT_LIMIT, most_lines: int = MOST_VALUES) -> str:
        """The whole text, with plain line ends and no byte order mark."""
        if len(self.head_bytes) < min(HEAD_SIZE, limit):
            return self.head
        if (limit, most_lines) not in self._limits_met:
            # Counting first keeps a decompression bomb out of memory.
            size = self.path.stat().st_size if self.path else 0
            if problem := excess(self._chunks(limit + 1), limit, most_lines, size):
                when = " once decompressed" if self.is_compressed else ""
                raise InputError(self.source, f"{problem}{when}; split it into smaller files")
            self._limits_met.add((limit, most_lines))
        return decode(b"".join(self._chunks(limit)))

    def log_lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number, without colour codes or CI timestamps."""
        text = strip_log_marks(self.text(most_lines=MOST_LOG_LINES))
        return enumerate(text.split("\n"), start=1)

    def json(self) -> Any:
        return self._json

    @cached_property
    def _json(self) -> Any:
        return parse_value(self.source, self.text())

    def _chunks(self, size: int) -> Iterator[bytes]:
        """The first `size` decompressed bytes."""
        try:
            with self.open() as stream:
                while chunk := stream.read(min(size, MEGABYTE)):
                    size -= len(chunk)
                    yield chunk
        except (OSError, EOFError, zlib.error) as error:
            raise unreadable(self.source, error) from None

    def _open_stored(self) -> BinaryIO:
        if isinstance(self._content, bytes):
            return io.BytesIO(self._content)
        try:
            return self._content.open("rb")
        except OSError as error:
            raise unreadable(self.source, error) from None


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
