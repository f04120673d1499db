"""What a GitHub Actions job says about the code that it is measuring."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ..values.fields import first_line, pr_number_at, text_at, time_at, value_at
from .branches import tidy_branch
from .shas import is_same_commit, tidy_sha
from .trailers import trailer_pr

_PULL_REF = re.compile(r"refs/pull/(\d{1,9})/")
_QUEUE_BRANCH = re.compile(r"gh-readonly-queue/.+/pr-(\d{1,9})-")


@dataclass(frozen=True)
class Job:
    """Every field is empty outside GitHub Actions."""

    project: str | None = None
    default_branch: str | None = None
    commit: str | None = None
    checkout: str | None = None  # GITHUB_SHA: for a pull request, its trial merge or else main
    branch: str | None = None
    is_off_main: bool = False
    committed_at: datetime | None = None
    commit_title: str | None = None
    trailer_pr: int | None = None
    pr: int | None = None
    base: str | None = None
    base_branch: str | None = None  # unless it is the default
    starts_on_main: bool = False  # so the job fetched the pull request itself, at any commit

    def measured(self, sha: str) -> bool:
        """Whether a file that names this commit is of the code that the job is about."""
        if self.starts_on_main:
            return not (is_same_commit(sha, self.checkout) or is_same_commit(sha, self.base))
        return is_same_commit(sha, self.commit) or is_same_commit(sha, self.checkout)


def current_job(environ: Mapping[str, str]) -> Job:
    event = None
    with suppress(KeyError, OSError, ValueError):  # a container often has the variable alone
        event = json.loads(Path(environ["GITHUB_EVENT_PATH"]).read_bytes())
    ref = environ.get("GITHUB_REF", "")
    job = Job(
        project=environ.get("GITHUB_REPOSITORY") or None,
        default_branch=text_at(event, "repository", "default_branch"),
        checkout=tidy_sha(environ.get("GITHUB_SHA")),
    )
    # A workflow_run job checks out the default branch, but its files come from the run before it.
    if earlier := value_at(event, "workflow_run"):
        return _of_workflow_run(job, earlier)
    pull_ref = _PULL_REF.match(ref)
    if pr := pr_number_at(event, "pull_request", "number") or (pull_ref and int(pull_ref[1])):
        job = of_pull_request(job, pr, value_at(event, "pull_request"))
        is_target = environ.get("GITHUB_EVENT_NAME") == "pull_request_target"
        return replace(job, commit=job.commit or job.checkout, starts_on_main=is_target)
    if value_at(event, "issue", "pull_request") is not None:
        return replace(job, pr=pr_number_at(event, "issue", "number"), starts_on_main=True)
    if ref.startswith("refs/tags/"):
        # A tag can be anywhere. Only a push or a release may say which branch it is on.
        branch = tidy_branch(
            text_at(event, "base_ref") or text_at(event, "release", "target_commitish")
        )
        job = of_commit(job, job.checkout, branch, event)
        return replace(job, is_off_main=job.is_off_main or branch is None)
    return of_commit(job, job.checkout, tidy_branch(ref), value_at(event, "merge_group") or event)


def _of_workflow_run(job: Job, earlier: Any) -> Job:
    commit, branch = tidy_sha(text_at(earlier, "head_sha")), text_at(earlier, "head_branch")
    repository = text_at(earlier, "head_repository", "full_name")
    if repository not in (None, job.project):
        branch = f"{repository}:{branch}"  # a fork's `main` is not the project's
    # `pull_requests` lists all that have this branch as their head, whatever started the run.
    trigger = text_at(earlier, "event")
    is_for_pull = trigger.startswith("pull_request") if trigger else branch != job.default_branch
    pull = value_at(earlier, "pull_requests", 0)
    if is_for_pull and (pr := pr_number_at(pull, "number")):
        job = of_pull_request(job, pr, pull)
        return replace(job, commit=commit or job.commit, starts_on_main=True)
    commit = commit or job.checkout
    return replace(of_commit(job, commit, branch, earlier), checkout=commit)


def of_pull_request(job: Job, pr: int, pull: Any) -> Job:
    base_branch = text_at(pull, "base", "ref")
    return replace(
        job,
        pr=pr,
        commit=tidy_sha(text_at(pull, "head", "sha")),
        branch=text_at(pull, "head", "ref"),
        base=tidy_sha(text_at(pull, "base", "sha")),
        base_branch=base_branch if _is_side_branch(base_branch, job) else None,
    )


def of_commit(job: Job, commit: str | None, branch: str | None, event: Any) -> Job:
    message = text_at(event, "head_commit", "message")
    queued = _QUEUE_BRANCH.match(branch or "")
    return replace(
        job,
        commit=commit,
        branch=None if queued else branch,  # the queue's branches last for one commit
        is_off_main=bool(queued) or _is_side_branch(branch, job),
        committed_at=time_at(event, "head_commit", "timestamp"),
        commit_title=first_line(message),
        trailer_pr=int(queued[1]) if queued else trailer_pr(message, job.project),
    )


def _is_side_branch(branch: str | None, job: Job) -> bool:
    return bool(branch and job.default_branch) and branch != job.default_branch
