"""Taking runs out of the views, or out of the file."""

from collections.abc import Sequence
from functools import partial

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress

from ..config import Config
from ..engine.frames import fetch, registered
from ..engine.sqlfiles import sql_text
from ..query import lookup
from ..store.connecting import require
from ..store.update import Update, analysed, transact
from .decisions import is_commit


def forget(
    config: Config,
    *,
    run_ids: str | Sequence[str] = (),
    source: str | None = None,
    commit: str | None = None,
    project: str | None = None,
    runner: str | None = None,
    dry_run: bool = False,
    undo: bool = False,
    erase: bool = False,
    progress: Progress | None = None,
) -> pl.DataFrame:
    """Remove and return the runs that meet every condition: from the views or the whole file."""
    run_ids = lookup.several(run_ids)
    if not (run_ids or source or commit):
        raise BenchhouseError("say which runs: pass --run, --source or --commit")
    if erase and undo:
        raise BenchhouseError("--erase cannot be undone, so it does not go with --undo")
    forgotten = None if erase else undo  # a run that is only hidden can still be erased
    chosen = partial(_chosen, run_ids, source, commit, project, runner, forgotten)

    def change(update: Update) -> pl.DataFrame:
        runs, update.erases = chosen(update.connection), erase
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
    require(config.db)
    with analysed(config) as connection:
        return chosen(connection).drop("run_key")


def _chosen(
    run_ids: Sequence[str],
    source: str | None,
    commit: str | None,
    project: str | None,
    runner: str | None,
    forgotten: bool | None,
    connection: DuckDBPyConnection,
) -> pl.DataFrame:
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
