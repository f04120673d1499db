"""The Markdown note that `digest` prints."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING
from urllib.parse import quote

import click

from ...api import listed
from .incidents import CONCERNS, concern
from .screen import markdown_text
from .wording import (
    Row,
    cause,
    commit_range,
    counted,
    dated_commit,
    on,
    percent,
    short_sha,
)

if TYPE_CHECKING:
    from ...query.questions import Digest

SECTIONS = {"new": "New", "fixed": "Fixed", "still_open": "Still open", "faster": "Faster"}
MOST_PER_SECTION = 10


def print_digest(found: Digest) -> None:
    blocks = [f"# Benchmarks since {found.since}"]
    for project in found.projects.to_dicts():
        blocks.append(f"## {markdown_text(project['project'])}")
        blocks.append(markdown_text(" ".join(_coverage(project, found.since))))
        for section, title in (SECTIONS | CONCERNS).items():
            rows = found.items.filter(project=project["project"], section=section).to_dicts()
            lines = [f"- {_item(row)}" for row in rows[:MOST_PER_SECTION]]
            if rest := len(rows) - len(lines):
                lines.append(f"- and {rest:,} more")
            # That there is no news is worth saying, if anything was measured.
            if lines or (project["commits"] and section in ("new", "fixed", "faster")):
                blocks += [f"### {title}", "\n".join(lines) or "None."]
    # It is pasted elsewhere, so it should not depend on the locale.
    click.echo("\n\n".join(blocks).encode())


def _coverage(project: Row, since: date) -> Iterator[str]:
    latest = dated_commit(project["last_sha"], project["last_dated_at"])
    if project["commits"]:
        yield f"{counted(project['commits'], 'commit')} measured, up to {latest}."
    else:
        yield f"No measured commit is dated {since} or later, so nothing is known of these days."
        yield f"The latest is {latest}."
    if undated := project["undated_commits"]:
        yield f"What happened at {counted(undated, 'commit')} with no date does not count as new."
    if short := project["short_series"]:
        yield f"Too little history in {short:,} of {project['series']:,} series."


def _item(row: Row) -> str:
    if row["section"] in CONCERNS:
        return markdown_text(concern(row))
    facts = markdown_text(" ".join(_facts(row)))
    if row["section"] == "faster":
        return facts
    label = f"Incident {row['incident_id']}"
    if row["link"]:
        label = f"[{label}]({quote(row['link'], safe=':/?#=&%+')})"
    state = row["verdict"] + (", acknowledged" if row["status"] == "acknowledged" else "")
    return f"**{label}** ({state}): {facts}"


def _facts(row: Row) -> Iterator[str]:
    day = f" ({row['dated_at']:%Y-%m-%d})" if row["dated_at"] else ""
    largest = f"{percent(row['change_pct'])} in {row['short_id']}"
    yield f"{largest}{on(*row['runners'])} at {commit_range(row)}{day}."
    if row["tests"] > 1:
        yield f"Its {row['tests']:,} tests typically moved {percent(row['typical_change_pct'])}."
    if row["section"] == "fixed":
        yield f"It was back at the old level by {short_sha(row['recovered_sha'])}."
        return
    if row["cause"] != "unknown":
        yield f"Cause: {cause(row)}. {row['cause_reason']}"
    if (row["commits"] or 0) > 1:
        yield f"The range holds {row['commits']:,} commits."
    if pulls := listed(f"#{pr}" for pr in row["prs"]):
        credit = "With" if row["commits"] == 1 else "Its pull requests are"
        yield f"{credit if row['section'] == 'faster' else 'Suspects:'} {pulls}."
    if row["section"] == "faster" and row["verdict"] == "suite_wide":
        yield "It is part of a suite-wide change."
    yield from (f"{field.capitalize()}: {row[field]}" for field in ("owner", "note") if row[field])
