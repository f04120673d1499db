"""`bisect`: from an incident or a range to a proven commit, which is recorded with its profile."""

import secrets
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError

from ..config import Config
from ..engine.frames import fetch, insert, registered
from ..engine.sqlfiles import sql_text
from ..query import lookup
from ..store import connecting
from ..store.remote import repeated
from ..store.update import analysed, updating
from .against import judge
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


class _Question(NamedTuple):
    previous_sha: str
    commit_sha: str
    incident_id: int | None = None
    project: str | None = None
    test_ids: list[str] = []  # noqa: RUF012 (a tuple's default is never changed)
    large_size: float | None = None  # the change that ends must rule out to be called the same
    weights: list[dict[str, Any]] = []  # noqa: RUF012


def bisect(
    config: Config, bench: Bench, old: int | str, new: str | None, pattern: str
) -> Bisection:
    repository = bench.repository
    with analysed(config) as connection:
        asked = _Question(str(old), new) if new else _incident(config, connection, old)
        bench.project = asked.project or bench.project
        first, last = repository.commit(asked.previous_sha), repository.commit(asked.commit_sha)
        if first == last or repository.merge_base(first, last) != first:
            raise BenchhouseError(
                f"{asked.previous_sha} is not an ancestor of {asked.commit_sha};"
                " the older comes first"
            )

        def wanted(results: pl.DataFrame) -> pl.DataFrame:
            with registered(connection, "rows", results):
                parameters = {"pattern": pattern, "test_ids": asked.test_ids}
                return fetch(connection, sql_text("queries/bisect/wanted"), parameters)

        search = Search(
            bench,
            partial(judge, connection, large_size=asked.large_size),
            [first, *repository.between(first, last)],
            {each["sha"]: each["weight"] for each in asked.weights},
        )
        ends_differ = search.compare_ends(wanted)
        culprit = search.find_culprit() if ends_differ else None
        previous_sha, commit_sha = search.bracket() if ends_differ else (first, last)
        warnings = [f"skipped: {failure}" for failure in search.failures]
        warnings += ["the --budget ran out"] * (not culprit and not bench.has_time())
        profile = None
        if culprit and bench.settings.profile:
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
        "culprit" if culprit else "no_change" if ends_differ is False else "inconclusive",
        asked.incident_id,
        search.test["test_id"],
        previous_sha,
        commit_sha,
        repository.title(commit_sha),
        search.change_pct if culprit else search.test["change_pct"],
        bench.runs,
        pl.DataFrame(rows, ["commit_sha", "verdict", "runs", "title"], orient="row"),
        profile,
        warnings,
    )
    if connecting.exists(config.db):
        _record(config, bench, found)
    return found


def _incident(config: Config, connection: DuckDBPyConnection, incident: int | str) -> _Question:
    if not str(incident).isdecimal():
        raise BenchhouseError("give an incident's number, or two revisions: OLD NEW --test PATTERN")
    connecting.require(config.db)
    lookup.require_incident(connection, int(incident))
    row = fetch(connection, sql_text("queries/bisect/incident"), [int(incident)]).row(0, named=True)
    if not (row["previous_sha"] and row["commit_sha"]):
        raise BenchhouseError(
            f"the runs of incident {incident} name no commits; bisect OLD NEW instead"
        )
    return _Question(**row)


def _profile(connection: DuckDBPyConnection, bench: Bench, search: Search) -> pl.DataFrame:
    bench.report("Profiling the culprit and its parent", 0, None)
    stacks = pl.concat(
        bench.profile(sha, pl.DataFrame([search.test])).with_columns(is_after=is_after)
        for sha, is_after in zip(search.bracket(), (False, True), strict=True)
    )
    with registered(connection, "stacks", stacks):
        return fetch(
            connection, sql_text("queries/bisect/profile"), {"change_pct": search.change_pct}
        )


@repeated
def _record(config: Config, bench: Bench, found: Bisection) -> None:
    key = secrets.token_hex(8)
    row = {
        name: value
        for name, value in vars(found).items()
        if name not in ("commits", "profile", "warnings")
    }
    with updating(config, progress=bench.report, create=False) as update:
        parameters = row | {"bisection_id": key, "project": bench.project}
        update.connection.execute(sql_text("queries/bisect/record"), parameters)
        if found.profile is not None:
            insert(
                update.connection,
                "store.profiles",
                found.profile.with_columns(bisection_id=pl.lit(key)),
            )
