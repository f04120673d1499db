"""Recording what people decide. Decisions are only stored here; the analysis applies them."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress

from ..config import Config
from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..query import lookup
from ..store.connecting import reading
from ..store.rows import put
from ..store.update import Update, transact

Row = Mapping[str, Any]

WEB_ADDRESS = re.compile(r"https?://[^\s<>\x00-\x1f\x7f-\x9f]+", re.IGNORECASE)


def ack(
    config: Config,
    incident: int,
    *,
    note: str | None = None,
    owner: str | None = None,
    link: str | None = None,
    cause: str | None = None,
    undo: bool = False,
    progress: Progress | None = None,
) -> pl.DataFrame:
    """Take an incident, at its present size, off the open list, and return it.

    A detail that is None stays as an earlier ack recorded it, and an empty one is removed.
    """
    details = {"note": note, "owner": owner, "link": link, "cause": cause}
    lookup.require("cause", cause or None, lookup.CAUSES)
    if link and not WEB_ADDRESS.fullmatch(link):
        raise BenchhouseError(f"the link {link!r} is not an http or https address")
    key = {"incident_id": incident}

    def change(update: Update) -> None:
        acks = fetch(update.connection, "from store.acks order by decided_at desc")
        if undo:
            lookup.require("acknowledged incident", incident, acks["incident_id"].to_list())
            return _withdraw(update.connection, "acks", key)
        lookup.require_incident(update.connection, incident)
        sql = "select lowest_ever_pct from analysis.incidents where incident_id = $incident_id"
        row = next(acks.filter(**key).iter_rows(named=True), {})
        row |= {name: text or None for name, text in details.items() if text is not None}
        row["worst_change_pct"] = fetch(update.connection, sql, key).item()
        return _record(update.connection, "acks", key, **row)

    transact(config, change, progress, create=False)
    with reading(config.db) as connection:
        return fetch(connection, "from v1.incidents where incident_id = $incident_id", key)


def mute(
    config: Config,
    pattern: str,
    *,
    project: str | None = None,
    metric: str | None = None,
    note: str | None = None,
    undo: bool = False,
    progress: Progress | None = None,
) -> pl.DataFrame:
    """Keep the tests that match, now or later, out of alerts and the gate. Returns those of now."""
    if not pattern.strip():
        raise BenchhouseError("the pattern is empty: give part of a test's name, or a glob")

    def decide(connection: DuckDBPyConnection) -> pl.DataFrame:
        key = {"project": project, "pattern": pattern, "metric": metric}
        mutes, tests = (
            _decisions(connection, "mutes", project),
            _tests(connection, project, pattern),
        )
        matches = tests.filter("is_match")
        if undo:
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

    return _decided(config, decide, progress)


def alias(
    config: Config,
    old: str,
    new: str,
    *,
    project: str | None = None,
    undo: bool = False,
    progress: Progress | None = None,
) -> pl.DataFrame:
    """Join a renamed test's history to that of its new name, and return the alias."""

    def decide(connection: DuckDBPyConnection) -> pl.DataFrame:
        aliases = _decisions(connection, "aliases", project).drop("decided_at")
        if undo:
            found = _named(_named(aliases, "old_test_id", old), "new_test_id", new)
            if found.is_empty():
                known = [f"{before} -> {after}" for _, before, after in aliases.iter_rows()]
                raise lookup.unknown("alias", f"{old} -> {new}", known)
            lookup.only_project(found["project"], "that alias")
            _withdraw(connection, "aliases", found.row(0, named=True))
            return found.head(1)
        # Both names must be in use, which lets renames form a chain but never a cycle.
        tests = _tests(connection, project)
        olds, news = (_in_use(tests, aliases, name) for name in (old, new))
        if not (shared := {*olds["project"]} & {*news["project"]}):
            raise BenchhouseError(f"{old} and {new} are in different projects")
        owner = lookup.only_project(shared, old)
        old_id, new_id = _only_test(olds, owner, old), _only_test(news, owner, new)
        if old_id == new_id:
            raise BenchhouseError(f"{old} and {new} are already one test")
        renaming = {"project": owner, "old_test_id": old_id, "new_test_id": new_id}
        if fetch(connection, sql_text("triage/measured_side_by_side"), renaming).item():
            raise BenchhouseError(
                f"{old} and {new} were measured side by side, so they are two tests"
            )
        _record(connection, "aliases", renaming)
        return pl.DataFrame([renaming])

    return _decided(config, decide, progress)


