"""The Markdown note that `digest` prints."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import date
from typing import TYPE_CHECKING
from urllib.parse import quote

import click

from ...api import listed
from .output import counted, markdown_text
from .wording import Row, cause, commit_range, dated_commit, joined, percent, sentence, short_sha

if TYPE_CHECKING:
    import polars as pl

    from ...query.digest import Digest

MOST_PER_SECTION = 10


def print_digest(found: Digest) -> None:
    blocks = [f"# Benchmarks since {found.since}"]
    for project in found.projects.iter_rows(named=True):
        blocks.append(f"## {markdown_text(project['project'])}")
        blocks.append(markdown_text(" ".join(_coverage(project, found.since))))
        blocks += _sections(found.items.filter(project=project["project"]), project["commits"] > 0)
    # It is pasted elsewhere, so it should not depend on the locale.
    click.echo("\n\n".join(blocks).encode())


def _coverage(project: Row, since: date) -> Iterator[str]:
    latest = dated_commit(project["last_sha"], project["last_measured_at"])
    if project["commits"]:
        yield f"{counted(project['commits'], 'commit')} measured, up to {latest}."
    else:
        yield f"No run is dated {since} or later, so nothing is known of these days."
        yield f"The latest commit measured is {latest}."
    if undated := project["undated_commits"]:
        yield f"What happened at {counted(undated, 'commit')} with no date does not count as new."
    if short := project["short_series"]:
        yield f"Too little history in {short:,} of {project['series']:,} series."


def _sections(items: pl.DataFrame, is_measured: bool) -> Iterator[str]:
    sections: list[tuple[str, str, Callable[[Row], str], bool]] = [
        ("new", "New", _incident, is_measured),
        ("fixed", "Fixed", _fixed, is_measured),
        ("still_open", "Still open", _incident, False),
        ("faster", "Faster", _faster, is_measured),
        ("drifting", "Slowly getting worse", _drifting, False),
        ("stopped", "Stopped reporting", _stopped, False),
    ]
    for section, title, describe, says_none in sections:
        rows = items.filter(section=section)
        lines = [f"- {describe(row)}" for row in rows.head(MOST_PER_SECTION).iter_rows(named=True)]
        if rest := rows.height - len(lines):
            lines.append(f"- and {rest:,} more")
        if lines or says_none:
            yield f"### {title}"
            yield "\n".join(lines) or "None."


def _incident(row: Row) -> str:
    state = row["verdict"] + ", acknowledged" * (row["status"] == "acknowledged")
    parts = [f"({state}): {_change(row)}."]
    if row["cause"] != "unknown":
        parts.append(f"Cause: {cause(row)}; {row['cause_reason']}.")
    if range_size := _range_size(row):
        parts.append(range_size)
    if row["prs"]:
        parts.append(f"Suspects: {_pulls(row)}.")
    if row["owner"]:
        parts.append(f"Owner: {row['owner']}.")
    if row["note"]:
        parts.append(sentence(row["note"]))
    return f"{_label(row)} {markdown_text(' '.join(parts))}"


def _fixed(row: Row) -> str:
    text = f"{_change(row)}; back at the old level by {short_sha(row['recovered_sha'])}."
    return f"{_label(row)}: {markdown_text(text)}"


def _faster(row: Row) -> str:
    if row["cause"] == "environment":
        why = f" {sentence(row['cause_reason'])}"
    elif row["verdict"] == "suite_wide":
        why = " Part of a suite-wide change."
    elif row["commits"] == 1 and row["prs"]:
        why = f" With {_pulls(row)}."
    elif row["prs"]:
        why = f" The range includes {_pulls(row)}."
    else:
        why = f" {_range_size(row)}".rstrip()
    return markdown_text(sentence(_change(row)) + why)


def _range_size(row: Row) -> str:
    return f"The range holds {row['commits']:,} commits." if (row["commits"] or 0) > 1 else ""


def _drifting(row: Row) -> str:
    return markdown_text(f"{percent(row['change_pct'])} in {row['short_id']}{_on_runners(row)}.")


def _stopped(row: Row) -> str:
    what = f"The runner {row['runners'][0]}"
    if row["short_id"]:
        what = f"The {row['metric']} of {row['short_id']}{_on_runners(row)}"
    last = dated_commit(row["commit_sha"], row["measured_at"])
    return markdown_text(f"{what}, last at {last}, has missed {counted(row['commits'], 'commit')}.")


def _label(row: Row) -> str:
    label = f"Incident {row['incident_id']}"
    if row["link"]:
        label = f"[{label}]({quote(row['link'], safe=':/?#=&%+')})"
    return f"**{label}**"


def _change(row: Row) -> str:
    day = f" ({row['dated_at']:%Y-%m-%d})" if row["dated_at"] else ""
    place = f"{_on_runners(row)} at {commit_range(row)}{day}"
    largest = f"{percent(row['change_pct'])} in {row['short_id']}"
    if row["tests"] == 1:
        return largest + place
    typical = f"typically {percent(row['typical_change_pct'])} in {row['tests']:,} tests"
    return f"{typical}{place}, up to {largest}"


def _on_runners(row: Row) -> str:
    return "" if row["runners"] == ["default"] else f" on {joined(row['runners'])}"


def _pulls(row: Row) -> str:
    return listed(f"#{pr}" for pr in row["prs"])
