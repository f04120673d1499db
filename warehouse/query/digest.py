"""What has happened to main since some day."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

import polars as pl

from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..store.connecting import reading
from . import questions


@dataclass(frozen=True)
class Digest:
    since: date
    projects: pl.DataFrame  # how much of each was measured
    items: pl.DataFrame  # by `section`: new, fixed, still_open, faster, drifting or stopped


def digest(db: Path, since: date, project: str | None) -> Digest:
    with reading(db) as connection:
        questions.require_history(connection, project, None)
        parameters = {"since": since, "project": project}
        return Digest(
            since,
            projects=fetch(connection, sql_text("queries/digest_projects"), parameters),
            items=fetch(connection, sql_text("queries/digest"), parameters),
        )
