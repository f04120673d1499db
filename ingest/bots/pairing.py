"""Pairs each table with the version of Dr. CI's comment that names its commits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Protocol, TypeVar

from .drci import DrCi, is_drci
from .drci import drci_report as drci_report


class Version(Protocol):
    """One text that a comment has had."""

    @property
    def comment_id(self) -> int: ...
    @property
    def updated_at(self) -> datetime: ...
    @property
    def body(self) -> str: ...
    @property
    def body_digest(self) -> str: ...
    @property
    def drci_digest(self) -> str | None:
        """The `body_digest` of the version that it was paired with earlier."""


AnyVersion = TypeVar("AnyVersion", bound=Version)


def pair(versions: Iterable[AnyVersion]) -> Iterator[tuple[AnyVersion, str | None, DrCi | None]]:
    """Each version, oldest first, with the digest of its partner and what the partner says.

    Both are edited in place at their own pace, and Dr. CI moves on to newer commits while a table
    stays. So a pairing is made once: with the version nearest in time, preferring one whose commit
    no earlier version of that table measured.
    """
    thread = sorted(versions, key=lambda version: version.updated_at)
    reports = {
        version.body_digest: (version.updated_at, report)
        for version in thread
        if (report := drci_report(version.body)) and report.commit_sha
    }
    latest = {version.comment_id: version for version in thread}
    measured: dict[int, set[str | None]] = defaultdict(set)
    for version in thread:
        digest, commits = version.drci_digest, measured[version.comment_id]
        is_current_table = latest[version.comment_id] is version and not is_drci(version.body)
        if digest is None and is_current_table and reports:
            *_, digest = min(
                (report.commit_sha in commits, abs(written_at - version.updated_at), candidate)
                for candidate, (written_at, report) in reports.items()
            )
        partner = reports[digest][1] if digest and digest in reports else None
        commits.add(partner.commit_sha if partner else None)
        yield version, digest, partner
