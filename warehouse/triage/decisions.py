"""Recording what people decide. Decisions are only stored here; the analysis applies them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress

from ..config import Config
from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..query import lookup
from ..store.connecting import reading
from ..store.remote import repeated
from ..store.update import updating
from . import targets
from .targets import Row

WEB_ADDRESS = re.compile(r"https?://[^\s<>\x00-\x1f\x7f-\x9f]+", re.IGNORECASE)


@repeated
def ack(
    config: Config,
    incident: int,
    details: Mapping[str, str | None],
    undo: bool,
    progress: Progress | None,
) -> pl.DataFrame:
    """Take an incident, at its present size, off the open list, and return it.

    A detail that is None stays as an earlier ack recorded it, and an empty one is removed.
    """
    lookup.require("cause", details["cause"] or None, lookup.CAUSES)
    if details["link"] and not WEB_ADDRESS.fullmatch(details["link"]):
        raise BenchhouseError(f"the link {details['link']!r} is not an http or https address")
    key = {"incident_id": incident}
    with _deciding(config, progress) as connection:
        acks = fetch(connection, "from store.acks order by decided_at desc")
        if undo:
            lookup.require("acknowledged incident", incident, acks["incident_id"].to_list())
            _withdraw(connection, "acks", key)
        else:
            lookup.require_incident(connection, incident)
            sql = "select lowest_ever_pct from analysis.incidents where incident_id = $incident_id"
            size = fetch(connection, sql, key).item()
            earlier = next(acks.filter(**key).iter_rows(named=True), {})
            merged = {
                name: earlier.get(name) if text is None else text or None
                for name, text in details.items()
            }
            _record(connection, "acks", key, **merged, worst_change_pct=size)
    with reading(config.db) as connection:
        return fetch(connection, "from v1.incidents where incident_id = $incident_id", key)


@repeated
def mute(
    config: Config,
    pattern: str,
    project: str | None,
    metric: str | None,
    note: str | None,
    undo: bool,
    progress: Progress | None,
) -> pl.DataFrame:
    """Keep the tests that match, now or later, out of alerts and the gate. Returns those of now."""
    if not pattern.strip():
        raise BenchhouseError("the pattern is empty: give part of a test's name, or a glob")
    key = {"project": project, "pattern": pattern, "metric": metric}
    with _deciding(config, progress, project) as connection:
        wanted = {"project": project, "pattern": pattern}
        tests = fetch(connection, sql_text("queries/tests_matching"), wanted)
        matches = tests.filter("is_match")
        if undo:
            mutes = _decisions(connection, "mutes", project)
            lookup.require("mute", pattern, sorted(set(mutes["pattern"])))
            muted_metrics = mutes.filter(pattern=pattern)["metric"].drop_nulls()
            lookup.require("muted metric", metric, muted_metrics.to_list())
            _withdraw(connection, "mutes", {name: text for name, text in key.items() if text})
        elif matches.is_empty():
            raise lookup.no_such_test(pattern, tests)
        else:
            lookup.require("metric", metric, sorted(set(matches["metrics"].explode())))
            _record(connection, "mutes", key, note=note)
    if metric:
        matches = matches.filter(pl.col("metrics").list.contains(metric))
    return matches.select("project", "test_id")


@repeated
def alias(
    config: Config,
    old: str,
    new: str,
    project: str | None,
    undo: bool,
    progress: Progress | None,
) -> pl.DataFrame:
    """Join a renamed test's history to that of its new name, and return the alias."""
    with _deciding(config, progress, project) as connection:
        aliases = _decisions(connection, "aliases", project).drop("decided_at").to_dicts()
        if undo:
            renaming = targets.stored_alias(aliases, old, new)
            _withdraw(connection, "aliases", renaming)
        else:
            renaming = targets.new_alias(connection, aliases, old, new, project)
            _record(connection, "aliases", renaming)
    return pl.DataFrame([renaming])


@repeated
def annotate(
    config: Config,
    runner: str,
    commit: str,
    project: str | None,
    note: str | None,
    undo: bool,
    progress: Progress | None,
) -> pl.DataFrame:
    """Restart a runner's levels at a commit, with nobody to blame. Returns the annotation."""
    with _deciding(config, progress, project, runner) as connection:
        if undo:
            annotations = _decisions(connection, "annotations", project).filter(runner=runner)
            found = targets.one_commit(annotations, commit, f"annotated commit of {runner}")
        else:
            lane = {"project": project, "runner": runner}
            commits = fetch(connection, sql_text("queries/main_commits"), lane)
            found = targets.one_commit(commits, commit, "known commit of main")
        key = {"project": found["project"], "runner": runner, "commit_sha": found["commit_sha"]}
        # The commit may have been annotated while only a shorter form of its sha was known.
        connection.execute(sql_text("queries/withdraw_annotation"), key)
        if not undo:
            _record(connection, "annotations", key, note=note)
    return pl.DataFrame([{**key, "note": found.get("note", note)}])


@contextmanager
def _deciding(
    config: Config, progress: Progress | None, project: str | None = None, runner: str | None = None
) -> Iterator[DuckDBPyConnection]:
    with updating(config, progress=progress, create=False) as update:
        lookup.require_runner(update.connection, project, runner)
        yield update.connection


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _decisions(connection: DuckDBPyConnection, table: str, project: str | None) -> pl.DataFrame:
    sql = f"from store.{table} where $1 is null or project = $1 order by decided_at desc"
    return fetch(connection, sql, [project])


def _record(connection: DuckDBPyConnection, table: str, key: Row, **details: object) -> None:
    """Store a decision, in place of any earlier one on the same thing."""
    _withdraw(connection, table, key)
    row = {**key, **details, "decided_at": _now()}
    values = ", ".join(f"${column} as {column}" for column in row)
    connection.execute(f"insert into store.{table} by name select {values}", row)


def _withdraw(connection: DuckDBPyConnection, table: str, key: Row) -> None:
    same = " and ".join(f"{column} is not distinct from ${column}" for column in key)
    connection.execute(f"delete from store.{table} where {same}", key)
