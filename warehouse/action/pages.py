"""Publishing the report on GitHub Pages.

Pages drops a second deployment of one commit (actions/deploy-pages#383), and that action always
names the workflow's. So this names the data branch's commit, which is new whenever the report is.
"""

import os
import time

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.github.client import Client

from ..api import Warehouse
from ..config import load_config
from ..store.remote import version_of_copy
from .job import LONGEST_WAIT_S, Job

POLL_S = 5
MOST_POLLS = 120


def version_of(warehouse: Warehouse) -> str:
    is_on_branch = str(load_config().store).startswith("git:")
    return (is_on_branch and version_of_copy(warehouse.db)) or os.environ["GITHUB_SHA"]


def deploy(job: Job) -> int:
    if not (address := os.environ.get("ACTIONS_ID_TOKEN_REQUEST_URL")):
        raise BenchhouseError("publishing on Pages needs `id-token: write` and `pages: write`")
    login = {
        "GITHUB_API_URL": address,
        "GITHUB_TOKEN": os.environ["ACTIONS_ID_TOKEN_REQUEST_TOKEN"],
    }
    identity = Client(login, LONGEST_WAIT_S, lambda *_: None).get(address).json()["value"]
    deployment = {
        "artifact_id": int(job.input("artifact")),
        "pages_build_version": job.input("version"),
        "oidc_token": identity,
    }
    job.client.post(f"{job.api}/pages/deployments", deployment)
    for _ in range(MOST_POLLS):
        status = job.client.get(f"{job.api}/pages/deployments/{job.input('version')}").json()[
            "status"
        ]
        if status == "succeed":
            return 0
        if status.endswith(("_failed", "_cancelled", "_lost")):
            break
        time.sleep(POLL_S)
    raise BenchhouseError(f"the report was not published; Pages says: {status}")
