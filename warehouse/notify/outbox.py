"""The record of what each target is owed, and has been sent."""

from collections.abc import Mapping, Sequence

from duckdb import DuckDBPyConnection

from ..config.schema import Target
from ..engine.sqlfiles import sql_text
from .channel import Message
from .messages import MOST_NAMES, Event


def outbox(connection: DuckDBPyConnection, target: Target) -> list[Event]:
    settings = {
        "target": target.name,
        "kind": target.kind,
        "project": target.project,
        "min_change_pct": target.min_change_pct,
        "max_age_commits": target.max_age_commits,
        "most_tests": MOST_NAMES,
    }
    rows = connection.execute(sql_text("notify/outbox"), settings)
    columns = [column[0] for column in rows.description]
    return [dict(zip(columns, row, strict=True)) for row in rows.fetchall()]


def unqueued(messages: Mapping[str, Sequence[Message]]) -> list[tuple[str, str, int | None]]:
    """The target, event and number of each delivery that has no row yet."""
    return [
        (name, event["event_id"], message.number)
        for name, owed in messages.items()
        for message in owed
        for event in message.events
        if not event["queued_at"]
    ]


def queue(connection: DuckDBPyConnection, rows: Sequence[tuple[str, str, int | None]]) -> None:
    connection.executemany(
        "insert into store.deliveries (target, event_id, number, queued_at)"
        " values (?, ?, ?, now() at time zone 'UTC')",
        rows,
    )


def settle(connection: DuckDBPyConnection, name: str, sent: Sequence[Message]) -> None:
    connection.executemany(
        "update store.deliveries set number = ?, text_digest = ?,"
        " delivered_at = coalesce(delivered_at, now() at time zone 'UTC')"
        " where target = ? and event_id = ?",
        [
            (message.number, message.digest, name, event["event_id"])
            for message in sent
            for event in message.events
        ],
    )
