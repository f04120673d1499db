"""What a workflow run measured, as far as GitHub vouches for it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ..batch import Run
from ..context.shas import is_same_commit
from ..context.trailers import trailer_pr
from ..values.fields import first_line, pr_number_at, text_at, time_at, value_at
from .client import Client
from .listings import linked_pages

_PULL_REQUEST_EVENTS = ("pull_request", "pull_request_target")
# Whoever starts one of these can have it check out another commit than the one that it runs at.
_DISPATCH_EVENTS = ("workflow_dispatch", "repository_dispatch")
# Others, such as issue_comment and workflow_run, run at main's tip but often measure a fork's code.
_OWN_CODE_EVENTS = ("push", "schedule", "release", "merge_group", *_DISPATCH_EVENTS)


class UnplaceableError(Exception):
    """There is no telling whose code the run measured."""


@dataclass(frozen=True)
class WorkflowRun:
    event: str
    commit: str
    branch: str | None
    is_fork: bool
    default_branch: str
    committed_at: datetime | None = None
    commit_title: str | None = None
    trailer_pr: int | None = None
    pr: int | None = None
    base: str | None = None
    base_branch: str | None = None

    def place(self, run: Run, is_history: bool) -> Run:
        """The run of a file, at the commit that the workflow measured."""
        if self.pr:
            return self._on_pull_request(run)
        is_elsewhere = run.commit_sha and not is_same_commit(run.commit_sha, self.commit)
        is_off_main = self.branch != self.default_branch
        if is_history:
            return run._replace(is_off_main=run.is_off_main or is_off_main)
        if is_elsewhere and self.event in _DISPATCH_EVENTS:
            return run._replace(is_off_main=True)  # until git's history shows otherwise
        return run._replace(
            pr=None,
            commit_sha=self.commit,
            branch=self.branch,
            is_off_main=is_off_main,
            committed_at=self.committed_at,
            commit_title=self.commit_title,
            is_author_date=False,
            trailer_pr=self.trailer_pr,
            # A workflow starts from a clean checkout, so any change to it is the commit's doing.
            metadata={**run.metadata, "dirty": "ignored"} if run.is_dirty else run.metadata,
        )

    def _on_pull_request(self, run: Run) -> Run:
        """Built afresh, so that nothing in a fork's file can date, title or order main."""
        # A baseline measured in the pull request's own checkout names the head, and not its base.
        is_stated = not (self.is_fork or is_same_commit(run.base_sha, self.commit))
        base = (run.base_sha if is_stated else None) or self.base
        return Run(
            source=run.source,
            project=run.project,
            runner=run.runner,
            environment=run.environment,
            pr=self.pr,
            commit_sha=self.commit,
            base_sha=base,
            run_at=run.run_at,
            # A baseline counts as a measurement of main, and a fork's workflow can make one up.
            is_off_main=self.is_fork or base is None,
            same_host=run.same_host,
            branch=self.branch,
            base_branch=None if self.base_branch == self.default_branch else self.base_branch,
            metadata=run.metadata,
        )


def describe(client: Client, path: str, default_branch: str, item: Any) -> WorkflowRun:
    """From GitHub's description of the run, and its pull request's if that is not included."""
    event, commit = text_at(item, "event") or "push", text_at(item, "head_sha")
    repository_id = value_at(item, "repository", "id")
    is_fork = not _is_same_repository(value_at(item, "head_repository"), item, path)
    branch = text_at(item, "head_branch")
    if commit is None:
        raise UnplaceableError("it names no commit")
    if event in _PULL_REQUEST_EVENTS:
        head = f"{_head_owner(item)}:{branch}"
        pull = _included_pull(item, repository_id) or _listed_pull(client, path, head, item)
        if (pr := pr_number_at(pull, "number")) is None:
            raise UnplaceableError("its pull request was not found")
        # GitHub gives the base as of the latest push, which is this run's only if its head is too.
        is_latest = text_at(pull, "head", "sha") in (None, commit)
        return WorkflowRun(
            event,
            commit,
            head if is_fork else branch,
            is_fork,
            default_branch,
            pr=pr,
            base=text_at(pull, "base", "sha") if is_latest else None,
            base_branch=text_at(pull, "base", "ref"),
        )
    if is_fork:
        raise UnplaceableError("it ran a fork's code outside any pull request")
    if event not in _OWN_CODE_EVENTS:
        raise UnplaceableError(f"a run started by {event} may have measured a fork's code")
    message = text_at(item, "head_commit", "message")
    return WorkflowRun(
        event,
        commit,
        branch,
        is_fork,
        default_branch,
        committed_at=time_at(item, "head_commit", "timestamp"),
        commit_title=first_line(message),
        trailer_pr=trailer_pr(message, text_at(item, "repository", "full_name")),
    )


def _is_same_repository(head: Any, item: Any, path: str) -> bool:
    """A fork that was deleted leaves no head repository."""
    if (own_id := value_at(item, "repository", "id")) and value_at(head, "id"):
        return bool(head["id"] == own_id)
    return f"/repos/{text_at(head, 'full_name')}".lower() == path.lower()


def _head_owner(item: Any) -> str:
    return (text_at(item, "head_repository", "full_name") or "").partition("/")[0] or "ghost"


def _included_pull(item: Any, repository_id: int | None) -> Any:
    """The run lists open pull requests only, none from a fork, and those into forks too."""
    pulls = value_at(item, "pull_requests") or []
    own = (pull for pull in pulls if value_at(pull, "base", "repo", "id") in (None, repository_id))
    return next(own, None)


def _listed_pull(client: Client, path: str, head: str, item: Any) -> Any:
    """People use a branch's name again, so the commit decides or, failing that, the time."""
    pulls = next(linked_pages(client, f"{path}/pulls", {"state": "all", "head": head})).items
    for pull in pulls:
        if text_at(pull, "head", "sha") == item["head_sha"]:
            return pull
    started_at = time_at(item, "created_at")
    of_branch = (pull for pull in pulls if text_at(pull, "head", "label") == head)
    open_then = [pull for pull in of_branch if started_at and _was_open(pull, started_at)]
    return open_then[0] if len(open_then) == 1 else None


def _was_open(pull: Any, time: datetime) -> bool:
    opened_at, closed_at = time_at(pull, "created_at"), time_at(pull, "closed_at")
    return opened_at is not None and opened_at <= time <= (closed_at or time)
