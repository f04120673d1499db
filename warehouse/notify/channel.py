"""What every kind of target has in common."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from benchhouse.ingest.errors import BenchhouseError

from .messages import Event


class DeliveryError(BenchhouseError):
    """One message was refused. The text holds no address and no token."""


class TargetError(DeliveryError):
    """The target is out of reach, so its other messages need not be tried."""


@dataclass(frozen=True)
class Message:
    """One request's worth of news."""

    events: list[Event]  # that it settles, all of one thread; the last is the one that it tells
    title: str
    text: str
    number: int | None = None  # of its issue or pull request, if that is known yet

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.title}\n{self.text}".encode()).hexdigest()[:16]


class Channel(Protocol):
    def messages(self, events: list[Event]) -> Iterator[Message]:
        """What there is to send, given the rows of the target's outbox."""

    def open(self) -> None:
        """Raises `TargetError` if the environment lacks what sending needs."""

    def send(self, message: Message) -> int | None:
        """Returns the number of the issue or pull request that now holds the message."""

    def close(self) -> None: ...
