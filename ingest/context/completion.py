"""Completes what an input says about its runs, from flags, GitHub Actions and defaults."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from ..batch import DEFAULT_NAME, Batch, GitRef, Run
from ..credentials import kept_facts
from ..errors import InputError
from ..hints import NO_PULL_REQUEST, Hints
from ..registry import Format
from .actions import Job
from .branches import is_lasting, tidy_branch
from .shas import is_same_commit, tidy_sha

# A local time that is read as UTC can be fourteen hours ahead.
_CLOCK_TOLERANCE = timedelta(days=1)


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
        self._notes: dict[str, None] = {}
        self._notes_given = 0
        self._hints = hints
        self._latest_time = datetime.now(UTC) + _CLOCK_TOLERANCE
        self._main_branches: dict[str | None, str] = {}  # by project
        if len(_names(first_runs, "commit_sha") - {None}) > 1 and (hints.pr or hints.time):
            self._note("holds runs of several commits, so --pr and --time are not used for it")
            self._hints = replace(hints, pr=None, time=None)
        moments = {(run.commit_sha, run.pr, run.run_at, run.committed_at) for run in first_runs}
        self._is_history = len(moments) > 1
        self._job = Job() if self._is_history else job
        self._has_flags, self._is_in_job = self._hints != Hints(), self._job != Job()
        # A flag replaces a name that was merely inferred, unless that would merge two of them.
        projects, runners = _names(first_runs, "project"), _names(first_runs, "runner")
        states_runner = input_format.is_table or input_format.needs_pr  # in a column, or a title
        self._renames_project = not input_format.is_table and len(projects) <= 1
        self._renames_runner = not states_runner and len(runners) <= 1

    def complete(self, batch: Batch) -> Batch:
        runs = {key: self._complete_run(run) for key, run in batch.runs.items()}
        failures = [
            each._replace(project=self._project(each.project)) for each in batch.ci_failures
        ]
        pulls = [each._replace(project=self._project(each.project)) for each in batch.pull_requests]
        notes = [f"{self._source}: {note}" for note in self._notes][self._notes_given :]
        self._notes_given = len(self._notes)
        warnings = batch.warnings + notes
        refs = [
            GitRef(project or DEFAULT_NAME, "main", branch)
            for project, branch in self._main_branches.items()
        ]
        return replace(
            batch,
            runs=runs,
            ci_failures=failures,
            pull_requests=pulls,
            warnings=warnings,
            git_refs=batch.git_refs + refs,
        )

    def _complete_run(self, stated: Run) -> Run:
        """A table has thousands of runs, so each step is taken only if it can change one."""
        run = stated
        commit, base = tidy_sha(run.commit_sha), tidy_sha(run.base_sha)
        if (commit, base) != (run.commit_sha, run.base_sha):
            run = run._replace(commit_sha=commit, base_sha=base)
        if run.branch or run.base_branch:
            branch, base_branch = tidy_branch(run.branch), tidy_branch(run.base_branch)
            run = run._replace(branch=branch, base_branch=base_branch)
        if run.metadata:
            run = run._replace(
                metadata=kept_facts(run.metadata, self._hints.keep_metadata, self._format.is_table)
            )
        if self._has_flags:
            run = self._with_flags(run)
        if self._is_in_job:
            run = self._with_job(run, stated)
        if run.pr is not None and stated.pr is None and not self._format.needs_pr:
            # The input described its own commit, but a PR's main commit is its base.
            run = run._replace(committed_at=None, commit_title=None, trailer_pr=None)
        if self._is_stored:
            self._check_place(run)
            run = self._without_future(run)
        if self._hints.main_branch:
            self._main_branches[run.project] = self._hints.main_branch
        if run.project and run.runner:
            return run
        return run._replace(project=run.project or DEFAULT_NAME, runner=run.runner or DEFAULT_NAME)

    def _with_flags(self, run: Run) -> Run:
        hints = self._hints
        run = run._replace(
            project=self._name("project", run.project, hints.project, self._renames_project),
            runner=self._name("runner", run.runner, hints.runner, self._renames_runner),
            commit_sha=self._sha("commit", run.commit_sha, hints.commit),
            base_sha=self._sha("base", run.base_sha, hints.base),
            pr=hints.pr if run.pr is None else run.pr,
            same_host=hints.same_host if run.same_host is None else run.same_host,
        )
        if hints.meta or hints.ignore_dirty:
            ignored = {"dirty": "ignored"} if hints.ignore_dirty else {}
            run = run._replace(
                metadata={**run.metadata, **kept_facts(dict(hints.meta), ["*"]), **ignored}
            )
        if branch := tidy_branch(hints.branch):
            is_target = run.pr is not None and is_lasting(branch)
            run = run._replace(base_branch=branch) if is_target else run._replace(branch=branch)
        if hints.pr not in (None, run.pr):
            self._note_unused("pr")
        if hints.time is None or run.run_at == hints.time:
            return run
        if run.run_at is None:
            return run._replace(run_at=hints.time)
        if run.committed_at is None and run.pr is None and not self._is_history:
            return run._replace(committed_at=hints.time)
        self._note_unused("time")
        return run

    def _with_job(self, run: Run, stated: Run) -> Run:
        """Only a run that may have been measured by this job is described by it."""
        job = self._job
        is_of_job = run.commit_sha is not None and job.measured(run.commit_sha)
        if is_of_job or not stated.commit_sha or is_same_commit(run.commit_sha, job.checkout):
            run = run._replace(project=self._job_project(run.project))
        if (run.commit_sha and not is_of_job) or run.pr not in (None, job.pr):
            return run
        if job.default_branch and not self._hints.git:
            self._main_branches[run.project] = job.default_branch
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

    def _without_future(self, run: Run) -> Run:
        """The run keeps its time, which is part of its identity, but is not placed by it."""
        if run.committed_at and self._is_future(run.committed_at, run):
            run = run._replace(committed_at=None)
        if run.run_at and self._is_future(run.run_at, run):
            run = run._replace(is_misdated=True)
        return run

    def _is_future(self, time: datetime, run: Run) -> bool:
        if time.replace(tzinfo=time.tzinfo or UTC) <= self._latest_time:
            return False
        name = f"the run of {run.commit_sha[:10]}" if run.commit_sha else "its run"
        self._note(f"{time:%Y-%m-%d} is in the future, so it does not place {name}")
        return True

    def _job_project(self, project: str | None) -> str | None:
        """Tools name a project after its checkout folder, which lacks the owner."""
        repository = self._job.project
        is_folder_name = self._renames_project and not self._hints.project
        if repository and is_folder_name and repository.endswith(f"/{project}"):
            return repository
        return project or repository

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

    def _project(self, own: str) -> str:
        return self._name("project", own, self._hints.project, self._renames_project) or own

    def _name(self, flag: str, own: str | None, given: str | None, renames: bool) -> str | None:
        if own and given and own != given and not renames:
            self._note_unused(flag)
        return (given or own) if renames else (own or given)

    def _sha(self, flag: str, own: str | None, given: str | None) -> str | None:
        given = tidy_sha(given)
        if own and given and not is_same_commit(own, given):
            self._note_unused(flag)
        return own or given

    def _note_unused(self, flag: str) -> None:
        self._note(f"--{flag} is not used where the input names its own")

    def _note(self, text: str) -> None:
        self._notes[text] = None


def _names(runs: Iterable[Run], field: str) -> set[str | None]:
    return {getattr(run, field) for run in runs}
