"""Completes what an input says about its runs, from flags, GitHub Actions and defaults."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from ..batch import DEFAULT_NAME, Batch, CiFailure, GitRef, PullRequest, Run
from ..credentials import kept_facts
from ..errors import InputError
from ..hints import NO_PULL_REQUEST, Hints
from ..registry import Format
from .actions import Job
from .branches import is_lasting, tidy_branch
from .shas import is_same_commit, tidy_sha

T = TypeVar("T")

# A local time that is read as UTC can be fourteen hours ahead.
_CLOCK_TOLERANCE = timedelta(days=1)
_RUN_FLAGS = ("project", "runner", "commit", "base", "pr", "time", "same_host", "branch", "meta")


class Completer:
    """Completes the batches of one input. `first_runs` show whether it is a history."""

    def __init__(
        self,
        source: str,
        input_format: Format,
        first_runs: Sequence[Run],
        hints: Hints,
        job: Job,
        is_stored: bool,
    ) -> None:
        self._source = source
        self._format = input_format
        self._is_stored = is_stored
        self._hints = hints
        self._has_flags = any(getattr(hints, name) not in (None, ()) for name in _RUN_FLAGS)
        self.renamed_runners: set[str] = set()
        self._notes: dict[str, bool] = {}  # and whether each was given already
        self._main_branches: dict[str, str] = {}  # by project
        self._latest_time = datetime.now(UTC) + _CLOCK_TOLERANCE
        if len({run.commit_sha for run in first_runs} - {None}) > 1 and (hints.pr or hints.time):
            self._note("holds runs of several commits, so --pr and --time are not used for it")
            self._hints = replace(hints, pr=None, time=None)
        moments = {(run.commit_sha, run.pr, run.run_at, run.committed_at) for run in first_runs}
        self._is_history = len(moments) > 1
        self._job = None if self._is_history or job == Job() else job
        # A flag replaces a name that was merely inferred, unless that would merge two of them.
        is_stated = {
            "project": input_format.is_table,
            "runner": input_format.is_table or input_format.needs_pr,  # a column, or a bot's title
        }
        self._replaceable = {
            name
            for name in is_stated
            if not is_stated[name] and len({getattr(run, name) for run in first_runs}) <= 1
        }

    def complete(self, batch: Batch) -> Batch:
        runs = {key: self._complete_run(run) for key, run in batch.runs.items()}
        failures = [each._replace(project=self._project(each)) for each in batch.ci_failures]
        pulls = [each._replace(project=self._project(each)) for each in batch.pull_requests]
        notes = [f"{self._source}: {note}" for note, given in self._notes.items() if not given]
        self._notes = dict.fromkeys(self._notes, True)
        refs = [GitRef(project, "main", name) for project, name in self._main_branches.items()]
        return replace(
            batch,
            runs=runs,
            ci_failures=failures,
            pull_requests=pulls,
            warnings=batch.warnings + notes,
            git_refs=batch.git_refs + refs,
        )

    def _complete_run(self, stated: Run) -> Run:
        run = stated._replace(
            commit_sha=tidy_sha(stated.commit_sha),
            base_sha=tidy_sha(stated.base_sha),
            branch=tidy_branch(stated.branch),
            base_branch=tidy_branch(stated.base_branch),
            metadata=kept_facts(stated.metadata, self._hints.keep_metadata, self._format.is_table),
        )
        if self._has_flags or self._hints.ignore_dirty:
            run = self._with_flags(run)
        if self._job:
            run = self._with_job(run, stated, self._job)
        if run.pr is not None and stated.pr is None and not self._format.needs_pr:
            # The input described its own commit, but a PR's main commit is its base.
            run = run._replace(committed_at=None, commit_title=None, trailer_pr=None)
        if self._is_stored:
            self._check_place(run)
            if self._is_future(run.committed_at, run):
                run = run._replace(committed_at=None)
            if self._is_future(run.run_at, run):  # which stays, as it is part of the run's identity
                run = run._replace(is_misdated=True)
        if self._hints.main_branch:
            self._main_branches[run.project or DEFAULT_NAME] = self._hints.main_branch
        if run.project and run.runner:
            return run
        return run._replace(project=run.project or DEFAULT_NAME, runner=run.runner or DEFAULT_NAME)

    def _with_flags(self, run: Run) -> Run:
        hints = self._hints
        ignored = {"dirty": "ignored"} if hints.ignore_dirty else {}
        run = run._replace(
            project=self._chosen("project", run.project, hints.project),
            runner=self._chosen("runner", run.runner, hints.runner),
            commit_sha=self._chosen("commit", run.commit_sha, tidy_sha(hints.commit)),
            base_sha=self._chosen("base", run.base_sha, tidy_sha(hints.base)),
            pr=self._chosen("pr", run.pr, hints.pr),
            same_host=hints.same_host if run.same_host is None else run.same_host,
            metadata={**run.metadata, **kept_facts(dict(hints.meta), ["*"]), **ignored},
        )
        if branch := tidy_branch(hints.branch):
            is_target = run.pr is not None and is_lasting(branch)
            run = run._replace(base_branch=branch) if is_target else run._replace(branch=branch)
        if hints.time in (None, run.run_at):
            return run
        if run.run_at and not (run.committed_at or run.pr or self._is_history):
            return run._replace(committed_at=hints.time)
        return run._replace(run_at=self._chosen("time", run.run_at, hints.time))

    def _with_job(self, run: Run, stated: Run, job: Job) -> Run:
        """Only a run that may have been measured by this job is described by it."""
        is_of_job = run.commit_sha is not None and job.measured(run.commit_sha)
        if is_of_job or not stated.commit_sha or is_same_commit(run.commit_sha, job.checkout):
            # Tools name a project after its checkout folder, which lacks the owner.
            is_inferred = "project" in self._replaceable and not self._hints.project
            if not run.project or (is_inferred and str(job.project).endswith(f"/{run.project}")):
                run = run._replace(project=job.project)
        if (run.commit_sha and not is_of_job) or run.pr not in (None, job.pr):
            return run
        if job.default_branch and not self._hints.git:
            self._main_branches[run.project or DEFAULT_NAME] = job.default_branch
        is_dated_by_job = job.committed_at and (run.is_author_date or not run.committed_at)
        return run._replace(
            commit_sha=job.commit or run.commit_sha,
            pr=job.pr,
            base_sha=run.base_sha or job.base,
            committed_at=job.committed_at if is_dated_by_job else run.committed_at,
            is_author_date=run.is_author_date and not is_dated_by_job,
            commit_title=run.commit_title or job.commit_title,
            trailer_pr=run.trailer_pr or job.trailer_pr,
            branch=run.branch if self._hints.branch else job.branch or run.branch,
            base_branch=run.base_branch or job.base_branch,
            is_off_main=run.is_off_main or (job.is_off_main and not self._hints.branch),
        )

    def _is_future(self, time: datetime | None, run: Run) -> bool:
        if not time or (time if time.tzinfo else time.replace(tzinfo=UTC)) <= self._latest_time:
            return False
        name = f"the run of {run.commit_sha[:10]}" if run.commit_sha else "its run"
        self._note(f"{time:%Y-%m-%d} is in the future, so it does not place {name}")
        return True

    def _check_place(self, run: Run) -> None:
        if self._format.needs_pr and run.pr is None:
            raise InputError(run.source, NO_PULL_REQUEST)
        if run.pr is not None or run.run_at or run.committed_at or run.git_position is not None:
            return
        if run.commit_sha is None:
            raise InputError(
                self._source,
                "names no commit, time or pull request; for a run of main, pass --commit SHA "
                f"{'as well as --git' if self._hints.git else 'with --time TIME or --git DIR'}; "
                "for a pull request's, pass --pr NUMBER",
            )
        if self._hints.git is None:
            remedy = "--git DIR" if self._is_history else "--time TIME or --git DIR"
            self._note(f"a run with no time stays off the trend line until {remedy} places it")

    def _project(self, of: CiFailure | PullRequest) -> str:
        return self._chosen("project", of.project, self._hints.project) or of.project

    def _chosen(self, flag: str, own: T | None, given: T | None) -> T | None:
        if not (own and given) or flag in self._replaceable:
            if flag == "runner" and own and given and own != given:
                self.renamed_runners.add(str(own))
            return given or own
        is_abbreviation = flag in ("commit", "base") and is_same_commit(str(own), str(given))
        if own != given and not is_abbreviation:
            self._note(f"--{flag} is not used where the input names its own")
        return own

    def _note(self, text: str) -> None:
        self._notes.setdefault(text, False)