def annotate(
    config: Config,
    *,
    runner: str,
    commit: str,
    project: str | None = None,
    note: str | None = None,
    undo: bool = False,
    progress: Progress | None = None,
) -> pl.DataFrame:
    """Restart a runner's levels at a commit, with nobody to blame. Returns the annotation."""

    def decide(connection: DuckDBPyConnection) -> pl.DataFrame:
        annotations = _decisions(connection, "annotations", project, runner).filter(runner=runner)
        kind, commits = f"annotated commit of {runner}", annotations
        if not undo:
            kind, wanted = "known commit of main", {"project": project, "runner": runner}
            commits = fetch(connection, sql_text("triage/main_commits"), wanted)
        found = commits.filter(is_commit("commit_sha", commit))
        if found.is_empty():
            raise lookup.unknown(kind, commit, commits["commit_sha"].str.head(7))
        owner = lookup.only_project(found["project"], f"commit {commit}")
        if found.height > 1:
            raise BenchhouseError(f"{commit} could be {lookup.listed(found['commit_sha'])}")
        key = {"project": owner, "runner": runner, "commit_sha": found["commit_sha"].item()}
        # The commit may have been annotated while only a shorter form of its sha was known.
        for earlier in annotations.filter(is_commit("commit_sha", key["commit_sha"]))["commit_sha"]:
            _withdraw(connection, "annotations", key | {"commit_sha": earlier})
        if not undo:
            _record(connection, "annotations", key, note=note)
        return pl.DataFrame([key | {"note": found["note"].item() if undo else note}])

    return _decided(config, decide, progress)


def _decided(
    config: Config, decide: Callable[[DuckDBPyConnection], pl.DataFrame], progress: Progress | None
) -> pl.DataFrame:
    return transact(config, lambda update: decide(update.connection), progress, create=False)


def is_commit(column: str, sha: str) -> pl.Expr:
    """Either form may be the abbreviation, if it is as long as git's shortest."""
    stored, given = pl.col(column).str.to_lowercase(), pl.lit(sha.lower())
    return (
        (stored == given)
        | (stored.str.starts_with(given) & (len(sha) >= 4))
        | (given.str.starts_with(stored) & (stored.str.len_chars() >= 7))
    )


def _tests(connection: DuckDBPyConnection, project: str | None, pattern: str = "") -> pl.DataFrame:
    wanted = {"project": project, "pattern": pattern}
    return fetch(connection, sql_text("triage/tests_matching"), wanted)


def _named(rows: pl.DataFrame, column: str, name: str) -> pl.DataFrame:
    is_named = [lookup.is_named(test_id, name) for test_id in rows[column]]
    return rows.filter(pl.Series(is_named, dtype=pl.Boolean))


def _in_use(tests: pl.DataFrame, aliases: pl.DataFrame, name: str) -> pl.DataFrame:
    """The tests that the name may stand for."""
    if (found := _named(tests, "test_id", name)).height:
        return found
    for newer in _named(aliases, "old_test_id", name)["new_test_id"]:
        raise BenchhouseError(f"{name} is already an alias of {newer}: use that name, or --undo")
    raise lookup.no_such_test(name, tests)


def _only_test(tests: pl.DataFrame, project: str, name: str) -> str:
    test_ids: list[str] = tests.filter(project=project)["test_id"].to_list()
    if len(test_ids) > 1 and name not in test_ids:
        raise BenchhouseError(f"{name} could be {lookup.listed(test_ids)}: give the full id")
    return name if name in test_ids else test_ids[0]


def _decisions(
    connection: DuckDBPyConnection, table: str, project: str | None, runner: str | None = None
) -> pl.DataFrame:
    lookup.require_runner(connection, project, runner)
    sql = f"from store.{table} where $1 is null or project = $1 order by decided_at desc"
    return fetch(connection, sql, [project])


def _record(connection: DuckDBPyConnection, table: str, key: Row, **details: object) -> None:
    """Store a decision, in place of any earlier one on the same thing."""
    row = {**details, **key, "decided_at": datetime.now(UTC)}
    put(connection, f"store.{table}", [row], ", ".join(key))


def _withdraw(connection: DuckDBPyConnection, table: str, key: Row) -> None:
    same = " and ".join(f"{column} is not distinct from ${column}" for column in key)
    connection.execute(f"delete from store.{table} where {same}", key)
