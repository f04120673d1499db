"""The files in a zip archive. Nothing is unpacked to disk, so their names can do no harm."""

import io
import zipfile
import zlib
from collections.abc import Iterator

from ..errors import InputError

MOST_FILES = 1000
UNPACKED_LIMIT = 256 * 2**20

# The others cannot be inflated a piece at a time.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def is_archive(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unpack(source: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content."""
    remedy = "upload the results apart from other files"
    if content.count(b"PK\x01\x02") > 100 * MOST_FILES:  # listing these alone would take gigabytes
        raise InputError(source, f"holds more than {MOST_FILES:,} files; {remedy}")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            files = [each for each in archive.infolist() if not each.is_dir()]
            if len(files) > MOST_FILES:
                raise InputError(source, f"holds more than {MOST_FILES:,} files; {remedy}")
            if sum(file.file_size for file in files) > UNPACKED_LIMIT:
                raise InputError(source, f"unpacks to over {UNPACKED_LIMIT >> 20} MB; {remedy}")
            for file in files:
                if file.compress_type not in _METHODS:
                    raise InputError(source, "is not compressed with deflate; zip it again")
                with archive.open(file) as stream:
                    # The stated size may be a lie, which the checksum then gives away.
                    yield file.filename, stream.read(file.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(source, f"is a damaged or encrypted zip archive ({error})") from None
