"""Reading the files in one workflow run's artifacts, each paired with its baseline."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ..batch import Batch, GitRef, Reject
from ..context.baseline import Baseline
from ..errors import InputError
from ..hints import Hints
from ..read import read_found_document
from ..source.document import Document
from .archives import is_archive, unpack
from .workflow_runs import WorkflowRun

_BASELINE_WORDS = frozenset({"base", "baseline"})
_LONGEST_JOB = timedelta(days=1)


class Download(NamedTuple):
    source: str
    name: str
    runner: str | None
    created_at: datetime
    content: bytes


class _File(NamedTuple):
    source: str
    artifact: str
    words: frozenset[str]  # of its artifact's name and its own
    runner: str | None
    uploaded_at: datetime
    batches: list[Batch]


def read_artifacts(
    downloads: Iterable[Download], workflow: WorkflowRun, hints: Hints
) -> list[list[Batch]]:
    """The batches of each file. What cannot be read is a reject, as it will never change."""
    remarks = Batch(git_refs=[GitRef(str(hints.project), "main", workflow.default_branch)])
    files = [file for each in downloads for file in _files_in(each, hints, remarks)]
    words = _BASELINE_WORDS | ({workflow.default_branch.lower()} if workflow.pr else set())
    baselines = [file for file in files if file.words & words]
    pairs = [(file, _partner(file, baselines, words)) for file in files if not file.words & words]
    used = {baseline.source for _, baseline in pairs if baseline}
    for file in (file for file in baselines if file.source not in used):
        if workflow.pr:
            remarks.warnings.append(f"{file.source}: a baseline with no results to pair it with")
        else:  # main's own results, kept for pull requests to compare with
            pairs.append((file, None))
    inputs = []
    for file, baseline in pairs:
        try:
            inputs.append(_placed(file, baseline, workflow, hints.project))
        except InputError as error:
            remarks.rejects.append(_reject(error))
    remarks.warnings += _clashes([file for file, _ in pairs])
    return [*inputs, [remarks]]


def _files_in(download: Download, hints: Hints, remarks: Batch) -> list[_File]:
    source, content = download.source, download.content
    hints = replace(hints, runner=download.runner)
    files, rejects = [], len(remarks.rejects)
    try:
        # upload-artifact can also upload a single file as it is.
        for name, data in unpack(source, content) if is_archive(content) else [("", content)]:
            document = Document(f"{source}/{name}".rstrip("/"), data)
            if batches := _batches_in(document, hints, remarks):
                words = frozenset(re.findall(r"[^\W_]+", f"{download.name}/{name}".lower()))
                runner, time = download.runner, download.created_at
                files.append(_File(document.source, download.name, words, runner, time, batches))
    except InputError as error:
        remarks.rejects.append(_reject(error))
    if not files and len(remarks.rejects) == rejects:
        remarks.rejects.append(Reject(source, None, "", "holds no benchmark files"))
    return files


def _batches_in(document: Document, hints: Hints, remarks: Batch) -> list[Batch]:
    try:
        return list(read_found_document(document, hints))
    except InputError as error:
        remarks.rejects.append(_reject(error))
    except Exception as error:  # no upload may block every later sync, even by a reader's bug
        remarks.rejects.append(Reject(document.source, None, "", f"unreadable: {error!r}"))
    return []


def _partner(file: _File, baselines: list[_File], words: frozenset[str]) -> _File | None:
    """The baseline whose name says nothing that the file's does not: `cpu-base` for `cpu-head`."""
    fitting = [
        each
        for each in baselines
        if each.runner == file.runner and each.words - words <= file.words
    ]
    return max(fitting, key=lambda each: len(each.words - words), default=None)


def _placed(
    file: _File, baseline: _File | None, workflow: WorkflowRun, project: str | None
) -> list[Batch]:
    runs = [run for batch in file.batches for run in batch.runs.values()]
    is_history = len({run.commit_sha for run in runs}) > 1
    if is_history and workflow.pr:
        raise InputError(file.source, "holds runs of several commits, which a pull request cannot")
    batches, rejects = file.batches, []
    if baseline:
        partner = Baseline(baseline.source, baseline.batches)
        batches, rejects = list(partner.pair(batches)), partner.rejects
    placed = [Batch(rejects=rejects)]
    for batch in batches:
        # Only results are taken: a file may say anything of other projects and pull requests.
        placed.append(Batch(results=batch.results, rejects=batch.rejects, warnings=batch.warnings))
        for key, run in batch.runs.items():
            run_at = run.run_at if is_history else _time_of(run.run_at, file.uploaded_at)
            run = run._replace(project=project, run_at=run_at)
            placed[-1].runs[key] = workflow.place(run, is_history)
    return placed


def _time_of(stated: datetime | None, uploaded_at: datetime) -> datetime:
    """A file's own time, where it is credible, lets a copy that came another way be recognised."""
    age = stated and uploaded_at - stated.replace(tzinfo=stated.tzinfo or UTC)
    return stated if stated and age and timedelta() < age < _LONGEST_JOB else uploaded_at


def _clashes(files: list[_File]) -> Iterator[str]:
    """Two artifacts with the same test are two machines more often than two repeats."""
    seen: dict[tuple[str | None, str, str], _File] = {}
    for file in (file for file in files if file.runner is None):
        for batch in file.batches:
            for key, test_id in batch.results.select("run", "test_id").unique().iter_rows():
                if run := batch.runs.get(key):
                    other = seen.setdefault((run.runner, run.environment, test_id), file)
                    if other.artifact != file.artifact:
                        yield (
                            f"{other.source} and {file.source} are stored as repeats on one "
                            "runner; if they are two, put {runner} in the pattern under artifacts"
                        )
                        return


def _reject(error: InputError) -> Reject:
    return Reject(error.source, error.line, "", error.problem)
