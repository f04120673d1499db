"""What the Action keeps at GitHub beside the data branch: an earlier release, and Pages."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.github.client import Client, NotFoundError

from .job import Job

LARGEST_ASSET = 2**31
POLL_S = 5
MOST_POLLS = 120


def download_release(job: Job, db: Path) -> bool:
    """Put its newest warehouse at `db`, if there is such a release. The release stays as it is."""
    tag = job.input("release")
    # Deleting its tag makes a release a draft, which only the list has.
    releases = [each for each in job.get("releases") if each["tag_name"] == tag]
    with suppress(NotFoundError):
        releases = releases or [job.get(f"releases/tags/{quote(tag)}")]
    if not releases:
        return False
    copies = [
        (int(name[1] or 0), asset["id"])
        for asset in job.get(f"releases/{releases[0]['id']}/assets")
        if (name := re.fullmatch(r"benchhouse-(?:(\d+)|.*)\.duckdb", asset["name"]))
        and asset["state"] == "uploaded"
    ]
    if not copies:
        raise BenchhouseError(f"release {tag} has lost its warehouse; put it back, or delete that")
    path = f"{job.api}/releases/assets/{max(copies)[1]}"
    raw = {"Accept": "application/octet-stream"}
    db.write_bytes(job.client.get(path, None, raw, size_limit=LARGEST_ASSET).content)
    return True


def deploy_report(job: Job) -> int:
    """Pages drops a second deployment of one commit, and actions/deploy-pages always names the
    workflow's. So this names the data branch's commit, which is new whenever the report is."""
    if not (address := os.environ.get("ACTIONS_ID_TOKEN_REQUEST_URL")):
        raise BenchhouseError("publishing on Pages needs `id-token: write` and `pages: write`")
    token = os.environ["ACTIONS_ID_TOKEN_REQUEST_TOKEN"]
    issuer = Client(0, environ={"GITHUB_API_URL": address, "GITHUB_TOKEN": token})
    deployment = {
        "artifact_id": int(job.input("artifact")),
        "pages_build_version": job.input("version"),
        "oidc_token": issuer.get(address).json()["value"],
    }
    job.client.write("POST", f"{job.api}/pages/deployments", deployment)
    for _ in range(MOST_POLLS):
        status = job.get(f"pages/deployments/{job.input('version')}")["status"]
        if status == "succeed":
            return 0
        if status.endswith(("_failed", "_cancelled", "_lost")):
            break
        time.sleep(POLL_S)
    raise BenchhouseError(f"the report was not published; Pages says: {status}")
