"""`bisect`: from an incident or a range to a proven commit, which is recorded with its profile."""

import secrets
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.progress import Progress

from ..config import NO_HINTS, Config
from ..engine.frames import fetch, registered
from ..engine.sqlfiles import sql_text
from ..query import lookup
from ..store import connecting
from ..store.rows import incoming, put
from ..store.update import Update, analysed, transact
from .against import OUT_OF_TIME
from .bench import Bench
from .search import Search


@dataclass(frozen=True)
class Bisection:
    outcome: Literal["culprit", "no_change", "inconclusive"]
    incident_id: int | None
    test_id: str
    previous_sha: str  # the change lies after this commit, and up to the next
    commit_sha: str
    commit_title: str
    change_pct: float | None
    runs: int
    commits: pl.DataFrame  # each measured one, with its `verdict`: old, new, culprit or skipped
    profile: pl.DataFrame | None  # the functions whose time changed most
    warnings: list[str]


def bisect(
    config: Config,
    old: int | str,
    new: str | None = None,
    *,
    test: str = "",
    command: str | None = None,
    budget: float | str = "2h",
    hints: Hints = NO_HINTS,
    progress: Progress | None = None,
) -> Bisection:
    """Find the commit that caused an incident, or a change in `test` between two revisions."""
    with Bench(config, command, hints, progress, budget) as bench, analysed(config) as connection:
        repository = bench.repository
        asked = {} if new else _incident(config, connection, str(old))
        bench.project = asked.get("project", bench.project)
        ends = asked.get("ends", (str(old), new))
        first, last = map(repository.commit, ends)
        if first == last or repository.merge_base(first, last) != first:
            raise BenchhouseError(
                f"{ends[0]} is not an ancestor of {ends[1]}; name the older first"
            )
        search = Search(bench, connection, [first, *repository.between(first, last)], asked, test)
        ends_differ = search.compare_ends()
        is_proven = ends_differ and search.find_culprit()
        previous_sha, commit_sha = search.bracket()
        profile, warnings = None, [f"skipped: {failure}" for failure in search.failures]
        if not (is_proven or bench.has_time()):
            warnings.append(OUT_OF_TIME)
        if is_proven and bench.settings.profile:
            try:
                profile = _profile(connection, bench, search)
            except BenchhouseError as error:  # the proof matters more
                warnings.append(f"no profile: {error}")
    rows = [
        (sha, search.verdicts[sha], len(search.runs[sha]), repository.title(sha))
        for sha in search.commits
        if sha in search.verdicts
    ]
    found = Bisection(
        "culprit" if is_proven else "no_change" if ends_differ is False else "inconclusive",
        asked.get("incident_id"),
        search.test["test_id"],
        previous_sha,
        commit_sha,
        repository.title(commit_sha),
        search.change_pct if is_proven else search.test["change_pct"],
        bench.runs,
        pl.DataFrame(rows, ["commit_sha", "verdict", "runs", "title"], orient="row"),
        profile,
        warnings,
    )
    if connecting.exists(config.db):
        transact(config, partial(_record, found, bench.project), bench.report)
    return found


def _incident(config: Config, connection: DuckDBPyConnection, incident: str) -> dict[str, Any]:
    if not incident.isdecimal():
        raise BenchhouseError("give an incident's number, or two revisions: OLD NEW --test PATTERN")
    connecting.require(config.db)
    lookup.require_incident(connection, int(incident))
    row = fetch(connection, sql_text("queries/bisect/incident"), [int(incident)]).row(0, named=True)
    if not all(row["ends"]):
        raise BenchhouseError(f"incident {incident} names no commits; bisect OLD NEW instead")
    return row


def _profile(connection: DuckDBPyConnection, bench: Bench, search: Search) -> pl.DataFrame:
    bench.report("Profiling the culprit and its parent", 0, None)
    stacks = pl.concat(
        bench.profile(sha, pl.DataFrame([search.test])).with_columns(is_after=is_after)
        for sha, is_after in zip(search.bracket(), (False, True), strict=True)
    )
    with registered(connection, "stacks", stacks):
        return fetch(connection, sql_text("queries/bisect/profile"), {"pct": search.change_pct})


def _record(found: Bisection, project: str, update: Update) -> None:
    key = secrets.token_hex(8)
    row = vars(found) | {"bisection_id": key, "project": project}
    with incoming(update.connection, "store.bisections", [row]):
        update.connection.execute(sql_text("queries/bisect/record"))
    if found.profile is not None:
        rows = [each | {"bisection_id": key} for each in found.profile.to_dicts()]
        put(update.connection, "store.profiles", rows)
