"""Completes what an input says about its runs, from flags, GitHub Actions and defaults."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..batch import DEFAULT_NAME, Batch, Run
from ..errors import InputError
from ..hints import NO_PULL_REQUEST, Hints
from ..registry import Format
from .actions import Job
from .shas import is_same_commit, tidy_sha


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
        return replace(
            batch, runs=runs, ci_failures=failures, pull_requests=pulls, warnings=warnings
        )

    def _complete_run(self, stated: Run) -> Run:
        """A table has thousands of runs, so each step is taken only if it can change one."""
        run = stated
        commit, base = tidy_sha(run.commit_sha), tidy_sha(run.base_sha)
        if (commit, base) != (run.commit_sha, run.base_sha):
            run = run._replace(commit_sha=commit, base_sha=base)
        if self._has_flags:
            run = self._with_flags(run)
        if self._is_in_job:
            run = self._with_job(run, stated)
        if run.pr is not None and stated.pr is None and not self._format.needs_pr:
            # The input described its own commit, but a PR's main commit is its base.
            run = run._replace(committed_at=None, commit_title=None)
        if self._is_stored:
            self._check_place(run)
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
            branch=hints.branch or run.branch,
            metadata={**run.metadata, **dict(hints.meta)},
        )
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
        commit, checkout = tidy_sha(job.commit), tidy_sha(job.checkout)
        is_of_job = any(is_same_commit(run.commit_sha, sha) for sha in (commit, checkout))
        if is_of_job or not stated.commit_sha:
            run = run._replace(project=self._job_project(run.project))
        if (run.commit_sha and not is_of_job) or run.pr not in (None, job.pr):
            return run
        if job.side_branch and self._is_stored:
            self._note(f"kept off the trend line: {job.side_branch} is not the default branch")
        return run._replace(
            commit_sha=commit or run.commit_sha,
            pr=job.pr,
            base_sha=run.base_sha or tidy_sha(job.base),
            committed_at=run.committed_at or job.committed_at,
            commit_title=run.commit_title or job.commit_title,
            is_off_main=run.is_off_main or job.side_branch is not None,
        )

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
