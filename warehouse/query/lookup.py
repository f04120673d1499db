"""Finding the project, runner or test that someone means, and saying what exists on a miss."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import TYPE_CHECKING

from benchhouse.ingest.errors import BenchhouseError

if TYPE_CHECKING:
    import polars as pl
    from duckdb import DuckDBPyConnection

MOST_LISTED = 8
VERDICTS = ("noisy", "persistent", "recovered", "suite_wide", "unconfirmed")
CAUSES = ("code", "benchmark", "dependency", "environment", "unknown")


def several(names: str | Iterable[str]) -> list[str]:
    """The names, where one that is given alone must not be taken for its letters."""
    return [names] if isinstance(names, str) else list(names)


def listed(names: Iterable[object]) -> str:
    """The names, or the first few of many, for a message."""
    texts = [str(name) for name in names]
    rest = len(texts) - MOST_LISTED
    return ", ".join(texts[:MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def unknown(kind: str, name: object, known: Iterable[object]) -> BenchhouseError:
    """The error for something that does not exist, with what does: the likeliest first."""
    texts = list(dict.fromkeys(map(str, known)))
    near = [text for text in texts if text.lower() == str(name).lower()]
    near += get_close_matches(name, texts, cutoff=0.7) if isinstance(name, str) else []
    choices = listed(dict.fromkeys([*near, *texts]))
    hint = f"choose from {choices}" if texts else "there are none"
    return BenchhouseError(f"no {kind} {name!r}: {hint}")


def require(kind: str, name: object, known: Collection[object]) -> None:
    if name is not None and name not in known:
        raise unknown(kind, name, known)


def require_runner(
    connection: "DuckDBPyConnection", project: str | None, runner: str | None
) -> None:
    """Refuse a project that the warehouse lacks, or a runner that the project lacks."""
    known = connection.sql("select project, runner from store.runners order by all").fetchall()
    require("project", project, [name for name, _ in known])
    require("runner", runner, [name for owner, name in known if project in (None, owner)])


def require_incident(connection: "DuckDBPyConnection", incident: int | None) -> None:
    sql = "select reason from v1.withdrawn_incidents where incident_id = ?"
    for (reason,) in connection.execute(sql, [incident]).fetchall():
        raise BenchhouseError(f"incident {incident} was withdrawn: {reason}")
    sql = "select incident_id from v1.incidents order by rank"
    require("incident", incident, [known for (known,) in connection.sql(sql).fetchall()])


def only_project(projects: Iterable[str], subject: str) -> str:
    first, *others = sorted(set(projects))
    if others:
        raise BenchhouseError(f"{subject} is in {listed([first, *others])}: pass --project")
    return first


def is_named(test_id: str, name: str) -> bool:
    """Whether `name` is the test's id, with all, some or none of its path."""
    separators = ("::", "/") if "::" in name else ("::",)
    return test_id == name or any(test_id.endswith(before + name) for before in separators)


def no_such_test(name: str, tests: "pl.DataFrame") -> BenchhouseError:
    """The error for a name or pattern that matches nothing, with the names most like it."""
    # Long parameters would hide the likeness of a name typed without them.
    known = tests["short_id" if "[" in name else "test_name"]
    spellings = {spelling.lower(): spelling for spelling in sorted(known.unique())}
    wanted = name.lower().strip("*").rpartition("::")[2]
    near = [spelling for spelling in spellings if wanted and wanted in spelling][:3]
    near = near or get_close_matches(wanted, spellings, n=3)
    if near:
        hint = f"did you mean {' or '.join(spellings[spelling] for spelling in near)}?"
    elif spellings:
        hint = f"the tests are {listed(sorted(spellings.values()))}"
    else:
        hint = "no test has any history yet"
    return BenchhouseError(f"no test matches {name!r}: {hint}")
