"""The Python API. Most methods are a function of a lower layer, given the warehouse's config.

Each module is imported when it is first used, as duckdb and polars are slow to load.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from benchhouse.ingest.errors import BenchhouseError

from .query.lookup import CAUSES, VERDICTS, listed, require_runner

__all__ = ["CAUSES", "VERDICTS", "Warehouse", "listed"]

P = ParamSpec("P")
R = TypeVar("R")


class _Module:
    """Stands in for a module of this package until something in it is wanted."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> object:
        return getattr(import_module(self._name, __package__), attribute)


if TYPE_CHECKING:
    from .config import Config
    from .load import files
    from .measure import against, backfill, bisection
    from .notify import github
    from .notify import job as notifying
    from .query import compare as comparing
    from .query import explanation, questions, read_only
    from .query import export as exporting
    from .store import connecting, remote, update
    from .sync import job as syncing
    from .triage import decisions, forgetting
else:
    files = _Module(".load.files")
    against = _Module(".measure.against")
    backfill = _Module(".measure.backfill")
    bisection = _Module(".measure.bisection")
    github = _Module(".notify.github")
    notifying = _Module(".notify.job")
    comparing = _Module(".query.compare")
    explanation = _Module(".query.explanation")
    exporting = _Module(".query.export")
    questions = _Module(".query.questions")
    read_only = _Module(".query.read_only")
    connecting = _Module(".store.connecting")
    remote = _Module(".store.remote")
    update = _Module(".store.update")
    syncing = _Module(".sync.job")
    decisions = _Module(".triage.decisions")
    forgetting = _Module(".triage.forgetting")


class _Method(Generic[P, R]):
    """A method with the signature, types and docstring of the function that `find` returns."""

    def __init__(self, find: Callable[[], Callable[Concatenate[Config, P], R]]) -> None:
        self._find = find

    def __get__(self, instance: Warehouse | None, owner: type) -> Callable[P, R]:
        @wraps(function := self._find())
        def method(warehouse: Warehouse, /, *args: Any, **options: Any) -> R:
            return function(warehouse._config, *args, **options)

        return cast("Callable[P, R]", method.__get__(instance, owner))


class Warehouse:
    """One warehouse file. It holds no connection, so each call sees the newest data.

    `db` defaults to $BENCHHOUSE_DB, then the config file's, then benchhouse.duckdb. A
    configured `store` is fetched now, and before each change. What an update
    does to open incidents and stored rules goes to the logger `benchhouse`.
    """

    def __init__(self, db: str | Path | None = None, *, config: str | Path | None = None) -> None:
        from .config import load_config

        self._config = load_config(Path(config) if config else None, Path(db) if db else None)
        if self._config.store:
            with remote.synced(self._config):
                pass

    def __repr__(self) -> str:
        return f"Warehouse({str(self.db)!r})"

    @property
    def db(self) -> Path:
        return self._config.db

    # Loading
    ingest = _Method(lambda: files.ingest)
    sync = _Method(lambda: syncing.sync)
    rebuild = _Method(lambda: update.rebuild)

    # Measuring
    run = _Method(lambda: backfill.run)
    check = _Method(lambda: against.check)
    bisect = _Method(lambda: bisection.bisect)

    # Asking
    regressions = _Method(lambda: questions.regressions)
    incidents = _Method(lambda: questions.incidents)
    explain = _Method(lambda: explanation.explain)
    digest = _Method(lambda: questions.digest)
    noise = _Method(lambda: questions.noise)
    trend = _Method(lambda: questions.trend)
    query = _Method(lambda: read_only.query)
    schema = _Method(lambda: read_only.schema)

    # Sharing
    export = _Method(lambda: exporting.export)
    export_all = _Method(lambda: exporting.export_all)
    notify = _Method(lambda: notifying.notify)
    comment = _Method(lambda: github.comment)

    # Deciding
    ack = _Method(lambda: decisions.ack)
    mute = _Method(lambda: decisions.mute)
    alias = _Method(lambda: decisions.alias)
    annotate = _Method(lambda: decisions.annotate)
    forget = _Method(lambda: forgetting.forget)

    # The command line draws these. Their shapes follow its needs, so they are no part of the API.
    _overview = _Method(lambda: questions.overview)
    _histories = _Method(lambda: questions.histories)

    def stream(
        self, sql: str, params: read_only.Params = None
    ) -> AbstractContextManager[read_only.Rows]:
        """The columns and rows of read-only SQL, for results too large to hold in memory."""
        return read_only.stream(self._config, sql, params)

    def compare(
        self,
        before: str | None = None,
        after: str | None = None,
        *,
        pr: int | None = None,
        project: str | None = None,
        runner: str | None = None,
        at: str | None = None,
    ) -> comparing.Comparison:
        """What changed between two tags, branches, shas, dates or runners, or in a pull request."""
        names = {"project": project, "runner": runner}
        with connecting.reading(self.db) as connection:
            if before and after and pr is None:
                return comparing.compare(connection, before, after, at=at, **names)
            if pr is not None and not (before or after or at):
                return comparing.compare_pull_request(connection, pr, **names)
        raise BenchhouseError("name two things to compare, or else a pull request alone")

    def report(self, directory: str | Path, *, project: str | None = None) -> Path:
        """Write the static site, of one project or all, and return the path of its first page."""
        from .query.submission import judge_pull_requests
        from .report import write_report

        with connecting.reading(self.db, memory_limit=self._config.memory_limit) as connection:
            require_runner(connection, project, None)
            judge_pull_requests(connection, project)
            return write_report(connection, Path(directory), project)
