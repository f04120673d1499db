"""Carrying over a warehouse that was kept among the assets of a release."""

import re
from pathlib import Path
from urllib.parse import quote

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.github.client import NotFoundError

from .job import Job


def download(job: Job, db: Path) -> bool:
    """Put the newest copy at `db`, if there is such a release. The release is left as it is."""
    tag = job.input("release")
    try:
        release = job.client.get(f"{job.api}/releases/tags/{quote(tag)}").json()
    except NotFoundError:  # deleting its tag makes a release a draft, which only the list has
        listed = job.client.get(f"{job.api}/releases", {"per_page": 100}).json()
        release = next((each for each in listed if each["tag_name"] == tag), None)
    if release is None:
        return False
    assets = job.client.get(f"{job.api}/releases/{release['id']}/assets", {"per_page": 100}).json()
    copies = [
        (int(name[1] or 0), asset["id"])
        for asset in assets
        if (name := re.fullmatch(r"benchhouse-(?:(\d+)|.*)\.duckdb", asset["name"]))
        and asset["state"] == "uploaded"
    ]
    if not copies:
        raise BenchhouseError(f"release {tag} has lost its warehouse; put it back, or delete that")
    job.client.download(f"{job.api}/releases/assets/{max(copies)[1]}", db)
    return True
