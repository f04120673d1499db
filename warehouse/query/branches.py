"""Asking about a branch other than main."""

from duckdb import DuckDBPyConnection

from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from . import lookup


def side_branch(
    connection: DuckDBPyConnection, name: str | None, project: str | None, runner: str | None
) -> str | None:
    """The branch that the name stands for, or None if that is main."""
    if name is None:
        return None
    lookup.require_lane(connection, project, runner)
    lane = {"project": project, "runner": runner}
    known = fetch(connection, sql_text("queries/branch/names"), lane)
    name = name.removeprefix("refs/heads/")
    if name in known.filter(is_main=False)["branch"]:
        return name
    if name not in known["branch"]:
        raise lookup.unknown("branch", name, ["main", *known.filter(is_main=False)["branch"]])
    return None


def query_of(name: str, branch: str | None) -> tuple[str, dict[str, object]]:
    """A query that has a version for branches, and the parameters that this adds."""
    if branch is None:
        return sql_text(f"queries/{name}"), {}
    return sql_text(f"queries/branch/{name}"), {"branch": branch}
