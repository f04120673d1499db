"""Finding and downloading the GitHub Actions artifacts whose names match a pattern."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from ..batch import Reject
from ..hints import Hints
from ..values.fields import text_at, time_at, value_at
from .artifact_files import Artifact, read_artifacts
from .client import SIZE_LIMIT, NotFoundError, PassingError
from .fetch import Fetcher
from .listings import listed, newest_first_pages, times_of
from .workflow_runs import UnplaceableError, describe

# An artifact is listed once its upload ends, under the time at which that began.
OVERLAP = timedelta(hours=1)
LONGEST_RETENTION = timedelta(days=90)  # in a public repository, and the default in any


class Artifacts:
    """Those of one repository. Each is read once, when its workflow run has finished."""

    def __init__(self, fetcher: Fetcher, patterns: Sequence[str], hints: Hints) -> None:
        self._fetcher = fetcher
        self._hints = hints
        self._patterns = [_as_regex(pattern) for pattern in patterns]
        # Other patterns make another stream, which starts from the beginning.
        self._stream = f"artifacts named {', '.join(patterns)}"

    def fetch(self) -> Iterator[int]:
        """A run that is unfinished, or whose download fails, waits and holds up no other."""
        fetcher, waiting_stream = self._fetcher, f"{self._stream}, waiting"
        waiting = set(json.loads(fetcher.position(waiting_stream) or "[]"))
        failure = None
        for done, (run_id, artifacts) in enumerate(self._runs(sorted(waiting)), 1):
            try:
                is_read = self._read_run(run_id, artifacts)
            except PassingError as error:
                is_read, failure = False, error
            waiting = waiting - {run_id} if is_read else waiting | {run_id}
            fetcher.advance(waiting_stream, json.dumps(sorted(waiting)), saves_requests=False)
            yield done
        if failure:
            raise failure

    def _runs(self, waiting: list[int]) -> Iterator[tuple[int, list[Artifact]]]:
        """Each workflow run that may have an unread artifact, with those that were listed."""
        fetcher, tried = self._fetcher, set(waiting)
        yield from ((run_id, []) for run_id in waiting)
        pages = newest_first_pages(
            fetcher.client,
            f"{fetcher.path}/actions/artifacts",
            fetcher.position(self._stream),
            key="artifacts",
            time_field="created_at",
            overlap=OVERLAP,
            is_exhausted=_are_long_expired,
        )
        for number, (items, position) in enumerate(pages):
            found = self._matching(items)
            for each in found:
                if each.is_expired:
                    self._note(each, is_lost=True)
                elif not (self._is_read(each) or each.run_id in tried):
                    tried.add(each.run_id)
                    yield each.run_id, [other for other in found if other.run_id == each.run_id]
            fetcher.advance(self._stream, position, saves_requests=number > 0)

    def _read_run(self, run_id: int, artifacts: list[Artifact]) -> bool:
        """False while it may still upload a baseline."""
        fetcher, address = self._fetcher, f"{self._fetcher.path}/actions/runs/{run_id}"
        try:
            item = fetcher.client.get(address).json()
        except NotFoundError:  # deleted, and its artifacts with it
            for each in artifacts:
                self._note(each, is_lost=True)
            return True
        is_running = text_at(item, "status") not in (None, "completed")
        if is_running and str(run_id) != os.environ.get("GITHUB_RUN_ID"):
            return False
        with suppress(NotFoundError):  # a pair may straddle two pages, or two attempts at the run
            artifacts = self._matching(listed(fetcher.client, f"{address}/artifacts", "artifacts"))
        try:
            workflow = describe(fetcher, item)
        except UnplaceableError as error:
            fetcher.warn(f"the artifacts of workflow run {run_id} are left out: {error}")
        else:
            inputs = read_artifacts(self._downloads(artifacts), workflow, self._hints)
            fetcher.fetched.artifacts += inputs
            fetcher.fetched.size += sum(
                int(batch.results.estimated_size()) for batches in inputs for batch in batches
            )
        for each in artifacts:
            self._note(each)
        return True

    def _downloads(self, artifacts: list[Artifact]) -> Iterator[tuple[Artifact, bytes]]:
        fetcher = self._fetcher
        # A job that is run again uploads under the same name, and the later upload counts.
        for each in {each.name: each for each in sorted(artifacts)}.values():
            if each.size > SIZE_LIMIT:
                reason = f"is over {SIZE_LIMIT >> 20} MB; upload the results apart from other files"
                fetcher.fetched.facts.rejects.append(Reject(each.source, None, "", reason))
                continue
            try:
                reply = fetcher.client.get(f"{fetcher.path}/actions/artifacts/{each.key}/zip")
            except NotFoundError:
                self._note(each, is_lost=True)
            else:
                yield each, reply.content

    def _matching(self, items: Iterable[Any]) -> list[Artifact]:
        found = []
        for item in items:
            key, run_id = value_at(item, "id"), value_at(item, "workflow_run", "id")
            name = text_at(item, "name") or ""
            match = next(filter(None, (each.fullmatch(name) for each in self._patterns)), None)
            if match and isinstance(key, int) and isinstance(run_id, int):
                artifact = Artifact(
                    key=key,
                    name=name,
                    source=f"{self._fetcher.name}/actions/runs/{run_id}/{name}",
                    runner=match.groupdict().get("runner"),
                    run_id=run_id,
                    created_at=time_at(item, "created_at") or datetime.now(UTC),
                    size=item.get("size_in_bytes") or 0,
                    is_expired=item.get("expired") is True,
                )
                found.append(artifact)
        return found

    def _is_read(self, artifact: Artifact) -> bool:
        return self._fetcher.position(f"artifact {artifact.key}") == self._stream

    def _note(self, artifact: Artifact, is_lost: bool = False) -> None:
        self._fetcher.has_benchmarks = True
        self._fetcher.fetched.expired_artifacts += is_lost and not self._is_read(artifact)
        self._fetcher.advance(f"artifact {artifact.key}", self._stream)


def _as_regex(pattern: str) -> re.Pattern[str]:
    """The runner takes as little as it can, so that `{runner}-*` finds CPU in CPU-base-json."""
    escaped = re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".")
    return re.compile(escaped.replace(r"\{runner\}", "(?P<runner>.+?)"))


def _are_long_expired(items: list[Any]) -> bool:
    """GitHub lists expired artifacts for ever, and a backfill need not page through them all."""
    horizon = datetime.now(UTC).replace(tzinfo=None) - LONGEST_RETENTION
    is_old = all(time < horizon for time in times_of(items, "created_at"))
    return is_old and all(value_at(item, "expired") is True for item in items)
