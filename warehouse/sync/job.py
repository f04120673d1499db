"""The scheduled job: store what is new in each source, refresh the exports, and notify."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import duckdb
import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError, InputError
from benchhouse.ingest.github.client import Client
from benchhouse.ingest.progress import Progress
from benchhouse.ingest.read import read_paths
from benchhouse.ingest.source.folders import list_folder
from benchhouse.ingest.source.object_store import StoredFile, is_address, list_objects

from ..config import Config
from ..config.schema import REPOSITORY_NAME, Export, Folder, Repository
from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..load.batches import load
from ..notify import job as notifying
from ..notify.job import NotifyReport
from ..query.export import export, export_all
from ..store import connecting
from ..store.update import bring_up_to_date
from . import comment_archive
from .github import RepositorySync
from .log import Attempt, logged, store_positions, stored_positions


@dataclass(frozen=True)
class SyncReport:
    """What a sync did. A source that fails is listed here, and does not stop the others."""

    sources: list[Attempt]
    exports: list[Attempt]
    new_incidents: pl.DataFrame  # those that this sync made persistent
    notified: NotifyReport

    @property
    def errors(self) -> list[str]:
        attempts = self.sources + self.exports
        return [error for attempt in attempts for error in attempt.errors] + self.notified.errors


def sync(
    config: Config,
    repository: str | None = None,
    *,
    reread: bool = False,
    notify: bool = True,
    progress: Progress | None = None,
) -> SyncReport:
    """Fetch what is new from one GitHub repository, or from every configured source."""
    progress = progress or (lambda *_: None)
    chosen = _named(config, repository) if repository else None
    if not (chosen or reread or config.repositories or config.folders):
        raise BenchhouseError(
            "nothing to sync; name a repository as OWNER/REPO, or list sources in benchhouse.toml"
        )
    # A foreign, newer or misplaced file is refused before any request is spent.
    connecting.require_writable(config.db)
    before = []
    if reread or connecting.exists(config.db):
        bring_up_to_date(config, progress)
        before = _persistent_incidents(config)["incident_id"].to_list()
    sources = list((_reread if reread else _sync_sources)(config, chosen, progress))
    if not connecting.exists(config.db):
        return SyncReport(sources, [], pl.DataFrame(), NotifyReport())
    notify &= bool(config.targets) and not reread
    return SyncReport(
        sources=sources,
        new_incidents=_persistent_incidents(config).remove(pl.col("incident_id").is_in(before)),
        exports=[_refresh(config, target, progress) for target in config.exports],
        notified=notifying.notify(config, progress=progress) if notify else NotifyReport(),
    )


def _named(config: Config, name: str) -> Repository:
    name = name.removeprefix("https://github.com/").rstrip("/").removesuffix(".git")
    if not REPOSITORY_NAME.fullmatch(name):
        raise BenchhouseError("name the repository as OWNER/REPO, such as pytorch/rl")
    configured = (each for each in config.repositories if each.name.lower() == name.lower())
    return next(configured, Repository(name))


def _persistent_incidents(config: Config) -> pl.DataFrame:
    with connecting.reading(config.db, wait_s=config.lock_wait_s) as connection:
        return fetch(connection, sql_text("sync/persistent_incidents"))


def _sync_sources(
    config: Config, chosen: Repository | None, progress: Progress
) -> Iterator[Attempt]:
    client = Client(config.rate_limit_wait_s, progress)
    for repository in [chosen] if chosen else config.repositories:
        yield from RepositorySync(config, client, repository, progress).attempts()
    for folder in () if chosen else config.folders:
        yield _sync_folder(config, folder, progress)


def _sync_folder(config: Config, folder: Folder, progress: Progress) -> Attempt:
    """Load the files that are new in a folder, or under a prefix of an object store."""
    begun, hints = Attempt(str(folder.path)), config.completing(folder.hints)
    # With other settings a file may read differently, so it counts as new.
    settings = hashlib.sha256(repr(replace(hints, git=None)).encode()).hexdigest()[:12]
    known = stored_positions(config, begun.source, settings)
    read: dict[str, str] = {}

    def is_new(file: StoredFile) -> bool:
        if known.get(file.source) != file.version:
            read[file.source] = file.version
        # Git's history is read for the projects that the files name, and may have grown.
        return file.source in read or (hints.git is not None and not is_address(folder.path))

    def store(connection: DuckDBPyConnection, attempt: Attempt) -> int:
        # No environment is passed: a scheduled job's commit is not the one that the files measured.
        inputs = read_paths([folder.path], hints, progress=progress, is_new=is_new)
        attempt.add(loaded := load(connection, inputs, hints))
        for error in loaded.errors:
            read.pop(error.source, None)
        return store_positions(connection, attempt.source, settings, read)

    return begun if _is_empty(folder.path) else logged(config, begun, progress, store)


def _is_empty(path: str) -> bool:
    """Such a folder is still waiting for its first run."""
    with suppress(InputError):  # reading it will say why
        if is_address(path):
            return not list_objects(path)
    return Path(path).is_dir() and not any(list_folder(Path(path)))


def _reread(config: Config, chosen: Repository | None, progress: Progress) -> Iterator[Attempt]:
    def store(project: str, connection: DuckDBPyConnection, attempt: Attempt) -> None:
        attempt.add(load(connection, comment_archive.read_again(connection, project)))
        attempt.changed = True

    sql = "select distinct project from store.comments where lower(?) in (lower(project), '')"
    if not (
        projects := connecting.stored(
            config, sql, (chosen.project or chosen.name) if chosen else ""
        )
    ):
        raise BenchhouseError("no comments are stored to read again; sync without --reread")
    for (project,) in sorted(projects):
        begun = Attempt(f"stored comments of {project}")
        yield logged(config, begun, progress, partial(store, project), force=True)


def _refresh(config: Config, target: Export, progress: Progress) -> Attempt:
    attempt = Attempt(str(target.path))
    try:
        if target.query:
            export(config, target.query, target.path, progress=progress)
        else:
            export_all(
                config,
                target.path,
                target.file_format,
                partition=target.partition,
                progress=progress,
            )
    except (BenchhouseError, OSError, duckdb.Error) as error:
        attempt.fail(f"{attempt.source}: {error}")
        logged(config, attempt, progress)
    return attempt
