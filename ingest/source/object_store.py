"""Lists, reads and writes objects in S3, Google Cloud Storage and Azure, through fsspec.

Credentials, region and endpoint come from wherever each vendor's own client looks for them.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError

# The extra that brings each scheme's client.
_EXTRAS = {
    "s3": "s3", "s3a": "s3", "gs": "gcs", "gcs": "gcs",
    "az": "azure", "abfs": "azure", "abfss": "azure",
}  # fmt: skip
_SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://")
_VERSION_FIELDS = ("ETag", "etag", "generation")
_LONGEST_CAUSE = 200


class StoredFile(NamedTuple):
    """A file, on disk or in a store. Its version changes when it is written again."""

    source: str
    version: str


def is_address(path: str | Path) -> bool:
    """Whether this is a URL. It has to stay text, as a `Path` drops one of its slashes."""
    return isinstance(path, str) and _SCHEME.match(path) is not None


def list_objects(address: str) -> list[StoredFile]:
    """The object at this address or, if it is a prefix, every object under it, sorted."""
    with _client(address, "listed") as (client, key):
        found = client.find(key, detail=True)
        bucket = key.partition("/")[0]
        if not found and not client.exists(bucket):
            raise FileNotFoundError(bucket)
    # Consoles make an empty object to stand for a folder.
    return sorted(
        StoredFile(address.rstrip("/") + name.removeprefix(key), _version(details))
        for name, details in found.items()
        if not name.endswith("/") and details["type"] == "file"
    )


def download(address: str, file: Path) -> None:
    with _client(address, "read") as (client, key):
        file.parent.mkdir(parents=True, exist_ok=True)
        client.get_file(key, str(file))


def upload(file: Path, address: str) -> None:
    """Readers see the old object or the new one, and never a part."""
    with _client(address, "written") as (client, key):
        client.put_file(str(file), key)


def create(file: Path, address: str) -> bool:
    """Upload unless the object exists, which the store itself decides. Return whether it did."""
    with _client(address, "written") as (client, key):
        try:
            client.put_file(str(file), key, mode="create")
        except FileExistsError:
            return False
    return True


def delete(address: str) -> None:
    with _client(address, "deleted") as (client, key):
        client.rm_file(key)


@contextmanager
def _client(address: str, verb: str) -> Iterator[tuple[Any, str]]:
    """The store's client, and the address as it spells it. Failures become InputError."""
    scheme, _, location = address.partition("://")
    if (extra := _EXTRAS.get(scheme.lower())) is None:
        problem = "only s3://, gs:// and az:// addresses are understood; download the file first"
        raise InputError(f"{scheme}://...", problem)  # the rest may hold a password or a token
    if not location.partition("/")[0]:
        raise InputError(address, f"names no bucket; write it as {scheme}://BUCKET/PREFIX")
    if re.match(r"[^/]*:[^@]*@", location):
        problem = "an address cannot hold credentials; put them in the environment"
        raise InputError(f"{scheme}://...", problem)
    try:
        from fsspec import url_to_fs

        client, key = url_to_fs(f"{scheme.lower()}://{location}", use_listings_cache=False)
        yield client, key.rstrip("/")
    except ImportError as error:
        remedy = f"pip install 'benchhouse[{extra}]'"
        raise InputError(address, f"needs this store's client; run: {remedy}") from error
    except Exception as error:  # each vendor's client has exceptions of its own
        raise InputError(address, f"cannot be {verb}: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        return "no such bucket or object"
    said = (str(error).partition("\n")[0] or type(error).__name__)[:_LONGEST_CAUSE].rstrip(".")
    if isinstance(error, PermissionError) or "credentials" in said.lower():
        return f"{said}; check the store's credentials in the environment"
    return said


def _version(details: dict[str, Any]) -> str:
    tag = next((details[name] for name in _VERSION_FIELDS if details.get(name)), "")
    return f"{details['size']}:" + str(tag).strip('"')
