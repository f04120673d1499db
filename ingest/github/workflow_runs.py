"""What a workflow run measured, as far as GitHub vouches for it."""

from dataclasses import replace
from typing import Any, NamedTuple

from ..batch import Run
from ..context.actions import Job, of_commit, of_pull_request
from ..context.shas import is_same_commit
from ..values.fields import pr_number_at, text_at, time_at, value_at
from .fetch import Fetcher
from .listings import linked_pages

# Whoever starts one of these can have it check out another commit than the one that it runs at.
_DISPATCH_EVENTS = ("workflow_dispatch", "repository_dispatch")
# Others, such as issue_comment and workflow_run, run at main's tip but often measure a fork's code.
_OWN_CODE_EVENTS = ("push", "schedule", "release", "merge_group", *_DISPATCH_EVENTS)


class UnplaceableError(Exception):
    """There is no telling whose code the run measured."""


class WorkflowRun(NamedTuple):
    job: Job
    event: str
    is_fork: bool

    def place(self, run: Run, is_history: bool) -> Run:
        """The run of a file, at the commit that the workflow measured."""
        job, run = self.job, run._replace(project=self.job.project)
        if job.pr:
            return self._on_pull_request(run)
        if is_history:
            return run._replace(is_off_main=run.is_off_main or job.is_off_main)
        is_elsewhere = run.commit_sha and not is_same_commit(run.commit_sha, job.commit)
        if is_elsewhere and self.event in _DISPATCH_EVENTS:
            return run._replace(is_off_main=True)  # until git's history shows otherwise
        return run._replace(
            pr=None,
            commit_sha=job.commit,
            branch=job.branch,
            is_off_main=job.is_off_main,
            committed_at=job.committed_at,
            commit_title=job.commit_title,
            is_author_date=False,
            trailer_pr=job.trailer_pr,
            # A workflow starts from a clean checkout, so any change to it is the commit's doing.
            metadata={**run.metadata, "dirty": "ignored"} if run.is_dirty else run.metadata,
        )

    def _on_pull_request(self, run: Run) -> Run:
        """Built afresh, so that nothing in a fork's file can date, title or order main."""
        # A baseline measured in the pull request's own checkout names that commit, not its base.
        is_stated = not (self.is_fork or is_same_commit(run.base_sha, self.job.commit))
        base = (run.base_sha if is_stated else None) or self.job.base
        return Run(run.source, run.project, run.runner, run.environment)._replace(
            pr=self.job.pr,
            commit_sha=self.job.commit,
            base_sha=base,
            run_at=run.run_at,
            # A baseline counts as a measurement of main, and a fork's workflow can make one up.
            is_off_main=self.is_fork or base is None,
            same_host=run.same_host,
            branch=self.job.branch,
            base_branch=self.job.base_branch,
            metadata=run.metadata,
        )


def describe(fetcher: Fetcher, item: Any) -> WorkflowRun:
    """From GitHub's description of the run, and its pull request's if that is not included."""
    event, commit = text_at(item, "event") or "push", text_at(item, "head_sha")
    branch, origin = text_at(item, "head_branch"), text_at(item, "head_repository", "full_name")
    # A fork that was deleted leaves no head repository.
    is_fork = f"/repos/{origin}".lower() != fetcher.path.lower()
    job = Job(project=origin, default_branch=fetcher.default_branch)
    if commit is None:
        raise UnplaceableError("it names no commit")
    if event in ("pull_request", "pull_request_target"):
        label = f"{(origin or 'ghost').partition('/')[0]}:{branch}"
        pull = _included_pull(item) or _listed_pull(fetcher, label, item)
        if (pr := pr_number_at(pull, "number")) is None:
            raise UnplaceableError("its pull request was not found")
        job = of_pull_request(job, pr, pull)
        # GitHub gives the base as of the latest push, which may be a later one than this run's.
        base = job.base if job.commit in (None, commit) else None
        job = replace(job, commit=commit, base=base, branch=label if is_fork else branch)
    elif is_fork:
        raise UnplaceableError("it ran a fork's code outside any pull request")
    elif event not in _OWN_CODE_EVENTS:
        raise UnplaceableError(f"a run started by {event} may have measured a fork's code")
    else:
        job = of_commit(job, commit, branch, item)
        job = replace(job, is_off_main=branch != job.default_branch)  # also if it names none
    return WorkflowRun(replace(job, project=fetcher.project), event, is_fork)


def _included_pull(item: Any) -> Any:
    """The run lists open pull requests only, none from a fork, and those into forks too."""
    own = (None, value_at(item, "repository", "id"))
    pulls = value_at(item, "pull_requests") or []
    return next((pull for pull in pulls if value_at(pull, "base", "repo", "id") in own), None)


def _listed_pull(fetcher: Fetcher, label: str, item: Any) -> Any:
    """People use a branch's name again, so the commit decides or, failing that, the time."""
    query = {"state": "all", "head": label}
    started_at, open_then = time_at(item, "created_at"), []
    for pull in next(linked_pages(fetcher.client, f"{fetcher.path}/pulls", query)).items:
        if text_at(pull, "head", "sha") == item["head_sha"]:
            return pull
        opened_at, closed_at = time_at(pull, "created_at"), time_at(pull, "closed_at")
        was_open = opened_at and started_at and opened_at <= started_at <= (closed_at or started_at)
        if was_open and text_at(pull, "head", "label") == label:
            open_then.append(pull)
    return open_then[0] if len(open_then) == 1 else None
