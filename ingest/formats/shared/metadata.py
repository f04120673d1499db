"""What a tool's file says of the machine, the software and the commit that it measured."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from ...batch import Run
from ...context.branches import tidy_branch
from ...source.document import Document
from ...values.fields import mapping_at, time_at

_UNKNOWN = ("", "unknown", "(unknown)", "unknown processor", "n/a")
_LONGEST_VALUE = 300

# People name these as they like, so a key is compared in lower case and without punctuation.
_COMMIT_KEY = "(git)?(commit(hash|sha1?|id)?|sha1?|revision)|git(hash|rev|head)"
_COMMIT_TIME_KEY = "((git)?commit|git)(date|time|timestamp)"
_BRANCH_KEY = "(git|commit)?branch(name)?"
_DIRTY_KEY = "(git)?(is)?dirty"
_SHA = re.compile(r"([0-9a-f]{7,40})([-+]dirty)?")


def metadata(*sources: Mapping[str, Any]) -> dict[str, str]:
    """The single values that are known, as text. The first source to have a key wins."""
    kept: dict[str, str] = {}
    for source in sources:
        for key, value in source.items():
            if isinstance(value, str | int | float):
                text = str(value).lower() if isinstance(value, bool) else str(value)
                if (text := " ".join(text.split())).lower() not in _UNKNOWN:
                    kept.setdefault(key, text[:_LONGEST_VALUE])
    return kept


def prefixed(prefix: str, values: Any) -> dict[str, Any]:
    return {f"{prefix}.{key}": value for key, value in mapping_at(values).items()}


def stated_run(document: Document, notes: Mapping[str, Any]) -> Run:
    """The run that free-form notes describe, as with `GIT_COMMIT_HASH` or `commit-time`."""
    plain = {re.sub(r"[\W_]", "", key).lower(): str(value) for key, value in notes.items() if value}

    def under(key: str) -> list[str]:
        return [value.strip() for name, value in plain.items() if re.fullmatch(key, name)]

    commits = [match for text in under(_COMMIT_KEY) if (match := _SHA.fullmatch(text.lower()))]
    sha = max((commit[1] for commit in commits), key=len, default="")
    if not all(sha.startswith(commit[1]) for commit in commits):
        document.warn("names several commits, so none is used; pass --commit")
        return Run(document.source)
    is_dirty = any(text.lower() in ("true", "1", "yes") for text in under(_DIRTY_KEY))
    return Run(
        document.source,
        commit_sha=sha or None,
        committed_at=time_at(under(_COMMIT_TIME_KEY), 0, warn=document.warn),
        branch=tidy_branch(next(iter(under(_BRANCH_KEY)), None)),
        is_dirty=is_dirty or any(commit[2] for commit in commits),
    )


def from_local(document: Document, clock: datetime | None) -> datetime | None:
    """The time that a machine's own clock showed, which `clock` holds as if it were UTC.

    The zone of the machine that reads the file is no guide, and would make results depend on it.
    """
    if clock is None:
        return None
    if not (zone := dict(document.hints.meta).get("timezone")):
        document.notes.append(
            "A run's time was written in local time with no zone, and is taken as UTC; "
            "to correct it, pass the machine's zone, as in --meta timezone=Europe/Paris"
        )
        return clock
    try:
        return clock.replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
    except (LookupError, OSError, ValueError):
        problem = f"--meta timezone={zone} is not a time zone; write it like Europe/Paris"
        raise document.error(problem) from None
