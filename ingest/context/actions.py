"""What a GitHub Actions job says about the code that it is measuring."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from ..values.fields import first_line, pr_number_at, text_at, time_at, value_at


@dataclass(frozen=True)
class Job:
    """Every field is empty outside GitHub Actions."""

    project: str | None = None
    commit: str | None = None
    checkout: str | None = None  # for a pull request, GitHub's trial merge of `commit`
    pr: int | None = None
    base: str | None = None
    committed_at: datetime | None = None
    commit_title: str | None = None
    side_branch: str | None = None  # the branch, or a PR's base branch, unless it is the default


def current_job(environ: Mapping[str, str]) -> Job:
    event = _read_event(environ.get("GITHUB_EVENT_PATH"))
    project, checkout = environ.get("GITHUB_REPOSITORY") or None, environ.get("GITHUB_SHA") or None
    ref = environ.get("GITHUB_REF", "")
    # A workflow_run job checks out the default branch, but its files come from the run before it.
    earlier = value_at(event, "workflow_run")
    pull = value_at(event, "pull_request") or value_at(earlier, "pull_requests", 0)
    if pr := _pr_number(pull, ref):
        return Job(
            project=project,
            commit=text_at(pull, "head", "sha") or checkout,
            checkout=checkout,
            pr=pr,
            base=text_at(pull, "base", "sha"),
            side_branch=_unless_default(text_at(pull, "base", "ref"), event),
        )
    commit = text_at(earlier, "head_sha") or checkout
    branch = ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None
    return Job(
        project=project,
        commit=commit,
        checkout=commit,
        committed_at=time_at(earlier or event, "head_commit", "timestamp"),
        commit_title=first_line(text_at(earlier or event, "head_commit", "message")),
        side_branch=_unless_default(_branch_of(earlier, project) or branch, event),
    )


def _read_event(path: str | None) -> Any:
    """The job's event, or None: a container is often given the variable but not the file."""
    with suppress(OSError, ValueError, RecursionError):
        return json.loads(Path(path).read_bytes()) if path else None
    return None


def _pr_number(pull: Any, ref: str) -> int | None:
    match = re.match(r"refs/pull/(\d{1,9})/", ref)
    return pr_number_at(pull, "number") or (int(match[1]) if match else None)


def _branch_of(workflow_run: Any, project: str | None) -> str | None:
    """A fork's branch gets the fork's name, as its `main` is not the project's."""
    branch = text_at(workflow_run, "head_branch")
    repository = text_at(workflow_run, "head_repository", "full_name")
    return branch if repository in (None, project) else f"{repository}:{branch}"


def _unless_default(branch: str | None, event: Any) -> str | None:
    default = text_at(event, "repository", "default_branch")
    return branch if default and branch != default else None
