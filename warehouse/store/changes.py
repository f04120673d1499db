"""What an update did to the incidents that were open or acknowledged, in words."""

from contextlib import suppress

import duckdb
from duckdb import DuckDBPyConnection

from ..engine.sqlfiles import sql_text

States = list[dict[str, object]]

# Every release has published these columns, so an upgrade can be told like any other update.
_STATES = """
select struct_pack(incident_id, status, previous_sha, commit_sha, tests)
from v1.incidents where status in ('open', 'acknowledged')
"""


def incident_states(connection: DuckDBPyConnection | None) -> States:
    if connection:
        with suppress(duckdb.CatalogException, duckdb.BinderException):  # the views were dropped
            return [state for (state,) in connection.sql(_STATES).fetchall()]
    return []


def incident_changes(connection: DuckDBPyConnection, before: States) -> list[str]:
    if not before:
        return []
    found = connection.execute(sql_text("queries/incident_changes"), {"before": before})
    return [sentence for (sentence,) in found.fetchall()]
