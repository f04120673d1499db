"""Replacing one report with the next, in a folder that may also hold other people's files.

Every file but the front page is named after its contents. So a new report never overwrites a file
of the old one, replacing the front page switches between them in one step, and a file shows by its
own name that it is ours to delete.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchhouse.ingest.errors import BenchhouseError

_FRONT_PAGE = "index.html"
_FILES = "benchhouse-files"
_PARTIAL = ".benchhouse-partial"
_SIGNATURE = b'<meta name="generator" content="benchhouse">'
_CONTENT_NAME = re.compile(r"[a-z]+-(?P<digest>[0-9a-f]{16})\.(?:js|css)")


class Site:
    """A report that is being written."""

    def __init__(self, directory: Path) -> None:
        self.front_page = directory / _FRONT_PAGE
        self._folder = directory / _FILES
        self._in_use: set[Path] = set()
        self._created: list[Path] = []

    def add(self, name: str, content: bytes) -> str:
        """Store a file, and return its address relative to the front page."""
        stem, extension = name.split(".")
        path = self._folder / f"{stem}-{_digest(content)}.{extension}"
        self._in_use.add(path)
        if not path.exists():
            self._created.append(path)
            self._write(path, content)
        elif path.read_bytes() != content:
            self._write(path, content)
        return f"{_FILES}/{path.name}"

    def publish(self, front_page: bytes) -> None:
        """Switch to the new report, then remove what only earlier ones used."""
        self._write(self.front_page, front_page)
        self._created.clear()
        for path in set(self._folder.iterdir()) - self._in_use:
            if _is_ours(path):
                path.unlink()

    def abandon(self) -> None:
        """Remove whatever was written and not published."""
        for path in [*self._created, self._folder / _PARTIAL]:
            with suppress(OSError):
                path.unlink()
        with suppress(OSError):
            self._folder.rmdir()

    def _write(self, path: Path, content: bytes) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        partial = self._folder / _PARTIAL
        partial.write_bytes(content)
        partial.replace(path)


@contextmanager
def replacing_site(directory: Path) -> Iterator[Site]:
    """Yield the next report for `directory`. Any earlier one stays whole until it is published."""
    site = Site(directory)
    try:
        _refuse_foreign(site.front_page)
        yield site
    except OSError as error:
        raise BenchhouseError(
            f"cannot write the report to {directory}: {error.strerror or error}"
        ) from error
    finally:
        site.abandon()


def _refuse_foreign(front_page: Path) -> None:
    if front_page.exists() and _SIGNATURE not in front_page.read_bytes():
        raise BenchhouseError(
            f"{front_page} is not a benchhouse report, and would be overwritten; "
            f"name another folder, such as {front_page.parent / 'report'}"
        )


def _is_ours(path: Path) -> bool:
    name = _CONTENT_NAME.fullmatch(path.name)
    return name is not None and path.is_file() and name["digest"] == _digest(path.read_bytes())


def _digest(content: bytes) -> str:
    # git may convert line ends when it checks a published report out again.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
