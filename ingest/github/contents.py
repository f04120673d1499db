"""Downloading one file of a repository."""

import base64
from typing import NamedTuple
from urllib.parse import quote

from .client import Client, GitHubError, Reply

# The default media type wraps a file in JSON, and leaves out the content of one over 1 MB.
RAW = {"Accept": "application/vnd.github.raw+json"}


class Download(NamedTuple):
    content: bytes
    etag: str | None


def download(
    client: Client, repository_path: str, branch: str, path: str, etag: str | None
) -> Download | None:
    """The file at the tip of `branch`, or None if it still has this `etag`."""
    address = f"{repository_path}/contents/{quote(path)}"
    reply = client.get(address, {"ref": branch}, RAW | ({"If-None-Match": etag} if etag else {}))
    if not reply.is_modified:
        return None
    content = reply
    # A proxy or an older server may ignore the media type.
    wrapper = _wrapper(reply)
    if wrapper and not wrapper.get("content") and "sha" in wrapper:
        content = client.get(f"{repository_path}/git/blobs/{quote(wrapper['sha'])}", headers=RAW)
    return Download(_unwrapped(content, address), reply.headers.get("etag"))


def _wrapper(reply: Reply) -> dict[str, str] | None:
    body = reply.json()
    if isinstance(body, dict) and "encoding" in body:
        return {name: value for name, value in body.items() if isinstance(value, str)}
    return None


def _unwrapped(reply: Reply, address: str) -> bytes:
    wrapper = _wrapper(reply)
    try:
        return base64.b64decode(wrapper["content"]) if wrapper else reply.content
    except (KeyError, ValueError):
        raise GitHubError(f"{address} did not answer with a file; check GITHUB_API_URL") from None
