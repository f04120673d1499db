"""Judging a pull request, under the rules of its base."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchhouse.ingest.context.actions import current_job
from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.github.client import RAW, NotFoundError

from ..api import Warehouse
from ..config import Config, load_config
from ..notify.github import comment
from .job import Job, warn

VERDICTS = {0: "passed", 1: "failed", 3: "inconclusive"}  # by the status of `check --strict`


def config_of_base(job: Job) -> Path:
    """So that a pull request cannot loosen its own rules."""
    rules, address = b"", f"{job.api}/contents/benchhouse.toml"
    with suppress(NotFoundError):
        rules = job.client.get(address, {"ref": _base(job)}, RAW).content
    (file := job.folder / "base.toml").write_bytes(rules)
    return file


def judge(job: Job, config: Path, warehouse: Warehouse) -> int:
    context = current_job(os.environ)
    pr = context.pr or context.trailer_pr  # in a merge queue
    accepted = [line.strip() for line in job.input("accept").splitlines() if line.strip()]
    accepted += ["*"] if pr and job.is_accepted(pr) else []
    results = job.input("results")
    if results and (warehouse.db.exists() or job.input("baseline")):
        subject = [*job.options("baseline"), "--", results]
    elif not results and load_config(config).run:
        if job.event_name == "pull_request_target":
            raise BenchhouseError("pull_request_target has a write token; measure on pull_request")
        subject = [f"--against={_base(job)}"]
    else:
        job.output("verdict", "not-judged")
        lacking = "stored run and no baseline" if results else "[run] table in its benchhouse.toml"
        warn(f"Not judged: the base has no {lacking}.")
        return 0
    done = job.benchhouse(
        *["check", "--strict", "--format=markdown", f"--config={config}", f"--db={warehouse.db}"],
        *job.options("runner"),
        *(f"--accept={pattern}" for pattern in accepted),
        *subject,
        environ={name: text for name, text in os.environ.items() if not name.endswith("_TOKEN")},
    )
    job.output("verdict", VERDICTS.get(done.returncode, "not-judged"))
    job.output("summary", done.stdout.rstrip())
    with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("a", encoding="utf-8") as summary:
        summary.write(done.stdout)
    if done.stdout and job.input("comment") == "true":
        post(job, done.stdout)
    return 0 if done.returncode == 3 else done.returncode


def post(job: Job, verdict: str) -> int:
    """A fork's token cannot write, so its verdict is in the job's summary alone."""
    pull: Any = job.event.get("pull_request")
    if pull and (pull["head"]["repo"] or {}).get("full_name") == job.repository:
        try:
            comment(
                Config(),
                verdict,
                pr=pull["number"],
                project=job.repository,
                runner=job.input("runner"),
            )
        except BenchhouseError as error:
            warn(f"No comment was made: {error}")
    return 0


def _base(job: Job) -> str:
    pull = job.event.get("pull_request")
    return str(pull["base"]["sha"] if pull else job.event["merge_group"]["base_sha"])
