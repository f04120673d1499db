"""Remembering what the direction flags said, so that a later flag corrects an earlier one."""

from collections import defaultdict
from contextlib import suppress

from duckdb import DuckDBPyConnection

from benchhouse.ingest.hints import Hints
from benchhouse.ingest.values.direction import UnknownDirectionError, flagged_direction

from ..engine.sqlfiles import sql_text
from .rows import count, incoming


def store_directions(connection: DuckDBPyConnection, hints: Hints) -> tuple[int, list[str]]:
    """Return the number of rows changed, and a note on each metric that was turned round."""
    if not (hints.higher_is_better or hints.lower_is_better):
        return 0, []
    flagged = []
    for row in connection.sql(sql_text("load/staged_directions")).fetchall():
        _, test_id, metric, _, higher_is_better = row
        with suppress(UnknownDirectionError):  # both flags match, and its unit decided
            if flagged_direction(metric, test_id, hints) is higher_is_better:
                flagged.append(row)
    with incoming(connection, "store.directions", flagged):
        connection.execute(
            "delete from store.directions"
            " where (project, test_id, metric, unit, not higher_is_better) in (from incoming)"
        )
        added = count(
            connection, "insert into store.directions from incoming except from store.directions"
        )
    turned: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for metric, higher, test_id in connection.execute(sql_text("load/turn_tests")).fetchall():
        turned[metric, higher].add(test_id)
    return added, [
        f"Corrected the direction of {metric} for {_some(tests)}:"
        f" {'higher' if higher else 'lower'} is better."
        for (metric, higher), tests in sorted(turned.items())
    ]


def _some(tests: set[str]) -> str:
    return min(tests) if len(tests) == 1 else f"{len(tests):,} tests"
