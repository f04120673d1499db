"""The scheduled job: store what is new in each source, refresh the exports, and notify."""

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field

import duckdb
import polars as pl

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.github.client import Client
from benchhouse.ingest.github.repository import REPOSITORY_NAME, Repository
from benchhouse.ingest.progress import Progress

from ..config import Config
from ..config.schema import Export
from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..load.batches import load
from ..notify.job import NotifyReport, notify
from ..query.export import export, export_all
from ..store import connecting
from ..store.remote import repeated
from ..store.update import is_stale, updating
from . import comment_archive
from .folders import sync_folder
from .github import sync_repository
from .log import Attempt, record


@dataclass(frozen=True)
class SyncReport:
    """What a sync did. A source that fails is listed here, and does not stop the others."""

    sources: list[Attempt]
    exports: list[Attempt]
    new_incidents: pl.DataFrame  # those that this sync made persistent
    notified: NotifyReport = field(default_factory=NotifyReport)

    @property
    def errors(self) -> list[str]:
        attempts = self.sources + self.exports
        return [error for attempt in attempts for error in attempt.errors] + self.notified.errors


@repeated
def sync(
    config: Config,
    repository: str | None = None,
    *,
    reread: bool = False,
    notifies: bool = True,
    progress: Progress | None = None,
) -> SyncReport:
    """Sync one repository, or every configured source. `reread` uses stored comments instead."""
    progress = progress or (lambda stage, done, total: None)
    chosen = _named(config, repository) if repository else None
    if not (chosen or reread or config.repositories or config.folders):
        raise BenchhouseError(
            "nothing to sync; name a repository as OWNER/REPO, or list sources in benchhouse.toml"
        )
    _bring_up_to_date(config, progress)
    before = _persistent_incidents(config)
    sources = list((_reread if reread else _sync_sources)(config, chosen, progress))
    after = _persistent_incidents(config)
    exports = config.exports if connecting.exists(config.db) else ()
    notifies &= bool(config.targets) and not reread and connecting.exists(config.db)
    return SyncReport(
        sources=sources,
        exports=[_refresh(config, target, progress) for target in exports],
        new_incidents=after.join(before, on="incident_id", how="anti") if before.height else after,
        notified=notify(config, progress=progress) if notifies else NotifyReport(),
    )


def _named(config: Config, name: str) -> Repository:
    name = name.removeprefix("https://github.com/").rstrip("/").removesuffix(".git")
    if not REPOSITORY_NAME.fullmatch(name):
        raise BenchhouseError("name the repository as OWNER/REPO, such as pytorch/rl")
    configured = (each for each in config.repositories if each.name.lower() == name.lower())
    return next(configured, Repository(name))


def _bring_up_to_date(config: Config, progress: Progress) -> None:
    """This also refuses a foreign, newer or misplaced file before any request is spent."""
    if connecting.exists(config.db):
        with connecting.reading(config.db, wait_s=config.lock_wait_s) as connection:
            if not is_stale(connection, config):
                return
    with updating(config, progress=progress) as update:
        if not connecting.exists(config.db):
            update.discard()


def _persistent_incidents(config: Config) -> pl.DataFrame:
    if not connecting.exists(config.db):
        return pl.DataFrame()
    with connecting.reading(config.db, wait_s=config.lock_wait_s) as connection:
        return fetch(connection, sql_text("queries/persistent_incidents"))


def _sync_sources(
    config: Config, chosen: Repository | None, progress: Progress
) -> Iterator[Attempt]:
    with closing(Client(os.environ, config.rate_limit_wait_s, progress)) as client:
        for repository in [chosen] if chosen else config.repositories:
            yield from sync_repository(config, client, repository, progress)
    for folder in () if chosen else config.folders:
        yield sync_folder(config, folder, progress)


def _reread(config: Config, chosen: Repository | None, progress: Progress) -> Iterator[Attempt]:
    wanted = chosen.project or chosen.name if chosen else None
    with updating(config, progress=progress, create=False, force=True) as update:
        projects = update.connection.execute(
            "select distinct project from store.comments"
            " where lower(project) = lower(coalesce(?, project)) order by project",
            [wanted],
        ).fetchall()
        if not projects:
            raise BenchhouseError("no comments are stored to read again; sync without --reread")
        for (project,) in projects:
            attempt = Attempt(f"stored comments of {project}")
            batches = comment_archive.read_again(update.connection, project)
            attempt.add(load(update.connection, ([batch] for batch in batches)))
            record(update.connection, attempt)
            yield attempt


def _refresh(config: Config, target: Export, progress: Progress) -> Attempt:
    attempt = Attempt(str(target.path))
    try:
        if target.query:
            export(config, target.query, target.path, progress)
        else:
            export_all(config, target.path, target.file_format, target.partition, progress)
    except (BenchhouseError, OSError, duckdb.Error) as error:
        attempt.fail(error)
        with updating(config, progress=progress) as update:
            record(update.connection, attempt)
    return attempt
