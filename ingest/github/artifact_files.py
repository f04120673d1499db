"""Reading the files in one workflow run's artifacts, each paired with its baseline."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ..batch import Batch, GitRef, Reject
from ..context.baseline import Baseline
from ..errors import InputError
from ..hints import Hints
from ..read import read_found_document
from ..source.document import Document
from .workflow_runs import WorkflowRun

MOST_FILES = 1000
UNPACKED_LIMIT = 256 * 2**20

_LONGEST_JOB = timedelta(days=1)


class Artifact(NamedTuple):
    key: int
    name: str
    source: str
    runner: str | None
    run_id: int
    created_at: datetime
    size: int
    is_expired: bool


class _File(NamedTuple):
    source: str
    artifact: Artifact
    words: set[str]  # of its artifact's name and its own
    batches: list[Batch]


def read_artifacts(
    downloads: Iterable[tuple[Artifact, bytes]], workflow: WorkflowRun, hints: Hints
) -> list[list[Batch]]:
    """The batches of each file. What cannot be read is a reject, as it will never change."""
    job = workflow.job
    remarks = Batch(git_refs=[GitRef(str(job.project), "main", str(job.default_branch))])
    files = [file for download in downloads for file in _files_in(*download, hints, remarks)]
    words = {"base", "baseline", *[str(job.default_branch).lower()] * bool(job.pr)}
    baselines = [file for file in files if file.words & words]
    pairs = [(file, _partner(file, baselines, words)) for file in files if not file.words & words]
    used = {baseline.source for _, baseline in pairs if baseline}
    for file in (file for file in baselines if file.source not in used):
        if job.pr:
            remarks.warnings.append(f"{file.source}: a baseline with no results to pair it with")
        else:  # main's own results, kept for pull requests to compare with
            pairs.append((file, None))
    inputs = []
    for file, baseline in pairs:
        with _rejecting(file.source, remarks):
            inputs.append(list(_placed(file, baseline, workflow)))
    remarks.warnings += _clashes([file for file, _ in pairs])
    return [*inputs, [remarks]]


@contextmanager
def _rejecting(source: str, remarks: Batch) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        remarks.rejects.append(Reject(error.source, error.line, "", error.problem))
    except Exception as error:  # no upload may block every later sync, even by a reader's bug
        remarks.rejects.append(Reject(source, None, "", f"is damaged or unreadable ({error})"))


def _files_in(artifact: Artifact, content: bytes, hints: Hints, remarks: Batch) -> list[_File]:
    hints = replace(hints, runner=artifact.runner)
    files, rejects = [], len(remarks.rejects)
    with _rejecting(artifact.source, remarks):
        for name, data in _unpacked(artifact.source, content):
            source = f"{artifact.source}/{name}".rstrip("/")
            with _rejecting(source, remarks):
                if batches := list(read_found_document(Document(source, data), hints)):
                    words = set(re.findall(r"[^\W_]+", f"{artifact.name}/{name}".lower()))
                    files.append(_File(source, artifact, words, batches))
        if not files and len(remarks.rejects) == rejects:
            raise InputError(artifact.source, "holds no benchmark files")
    return files


def _unpacked(source: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. Nothing is written to disk, so a name can do no harm."""
    if not content.startswith(b"PK"):  # upload-artifact can also upload one file as it is
        yield "", content
        return
    remedy = "upload the results apart from other files"
    if content.count(b"PK\x01\x02") > MOST_FILES:  # counted first, as a listing can take gigabytes
        raise InputError(source, f"holds more than {MOST_FILES:,} files; {remedy}")
    archive = zipfile.ZipFile(io.BytesIO(content))
    if sum(file.file_size for file in archive.filelist) > UNPACKED_LIMIT:
        raise InputError(source, f"unpacks to over {UNPACKED_LIMIT >> 20} MB; {remedy}")
    for file in (file for file in archive.filelist if not file.is_dir()):
        # A stated size may be a lie, and only deflate can be stopped there.
        if file.compress_type > zipfile.ZIP_DEFLATED:
            raise InputError(source, "is not compressed with deflate; zip it again")
        yield file.filename, archive.open(file).read(file.file_size + 1)


def _partner(file: _File, baselines: list[_File], words: set[str]) -> _File | None:
    """The baseline whose name says nothing that the file's does not: `cpu-base` for `cpu-head`."""
    of_runner = (each for each in baselines if each.artifact.runner == file.artifact.runner)
    fitting = (each for each in of_runner if each.words - words <= file.words)
    return max(fitting, key=lambda each: len(each.words - words), default=None)


def _placed(file: _File, baseline: _File | None, workflow: WorkflowRun) -> Iterator[Batch]:
    is_history = len({run.commit_sha for batch in file.batches for run in batch.runs.values()}) > 1
    if is_history and workflow.job.pr:
        raise InputError(file.source, "holds runs of several commits, which a pull request cannot")
    partner = baseline and Baseline(baseline.source, baseline.batches)
    yield Batch(rejects=partner.rejects if partner else [])
    for batch in partner.pair(file.batches) if partner else file.batches:
        # Only results are taken: a file may say anything of other projects and pull requests.
        runs = {}
        for key, run in batch.runs.items():
            run_at = run.run_at if is_history else _time_of(run.run_at, file.artifact.created_at)
            runs[key] = workflow.place(run._replace(run_at=run_at), is_history)
        yield Batch(runs, batch.results, batch.rejects, warnings=batch.warnings)


def _time_of(stated: datetime | None, uploaded_at: datetime) -> datetime:
    """A file's own time, where it is credible, lets a copy that came another way be recognised."""
    age = stated and uploaded_at - stated.replace(tzinfo=stated.tzinfo or UTC)
    return stated if stated and age and timedelta() < age < _LONGEST_JOB else uploaded_at


def _clashes(files: list[_File]) -> list[str]:
    """Two artifacts with the same test are two machines more often than two repeats."""
    seen: dict[tuple[object, ...], _File] = {}
    for file in (file for file in files if file.artifact.runner is None):
        runs = {key: run for batch in file.batches for key, run in batch.runs.items()}
        for batch in file.batches:
            for key, test_id in batch.results.select("run", "test_id").iter_rows():
                other = seen.setdefault((runs[key].runner, runs[key].environment, test_id), file)
                if other.artifact != file.artifact:
                    return [
                        f"{other.source} and {file.source} are stored as repeats on one runner;"
                        " if they are two, put {runner} in the pattern under artifacts"
                    ]
    return []
