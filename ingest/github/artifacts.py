"""Finding and downloading the GitHub Actions artifacts whose names match a pattern."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from ..batch import Batch, Reject
from ..hints import Hints
from ..values.fields import text_at, time_at, value_at
from .artifact_files import Download, read_artifacts
from .client import SIZE_LIMIT, Client, GitHubError, NotFoundError, PassingError, TooLargeError
from .listings import linked_pages, newest_first_pages, times_of
from .repository import RUNNER_FIELD
from .workflow_runs import UnplaceableError, describe

# An artifact is listed once its upload ends, under the time at which that began.
OVERLAP = timedelta(hours=1)
LONGEST_RETENTION = timedelta(days=90)  # in a public repository, and the default in any


@dataclass
class Haul:
    """What one step brought, with the positions that may be stored along with it."""

    inputs: list[list[Batch]] = field(default_factory=list)
    positions: dict[str, str] = field(default_factory=dict)
    expired: int = 0
    error: GitHubError | None = None


class _Artifact(NamedTuple):
    key: int
    name: str
    runner: str | None
    workflow_run: int
    created_at: datetime
    size: int
    is_expired: bool

    @property
    def stream(self) -> str:
        return f"artifact {self.key}"


class Artifacts:
    """Those of one repository. Each is read once, when its workflow run has finished."""

    def __init__(
        self, client: Client, path: str, default_branch: str, patterns: Sequence[str], hints: Hints
    ) -> None:
        self._client = client
        self._path = path
        self._default_branch = default_branch
        self._hints = hints
        self._patterns = [_as_regex(pattern) for pattern in patterns]
        # Other patterns make another stream, which starts from the beginning.
        self._stream = f"artifacts named {', '.join(patterns)}"
        self._read: set[str] = set()
        self._waiting: set[int] = set()  # workflow runs to look at again
        self.pages = 0

    def hauls(self, positions: Mapping[str, str]) -> Iterator[Haul]:
        self._read = {stream for stream, read_as in positions.items() if read_as == self._stream}
        self._waiting = set(json.loads(positions.get(f"{self._stream}, waiting", "[]")))
        tried = set(self._waiting)
        yield from (self._haul(run_id, []) for run_id in sorted(tried))
        for page in newest_first_pages(
            self._client,
            f"{self._path}/actions/artifacts",
            {},
            positions.get(self._stream),
            key="artifacts",
            time_field="created_at",
            overlap=OVERLAP,
            is_exhausted=_are_long_expired,
        ):
            self.pages += 1
            listed = self._matching(page.items)
            new = [artifact for artifact in listed if artifact.stream not in self._read]
            for run_id in dict.fromkeys(each.workflow_run for each in new if not each.is_expired):
                if run_id not in tried:
                    tried.add(run_id)
                    yield self._haul(
                        run_id, [each for each in listed if each.workflow_run == run_id]
                    )
            expired = [each for each in new if each.is_expired and each.stream not in self._read]
            moved = {self._stream: page.position} if page.position else {}
            yield Haul(positions=self._noted(expired) | moved, expired=len(expired))

    def _haul(self, run_id: int, listed: list[_Artifact]) -> Haul:
        """A run whose download fails waits for the next sync, and holds up no other."""
        try:
            haul = self._read_run(run_id, listed)
        except PassingError as error:
            haul = Haul(error=error)
        if haul is None or haul.error:
            self._waiting.add(run_id)
        else:
            self._waiting.discard(run_id)
        haul = haul or Haul()
        haul.positions[f"{self._stream}, waiting"] = json.dumps(sorted(self._waiting))
        return haul

    def _read_run(self, run_id: int, listed: list[_Artifact]) -> Haul | None:
        """None while it may still upload a baseline."""
        address = f"{self._path}/actions/runs/{run_id}"
        try:
            item = self._client.get(address).json()
        except NotFoundError:  # deleted, and its artifacts with it
            return Haul(positions=self._noted(listed), expired=len(listed))
        is_running = text_at(item, "status") not in (None, "completed")
        if is_running and run_id != self._client.workflow_run:
            return None
        artifacts = self._of_run(address) or listed
        haul = Haul()
        try:
            workflow = describe(self._client, self._path, self._default_branch, item)
        except UnplaceableError as error:
            warning = f"the artifacts of {self._source(run_id)} are left out: {error}"
            haul.inputs = [[Batch(warnings=[warning])]]
        else:
            haul.inputs += read_artifacts(self._downloads(artifacts, haul), workflow, self._hints)
        haul.positions = self._noted(artifacts)
        return haul

    def _of_run(self, address: str) -> list[_Artifact]:
        """All of them, as a pair may straddle two pages, or two attempts at the run."""
        pages = linked_pages(self._client, f"{address}/artifacts", {}, key="artifacts")
        try:
            return self._matching(item for page in pages for item in page.items)
        except NotFoundError:
            return []

    def _downloads(self, artifacts: list[_Artifact], haul: Haul) -> Iterator[Download]:
        # A job that is run again uploads under the same name, and the later upload counts.
        for each in {each.name: each for each in sorted(artifacts)}.values():
            source = f"{self._source(each.workflow_run)}/{each.name}"
            try:
                content = self._content(each)
            except NotFoundError:
                haul.expired += each.stream not in self._read
            except TooLargeError:
                reason = f"is over {SIZE_LIMIT >> 20} MB; upload the results apart from other files"
                haul.inputs.append([Batch(rejects=[Reject(source, None, "", reason)])])
            else:
                yield Download(source, each.name, each.runner, each.created_at, content)

    def _content(self, artifact: _Artifact) -> bytes:
        if artifact.is_expired:
            raise NotFoundError
        if artifact.size > SIZE_LIMIT:
            raise TooLargeError
        return self._client.get(f"{self._path}/actions/artifacts/{artifact.key}/zip").content

    def _matching(self, items: Iterable[Any]) -> list[_Artifact]:
        found = []
        for item in items:
            key, run_id = value_at(item, "id"), value_at(item, "workflow_run", "id")
            name, size = text_at(item, "name") or "", value_at(item, "size_in_bytes")
            match = next(filter(None, (each.fullmatch(name) for each in self._patterns)), None)
            if match and isinstance(key, int) and isinstance(run_id, int):
                found.append(
                    _Artifact(
                        key=key,
                        name=name,
                        runner=match.groupdict().get("runner"),
                        workflow_run=run_id,
                        created_at=time_at(item, "created_at") or datetime.now(UTC),
                        size=size if isinstance(size, int) else 0,
                        is_expired=value_at(item, "expired") is True,
                    )
                )
        return found

    def _noted(self, artifacts: Iterable[_Artifact]) -> dict[str, str]:
        positions = {artifact.stream: self._stream for artifact in artifacts}
        self._read.update(positions)
        return positions

    def _source(self, run_id: int) -> str:
        return f"{self._path.removeprefix('/repos/')}/actions/runs/{run_id}"


def _as_regex(pattern: str) -> re.Pattern[str]:
    """The runner takes as little as it can, so that `{runner}-*` finds CPU in CPU-base-json."""
    escaped = re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
    return re.compile(escaped.replace(re.escape(RUNNER_FIELD), "(?P<runner>.+?)"))


def _are_long_expired(items: list[Any]) -> bool:
    """GitHub lists expired artifacts for ever, and a backfill need not page through them all."""
    horizon = datetime.now(UTC).replace(tzinfo=None) - LONGEST_RETENTION
    is_old = all(time < horizon for time in times_of(items, "created_at"))
    return is_old and all(value_at(item, "expired") is True for item in items)
