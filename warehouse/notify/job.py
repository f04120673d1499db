"""Delivering events: note what is owed, send it, then note what arrived.

The writers' lock is never held while sending. What was noted as owed is sent until it has arrived,
however old it has grown by then.
"""

import os
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace

from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.progress import Progress

from ..config import Config
from ..config.schema import REPORT_ADDRESS, Target
from ..store import connecting
from ..store.remote import repeated
from ..store.scratch import TURN_WAIT_S, locked
from ..store.update import is_stale, updating
from . import outbox
from .channel import Channel, DeliveryError, Message, TargetError
from .github import CulpritComments, Issues
from .webhooks import Slack, Webhook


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


@repeated
def notify(
    config: Config, *, dry_run: bool = False, progress: Progress | None = None
) -> NotifyReport:
    if not config.targets:
        raise BenchhouseError(
            "there is nobody to notify; add a [[notify]] table to benchhouse.toml"
        )
    connecting.require(config.db)
    report = NotifyReport()
    with ExitStack() as stack:
        if not dry_run:
            _wait_for_turn(config, stack)
            _bring_up_to_date(config, progress)
        channels, owed = _plan(config, stack)
        if not dry_run and (rows := outbox.unqueued(owed)):
            with updating(config, progress=progress) as update:
                outbox.queue(update.connection, rows)
                update.skip_analysis()
        for name, messages in owed.items():
            if not dry_run:
                messages = _deliver(config, name, channels[name], messages, report.errors)
            report.deliveries.extend(_delivery(name, message) for message in messages)
    return report


def _wait_for_turn(config: Config, stack: ExitStack) -> None:
    """Two processes at once would each send everything."""
    db = config.db.resolve()
    try:
        stack.enter_context(locked(db.with_name(f"{db.name}.notify.lock"), TURN_WAIT_S))
    except TimeoutError as error:
        raise BenchhouseError("another benchhouse has been notifying for too long") from error
    except OSError as error:
        raise BenchhouseError(f"cannot record deliveries in {config.db}: {error}") from error


def _bring_up_to_date(config: Config, progress: Progress | None) -> None:
    with connecting.reading(config.db, wait_s=config.lock_wait_s) as connection:
        if not is_stale(connection, config):
            return
    with updating(config, progress=progress):
        pass


def _plan(config: Config, stack: ExitStack) -> tuple[dict[str, Channel], dict[str, list[Message]]]:
    """Tables that share a name are one target, which gets what any of their filters lets by."""
    channels: dict[str, Channel] = {}
    owed: dict[str, list[Message]] = {}
    with connecting.reading(config.db, wait_s=config.lock_wait_s) as connection:
        for target in config.targets:
            channel = stack.enter_context(closing(_channel(config, target)))
            channels.setdefault(target.name, channel)
            messages = owed.setdefault(target.name, [])
            planned = set(map(_thread_of, messages))
            found = channel.messages(outbox.outbox(connection, target))
            messages += [message for message in found if _thread_of(message) not in planned]
    return channels, owed


def _channel(config: Config, target: Target) -> Channel:
    report_url = target.report_url or os.environ.get("BENCHHOUSE_REPORT_URL", "").strip() or None
    if report_url and not REPORT_ADDRESS.fullmatch(report_url):
        raise BenchhouseError("BENCHHOUSE_REPORT_URL must be an address that starts with https://")
    if target.url_env:
        hook = Slack if target.kind == "slack" else Webhook
        return hook(target, report_url, config.rate_limit_wait_s)
    posting = Issues if target.kind == "github-issue" else CulpritComments
    return posting(config, target, report_url)


def _deliver(
    config: Config, name: str, channel: Channel, messages: list[Message], errors: list[str]
) -> list[Message]:
    """The messages that arrived. One that is refused holds back only its own follow-ups."""
    sent: list[Message] = []
    held: set[str] = set()
    problems: dict[str, None] = {}
    try:
        channel.open()
        for message in messages:
            try:
                if _thread_of(message) not in held:
                    sent.append(replace(message, number=channel.send(message)))
            except TargetError:
                raise
            except DeliveryError as error:
                held.add(_thread_of(message))
                problems[str(error)] = None
    except TargetError as error:
        problems[str(error)] = None
    finally:  # also after an interrupt
        if sent:
            _settle(config, name, sent)
    left = len(messages) - len(sent)
    retry = f"; the next run tries {'it' if left == 1 else f'{left:,} messages'} again"
    errors += [f"{name}: {problem}{retry if left else ''}" for problem in problems]
    return sent


@repeated
def _settle(config: Config, name: str, sent: list[Message]) -> None:
    with updating(config) as update:
        outbox.settle(update.connection, name, sent)
        update.skip_analysis()


def _thread_of(message: Message) -> str:
    return str(message.events[0]["opening_event_id"])


def _delivery(name: str, message: Message) -> Delivery:
    latest = message.events[-1]
    is_edit = latest["delivered_at"] is not None
    return Delivery(name, latest["event_id"], message.title, message.text, is_edit)
