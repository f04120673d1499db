"""The Action's steps: `python -m benchhouse.action` and, to publish the report, `... pages`."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from benchhouse.ingest.context.clone import require_history
from benchhouse.ingest.errors import BenchhouseError, InputError

from ..api import Warehouse
from ..config import load_config
from ..store.remote import version_of_copy
from . import assets, gate, issues
from .job import Job, log


def main() -> int:
    job = Job()
    if sys.argv[1:] == ["pages"]:
        return assets.deploy_report(job)
    if job.input("post"):
        return gate.post(job, job.input("post"))
    is_gate = job.event_name.startswith("pull_request") or job.event_name == "merge_group"
    config = gate.config_of_base(job) if is_gate else None
    os.environ["XDG_CACHE_HOME"] = str(job.folder)
    os.environ.pop("BENCHHOUSE_DB", None)
    if not load_config(config).store:
        os.environ["BENCHHOUSE_STORE"] = f"git:{os.environ['GITHUB_SERVER_URL']}/{job.repository}"
    warehouse = Warehouse(config=config)
    job.output("warehouse", warehouse.db)
    is_carried = not warehouse.db.exists() and assets.download_release(job, warehouse.db)
    if config:
        return gate.judge(job, config, warehouse)
    if is_carried:
        warehouse.rebuild()
    if site_url := job.input("site_url"):
        os.environ.setdefault("BENCHHOUSE_REPORT_URL", f"{site_url}/")
    is_reply = job.event_name in ("issues", "issue_comment") and not job.input("results")
    statuses = [issues.obey(job, warehouse) if is_reply else _store(job)]
    if warehouse.db.exists():
        issues.ack_accepted(job, warehouse)
        if load_config().targets:
            statuses.append(job.benchhouse("notify").returncode)
        if site_url:
            job.output("site", warehouse.report(job.folder / "site").parent)
            version = str(load_config().store).startswith("git:") and version_of_copy(warehouse.db)
            job.output("version", version or os.environ["GITHUB_SHA"])
    return max(statuses)


def _store(job: Job) -> int:
    config = load_config()
    if results := job.input("results"):
        command = ["ingest", *job.options("baseline", "runner"), "--", results]
        with suppress(InputError):  # there is no clone, or a shallow one
            require_history(Path())
            command.insert(1, "--git=.")
    elif config.run and job.event_name == "push":
        runner = job.input("runner") or "default"
        command = ["run", f"--project={job.repository}", f"--runner={runner}", "HEAD"]
    else:
        command = ["sync", "--no-notify"]
        command += [] if config.repositories or config.folders else [job.repository]
    return job.benchhouse(*command).returncode


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchhouseError as error:
        log(f"error: {error}")
        sys.exit(2)
