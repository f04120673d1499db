"""Delivering events: note what is owed, send it, then note what arrived.

The writers' lock is never held while sending. What was noted as owed is sent until it has arrived,
however old it has grown by then.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.github.client import PassingError, RateLimitError
from benchhouse.ingest.progress import Progress

from ..config import Config
from ..config.schema import REPORT_ADDRESS, Target
from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from ..store import connecting
from ..store.rows import incoming
from ..store.scratch import turn_at
from ..store.update import Update, bring_up_to_date, transact
from .github import CulpritComments, Issues
from .messages import MOST_NAMES, Message
from .webhooks import Slack, Webhook

Channel = Webhook | Issues | CulpritComments
_CHANNELS: dict[str, type[Channel]] = {
    "webhook": Webhook,
    "slack": Slack,
    "github-issue": Issues,
    "pr-comment": CulpritComments,
}


@dataclass(frozen=True)
class Delivery:
    target: str  # its kind, and its variable or repository
    event_id: str
    title: str
    text: str
    is_edit: bool  # of an issue or a comment, with no new event


@dataclass(frozen=True)
class NotifyReport:
    """What was sent or, in a dry run, would be. A target that fails does not stop the others."""

    deliveries: list[Delivery] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def add(self, target: str, messages: Iterable[Message]) -> None:
        for events, title, text, _ in messages:
            is_edit = events[-1]["delivered_at"] is not None
            self.deliveries.append(Delivery(target, events[-1]["event_id"], title, text, is_edit))


def notify(
    config: Config, *, dry_run: bool = False, progress: Progress | None = None
) -> NotifyReport:
    """Deliver new events to each configured target. Failures are listed in `errors`."""
    if not config.targets:
        raise BenchhouseError("there is nobody to notify; add [[notify]] to benchhouse.toml")
    connecting.require(config.db)
    report = NotifyReport()
    if dry_run:
        for name, (_, messages) in _owed(config).items():
            report.add(name, messages)
        return report
    db = config.db.resolve()
    with turn_at(db.with_name(f"{db.name}.notify")):  # two at once would each send everything
        bring_up_to_date(config, progress)
        for name, (channel, messages) in _owed(config).items():
            unqueued = [m for m in messages if not all(event["queued_at"] for event in m.events)]
            _record(config, name, unqueued, has_arrived=False)
            report.add(name, _deliver(config, name, channel, messages, report.errors))
    return report


def _owed(config: Config) -> dict[str, tuple[Channel, list[Message]]]:
    """Tables that share a name are one target, which gets what any of their filters lets by."""
    owed: dict[str, tuple[Channel, list[Message]]] = {}
    with connecting.reading(config.db, wait_s=config.lock_wait_s) as connection:
        for target in config.targets:
            filters = ("kind", "project", "min_change_pct", "max_age_commits")
            settings = {name: getattr(target, name) for name in filters}
            settings |= {"target": target.name, "most_tests": MOST_NAMES}
            events = fetch(connection, sql_text("notify/outbox"), settings).to_dicts()
            channel = _CHANNELS[target.kind](config, target, _report_url(target))
            _, messages = owed.setdefault(target.name, (channel, []))
            planned = {message.thread for message in messages}
            messages += [each for each in channel.messages(events) if each.thread not in planned]
    return owed


def _report_url(target: Target) -> str | None:
    address = target.report_url or os.environ.get("BENCHHOUSE_REPORT_URL", "").strip()
    if address and not REPORT_ADDRESS.fullmatch(address):
        raise BenchhouseError("BENCHHOUSE_REPORT_URL must be an address that starts with https://")
    return address or None


def _deliver(
    config: Config, name: str, channel: Channel, messages: list[Message], errors: list[str]
) -> list[Message]:
    """The messages that arrived. One that is refused holds back only its own follow-ups."""
    sent: list[Message] = []
    refusals: dict[str, BenchhouseError] = {}  # by thread
    try:
        channel.require_access()
        for message in messages:
            try:
                if message.thread not in refusals:
                    sent.append(message._replace(number=channel.send(message)))
            except (PassingError, RateLimitError):  # which the next message would meet as well
                raise
            except BenchhouseError as error:
                refusals[message.thread] = error
    except BenchhouseError as error:
        refusals[""] = error
    finally:  # also after an interrupt
        _record(config, name, sent, has_arrived=True)
    left = len(messages) - len(sent)
    retry = f"; the next run tries {'it' if left == 1 else f'{left:,} messages'} again" * (left > 0)
    errors += dict.fromkeys(f"{name}: {problem}{retry}" for problem in refusals.values())
    return sent


def _record(config: Config, name: str, messages: list[Message], has_arrived: bool) -> None:
    now = datetime.now(UTC)
    rows = [
        (name, event["event_id"], now, now if has_arrived else None, message.number, message.digest)
        for message in messages
        for event in message.events
    ]

    def change(update: Update) -> None:
        update.changes_analysis = False
        with incoming(update.connection, "store.deliveries", rows):
            update.connection.execute(sql_text("notify/record_deliveries"))

    if rows:
        transact(config, change)
