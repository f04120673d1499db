"""Dr. CI's comment, as Markdown or as page text: a pull request's commits and failed jobs."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

_HUD_URL = r"hud\.pytorch\.org/pr/(?:([\w.-]{1,100}/[\w.-]{1,100})/)?(\d{1,9})\b"
_ANY_LINK = re.compile(_HUD_URL)
# Unlike a link that someone pasted, this one is always to the comment's own pull request.
OWN_LINK = re.compile(rf"rendered test results at \[?(?:https://)?{_HUD_URL}")

_COMMITS = re.compile(
    r"As of commit `?([0-9a-fA-F]{7,40})\b`?(?: with merge base `?([0-9a-fA-F]{7,40})\b)?(.*)"
)
_BADGE = re.compile(r"img\.shields\.io/date/(\d{9,10})\b")
_END = re.compile(r"This comment was automatically generated|drci-comment-end|Total Benchmarks:")
_SECTION = re.compile(
    r"(?:^|<b>|\*\*)([A-Z][A-Z ]{3,40})(?: \([\w -]{1,30}\))?(?:</b>|\*\*)? [-\u2013\u2014] \w"
)
_CATEGORIES = {
    "FLAKY": "flaky",
    "BROKEN TRUNK": "broken_trunk",
    "CANCELLED": "cancelled",
    "UNSTABLE": "unstable",
    "UNCLASSIFIED": "unclassified",
    "SUPPRESSED": "suppressed",
    "NEW FAILURE": "new",
}
_PENDING_ICONS = (":hourglass_flowing_sand:", "\N{HOURGLASS WITH FLOWING SAND}")


_FailedJob = tuple[str, str, str | None]  # its category, name and message


class DrCi(NamedTuple):
    project: str | None = None
    pr: int | None = None
    commit_sha: str | None = None
    base_sha: str | None = None
    committed_at: datetime | None = None  # of the merge base
    failures: tuple[_FailedJob, ...] = ()


def search_unquoted(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """The first match outside Markdown's quotes, since a reply may repeat a bot's whole comment."""
    position = 0
    while match := pattern.search(text, position):
        line_start = text.rfind("\n", 0, match.start()) + 1
        if not text[line_start : match.start()].lstrip().startswith(">"):
            return match
        position = text.find("\n", match.end()) + 1 or len(text)
    return None


def drci_report(body: str) -> DrCi | None:
    """What a comment says, if it is Dr. CI's."""
    return read_drci(body) if is_drci(body) else None


def is_drci(text: str) -> bool:
    """Whether the text holds Dr. CI's comment, and not merely a reply that quotes it."""
    return any(search_unquoted(pattern, text) for pattern in (OWN_LINK, _COMMITS))


def read_drci(text: str) -> DrCi:
    """What the first Dr. CI comment in the text says, or nothing if there is none."""
    link = search_unquoted(OWN_LINK, text) or search_unquoted(_ANY_LINK, text)
    commits = search_unquoted(_COMMITS, text)
    # The oldest links name no repository.
    project, pr = (link[1], int(link[2])) if link else (None, None)
    if commits is None:
        return DrCi(project, pr)
    badge = _BADGE.search(commits[3])
    end = _END.search(text, commits.end())
    return DrCi(
        project=project,
        pr=pr,
        commit_sha=commits[1].lower(),
        base_sha=commits[2].lower() if commits[2] else None,
        committed_at=datetime.fromtimestamp(int(badge[1]), UTC) if badge else None,
        failures=tuple(_failed_jobs(text[commits.end() : end.start() if end else None])),
    )


def _failed_jobs(text: str) -> Iterator[_FailedJob]:
    lines = [line for line in map(str.strip, text.split("\n")) if line.strip("-")]
    category = None
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if job := _job_in(line):
            if category and not job.startswith(_PENDING_ICONS):
                yield category, job, _message_in(following)
        elif section := _section_in(line):
            category = next((name for word, name in _CATEGORIES.items() if word in section), None)


def _section_in(line: str) -> str | None:
    match = _SECTION.search(line)
    is_heading = "the following" in line.lower() or "<summary>" in line
    return match[1] if match and is_heading else None


def _job_in(line: str) -> str | None:
    """The name in `* [name](url) ([gh](url))`, or in its rendering, `• name (gh)`."""
    item = line.lstrip("•*- \t")
    if " ([gh](" in item:
        return item.partition("](")[0].removeprefix("[")
    name, marker, _ = item.partition(" (gh)")
    return name if marker else None


def _message_in(line: str) -> str | None:
    if _job_in(line) or _section_in(line) or line.startswith(("</p>", "</details>", "<details")):
        return None
    # Some pages run the next item's bullet into this line.
    return line.removesuffix(" -").removeprefix("`").removesuffix("`") or None
