"""Working out which tests, commit or runs a triage decision is about."""

from collections.abc import Mapping, Sequence

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError

from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..query import lookup

Row = Mapping[str, object]


def stored_alias(aliases: Sequence[Mapping[str, str]], old: str, new: str) -> Row:
    found = [
        row
        for row in aliases
        if lookup.is_named(row["old_test_id"], old) and lookup.is_named(row["new_test_id"], new)
    ]
    if not found:
        known = [f"{row['old_test_id']} -> {row['new_test_id']}" for row in aliases]
        raise lookup.unknown("alias", f"{old} -> {new}", known)
    lookup.only_project((row["project"] for row in found), "that alias")
    return found[0]


def new_alias(
    connection: DuckDBPyConnection,
    aliases: Sequence[Mapping[str, str]],
    old: str,
    new: str,
    project: str | None,
) -> Row:
    """Both names must be in use, which lets renames form a chain but never a cycle."""
    tests = fetch(
        connection, sql_text("queries/tests_matching"), {"project": project, "pattern": ""}
    )
    olds, news = (_tests_named(tests, aliases, name) for name in (old, new))
    if not olds.keys() & news.keys():
        raise BenchhouseError(f"{old} and {new} are in different projects")
    project = lookup.only_project(olds.keys() & news.keys(), old)
    renaming = {
        "project": project,
        "old_test_id": _only_test(olds[project], old),
        "new_test_id": _only_test(news[project], new),
    }
    if renaming["old_test_id"] == renaming["new_test_id"]:
        raise BenchhouseError(f"{old} and {new} are already one test")
    if fetch(connection, sql_text("queries/measured_side_by_side"), renaming).item():
        raise BenchhouseError(f"{old} and {new} were measured side by side, so they are two tests")
    return renaming


def _tests_named(
    tests: pl.DataFrame, aliases: Sequence[Mapping[str, str]], name: str
) -> dict[str, list[str]]:
    """The ids that the name may stand for, by project."""
    found: dict[str, list[str]] = {}
    for project, test_id in tests.select("project", "test_id").iter_rows():
        if lookup.is_named(test_id, name):
            found.setdefault(project, []).append(test_id)
    if found:
        return found
    for row in aliases:
        if lookup.is_named(row["old_test_id"], name):
            raise BenchhouseError(
                f"{name} is already an alias of {row['new_test_id']}:"
                " use that name, or --undo that alias"
            )
    raise lookup.no_such_test(name, tests)


def _only_test(test_ids: Sequence[str], name: str) -> str:
    if name in test_ids:
        return name
    if len(test_ids) > 1:
        raise BenchhouseError(f"{name} could be {lookup.listed(test_ids)}: give the full id")
    return test_ids[0]


def one_commit(commits: pl.DataFrame, sha: str, kind: str) -> Row:
    found = commits.filter(is_commit("commit_sha", sha))
    if found.is_empty():
        raise lookup.unknown(kind, sha, commits["commit_sha"].str.head(7))
    lookup.only_project(found["project"], f"commit {sha}")
    if found.height > 1:
        raise BenchhouseError(f"{sha} could be {lookup.listed(found['commit_sha'])}")
    return found.row(0, named=True)


def is_commit(column: str, sha: str) -> pl.Expr:
    """Either form may be the abbreviation, if it is as long as git's shortest."""
    stored, given = pl.col(column).str.to_lowercase(), pl.lit(sha.lower())
    return (
        (stored == given)
        | (stored.str.starts_with(given) & (len(sha) >= 4))
        | (given.str.starts_with(stored) & (stored.str.len_chars() >= 7))
    )
