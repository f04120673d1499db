"""Taking runs out of the views, or out of the file."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress

from ..config import Config
from ..engine.frames import fetch, registered
from ..engine.sqlfiles import sql_text
from ..query import lookup
from ..store.connecting import reading
from ..store.update import Update, transact
from .decisions import is_commit


class Selection(NamedTuple):
    """The runs that meet every condition given."""

    run_ids: Sequence[str]
    source: str | None
    commit: str | None
    project: str | None
    runner: str | None


def forget(
    config: Config,
    progress: Progress | None,
    wanted: Selection,
    dry_run: bool,
    undo: bool,
    erase: bool,
) -> pl.DataFrame:
    if not (wanted.run_ids or wanted.source or wanted.commit):
        raise BenchhouseError("say which runs: pass --run, --source or --commit")
    if erase and undo:
        raise BenchhouseError("--erase cannot be undone, so it does not go with --undo")
    forgotten = None if erase else undo  # a run that is only hidden can still be erased

    def change(update: Update) -> pl.DataFrame:
        runs, update.erases = _chosen(update.connection, wanted, forgotten), erase
        with registered(update.connection, "chosen", runs.select("run_key")):
            when = "null" if undo else "now() at time zone 'UTC'"
            update.connection.execute(
                f"update store.runs set forgotten_at = {when} where run_key in (from chosen)"
            )
            if erase:
                update.connection.execute(sql_text("triage/erase_runs"))
        return runs

    if not dry_run:
        return transact(config, change, progress, create=False).drop("run_key")
    with reading(config.db) as connection:
        return _chosen(connection, wanted, forgotten).drop("run_key")


def _chosen(
    connection: DuckDBPyConnection, wanted: Selection, forgotten: bool | None
) -> pl.DataFrame:
    run_ids, source, commit, project, runner = wanted
    lookup.require_runner(connection, project, runner)
    conditions = {"project": project, "runner": runner, "source": source, "forgotten": forgotten}
    runs = fetch(connection, sql_text("triage/runs_to_forget"), conditions)
    kind = "forgotten run" if forgotten else "run"
    if source:
        if not runs["is_from_source"].any():
            raise lookup.unknown(f"{kind} from", source, runs["source"])
        runs = runs.filter("is_from_source")
    if commit:
        measured = runs.filter(is_commit("commit_sha", commit) | is_commit("base_sha", commit))
        if measured.is_empty():
            shas = pl.concat([runs["commit_sha"], runs["base_sha"]]).drop_nulls()
            raise lookup.unknown(f"{kind} of commit", commit, shas.str.head(7))
        runs = measured
    known_ids = dict.fromkeys(runs["run_id"])
    for run_id in run_ids:
        lookup.require(kind, run_id, known_ids)
    runs = runs.drop("is_from_source")
    return runs.filter(pl.col("run_id").is_in(list(run_ids))) if run_ids else runs
