"""Syncing a folder, or a prefix in an object store: loading the files that are new in it."""

import hashlib
from dataclasses import replace
from pathlib import Path

from benchhouse.ingest.errors import InputError
from benchhouse.ingest.progress import Progress
from benchhouse.ingest.read import read_paths
from benchhouse.ingest.source.folders import list_folder
from benchhouse.ingest.source.object_store import StoredFile, is_address, list_objects

from ..config import Config
from ..config.schema import Folder
from ..load.batches import load
from ..store.update import updating
from .log import Attempt, record
from .positions import store_positions, stored_positions


def sync_folder(config: Config, folder: Folder, progress: Progress) -> Attempt:
    attempt = Attempt(str(folder.path))
    if _is_empty(folder.path):  # still waiting for its first run
        return attempt
    hints = config.completing(folder.hints)
    # With other settings a file may read differently, so it counts as new.
    settings = hashlib.sha256(repr(replace(hints, git=None)).encode()).hexdigest()[:12]
    known = stored_positions(config, attempt.source, settings)
    read: dict[str, str] = {}

    def is_new(file: StoredFile) -> bool:
        if known.get(file.source) != file.version:
            read[file.source] = file.version
        # Git's history is read for the projects that the files name, and may have grown.
        return file.source in read or (hints.git is not None and not is_address(folder.path))

    with updating(config, progress=progress) as update:
        # No environment is passed: a scheduled job's commit is not the one that the files measured.
        inputs = read_paths([folder.path], hints, progress=progress, is_new=is_new)
        loaded = load(update.connection, inputs, hints)
        attempt.add(loaded)
        for error in loaded.errors:
            read.pop(error.source, None)
        store_positions(update.connection, attempt.source, settings, read)
        record(update.connection, attempt)
        if not (attempt.changed or attempt.errors or read):
            update.discard()
        elif not attempt.changed:
            update.skip_analysis()
    return attempt


def _is_empty(path: str) -> bool:
    if not is_address(path):
        return Path(path).is_dir() and not any(list_folder(Path(path)))
    try:
        return not list_objects(path)
    except InputError:  # reading it will say why
        return False
