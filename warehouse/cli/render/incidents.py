"""What `regressions` prints: the incidents by rank, and then what that list leaves out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...api import listed
from .drawing import sparkline
from .screen import MOST_LISTED, Cell, and_more, echo, grid, heading, listing, say
from .wording import (
    Row,
    cause,
    command_line,
    commit_range,
    counted,
    dated_commit,
    on,
    percent,
    runner_name,
    short_sha,
    tally,
)

if TYPE_CHECKING:
    from ...query.questions import Overview

COLOURS = {"persistent": "red", "suite_wide": "magenta", "unconfirmed": "yellow"}
CONCERNS = {"drifting": "Slowly getting worse", "stopped": "Stopped reporting"}
MOST_CONCERNS = 3
GROUPS = ("runner", "environment", "metric", "verdict", "status")  # of an incident's tests


def print_overview(found: Overview) -> None:
    say(_headline(found), style="bold")
    say(*map(_coverage, found.projects.to_dicts()), style="dim")
    for incident in found.incidents.filter(in_full=True).to_dicts():
        say("", title(incident))
        say(*_facts(incident), indent=2)
        _print_tests(found, incident)
    if rest := found.incidents.filter(in_full=False).to_dicts():
        heading("The rest in brief; --incident ID shows one")
        for incident in rest[:MOST_LISTED]:
            say(title(incident))
            grid([[_change(incident["worst_change_pct"]), incident["test_ids"][0]]])
        and_more(len(rest) - MOST_LISTED, "--format csv")
    _print_without_incident(found)
    for section, name in CONCERNS.items():
        if not found.branch and (rows := found.concerns.filter(section=section).to_dicts()):
            heading(f"{name}:")
            listing([[concern(row)] for row in rows], "digest --format csv", MOST_CONCERNS)
    first_open = found.incidents.filter(status="open")["incident_id"].first()
    legend = [("A minus sign means worse, whatever the unit.", "dim")] if first_open else []
    say("", *_left_out(found), *caveats(found), *legend)
    if first_open:
        echo(f"Next: {command_line('explain', first_open)}")


def title(incident: Row) -> Cell:
    stale = "stale" if incident["is_stale"] else "open"
    state = _states(incident["verdict"], incident["status"], stale)
    time = incident["committed_at"] or incident["measured_at"]
    day = f"  {time:%Y-%m-%d}" if time else ""
    project = "" if incident["project"] == "default" else f"{incident['project']}  "
    return [
        (f"Incident {incident['incident_id']}  ", "bold"),
        (f"{state}  ", f"bold {COLOURS.get(incident['verdict'], '')}"),
        (f"{project}{commit_range(incident)}{day}", "bold"),
    ]


def step(row: Row) -> list[Cell]:
    """The size of a change, and a sparkline in which the commits from it on are in colour."""
    before, after = row["before"] or [], row["after"] or []
    line = sparkline(before + after, len(before + after))
    coloured = (line[len(before) :], COLOURS.get(row["verdict"], ""))
    return [_change(row["change_pct"]), [line[: len(before)], coloured]]


def concern(row: Row) -> str:
    """A series that slowly gets worse, or a test or runner that has stopped reporting."""
    what = f"{row['short_id']}{on(*row['runners'])} ({row['metric']})"
    if row["section"] == "drifting":
        return f"{percent(row['change_pct'])} in {what}."
    what = what if row["short_id"] else f"The runner {row['runners'][0]}"
    last = dated_commit(row["commit_sha"], row["dated_at"])
    return f"{what} has missed {counted(row['commits'], 'commit')} since {last}."


def decision(incident: Row) -> list[str]:
    """What was recorded with `ack`."""
    given = [field for field in ("owner", "link", "note") if incident[field]]
    return [f"{field.capitalize()}: {incident[field]}" for field in given]


def _change(change_pct: float | None) -> str:
    return percent(change_pct).rjust(6)


def _states(*states: str) -> str:
    return ", ".join(state for state in dict.fromkeys(states) if state != "open")


def _headline(found: Overview) -> str:
    chosen = found.slowdowns.filter("is_chosen")
    statuses = Counter(found.incidents["status"])
    counts = [counted(count, f"{status} incident") for status, count in statuses.items()]
    if found.branch and chosen.height:
        return f"{counted(chosen.height, 'slowdown')} on {found.branch}."
    if noisy := chosen.filter(verdict="noisy").height:
        return f"{listed([*counts, counted(noisy, 'noisy drop')])}."
    if counts:
        return f"{listed(counts)}: {tally(found.incidents['verdict'])}."
    if any(found.filters.get(name) for name in ("verdicts", "since", "until", "incident")):
        return "Nothing matches these filters."
    if found.projects["short_series"].sum() == found.projects["series"].sum():
        return "Too little history to tell."
    if found.slowdowns.filter("is_stale", status="open").height:
        return "No open incidents in tests that are still measured."
    return f"No open slowdowns on {found.branch}." if found.branch else "No open incidents."


def _coverage(project: Row) -> str:
    name = "" if project["project"] == "default" else f"{project['project']}: "
    tests = "no test is still measured"
    if project["tests"]:
        tests = counted(project["tests"], "test") + on(*project["runners"])
    return f"{name}{tests}, up to {dated_commit(project['last_sha'], project['last_dated_at'])}."


def _facts(incident: Row) -> Iterator[str]:
    yield incident["reason"]
    yield f"Cause: {cause(incident)}. {incident['cause_reason']}"
    commit = _commit(incident)
    suspects = listed(f"#{pr}" for pr in incident["named_prs"])
    if commit:
        yield commit
    if suspects and not (incident["commits"] == 1 and f"({suspects})" in (commit or "")):
        yield f"Suspects: {suspects}"
    yield from decision(incident)


def _commit(incident: Row) -> str | None:
    """The label says no more of the commit than is known."""
    commits, suspects = incident["commits"], incident["suspects_left"] or 0
    sha = incident["culprit_sha"] or incident["suspect_sha"]
    if incident["culprit_sha"]:
        label = "Proven commit"
    elif commits is None:
        return incident["commit_title"] and f"First measured at: {incident['commit_title']}"
    elif sha is None:
        in_doubt = f"Range: {commits:,} commits, of which {suspects:,} could have done it."
        return in_doubt if suspects > 1 else None
    elif commits > 1:
        label = f"{'Only suspect among' if suspects == 1 else 'Likeliest of'} {commits:,} commits"
    else:
        label = (
            "Commit" if incident["cause"] in ("code", "benchmark") else "Only commit in the range"
        )
    return f"{label}: {short_sha(sha)} {incident['suspect_title'] or ''}"


def _print_tests(found: Overview, incident: Row) -> None:
    key = {"incident_id": incident["incident_id"]}
    rows = found.listed.filter(**key)
    for _, group in rows.group_by(GROUPS, maintain_order=True):
        first = group.row(0, named=True)
        state = _states(first["verdict"], first["status"])
        say(f"{first['metric']}{on(runner_name(first))}, {state}:", indent=2)
        grid([*step(row), row["short_id"] + _recovery(row)] for row in group.to_dicts())
    unlisted = found.slowdowns.filter("is_chosen", **key).height - rows.height
    and_more(unlisted, f"--incident {incident['incident_id']}")


def _recovery(row: Row) -> str:
    return f" (back at {short_sha(row['recovered_sha'])})" if row["recovered_sha"] else ""


def _print_without_incident(found: Overview) -> None:
    """A branch's slowdowns, and the drops that are noise."""
    rows = found.listed.filter(found.listed["incident_id"].is_null()).to_dicts()
    if rows:
        heading("Largest first" if found.branch else "Dismissed as noise, largest first")
    for row in rows:
        grid([[*step(row), f"{row['short_id']}{on(runner_name(row))} ({row['metric']})"]])
        state = _states(row["verdict"], row["status"]).capitalize()
        say(f"{state} at {commit_range(row)}. {row['reason']}", indent=9, style="dim")
    chosen = found.slowdowns.filter("is_chosen")
    and_more(chosen["incident_id"].null_count() - len(rows), "--format csv")


def _left_out(found: Overview) -> Iterator[str]:
    drops = int(found.projects["false_alarms"].sum())
    if drops and not (found.branch or "noisy" in found.slowdowns["verdict"]):
        yield f"Dismissed as noise: {counted(drops, 'drop')} of 5% or more (--verdict noisy)."
    hidden = found.slowdowns.filter(is_wanted=True, is_chosen=False)
    closed = [
        (hidden.filter(status="acknowledged"), "incident", "acknowledged"),
        (hidden.filter(status="muted"), "test", "muted"),
        (hidden.filter("is_recovered", status="recovered"), "test", "recovered"),
        (hidden.filter(status="open"), "incident", "whose tests are no longer measured"),
    ]
    counts = [
        f"{counted(rows.n_unique(['project', f'{noun}_id']), noun)} {state}"
        for rows, noun, state in closed
        if rows.height
    ]
    if counts:
        yield f"Not listed: {listed(counts)} (--all)."


def caveats(found: Overview) -> Iterator[str]:
    """Why finding nothing may not mean that all is well."""
    total = found.projects.sum().row(0, named=True)
    if total["short_series"]:
        yield (
            f"Too little history in {total['short_series']:,} of {total['series']:,} series:"
            " there, only a large drop can show."
        )
    if (since := found.filters.get("since")) and not total["commits"]:
        yield f"No measured commit is dated {since} or later."
    if (others := found.slowdowns.filter(is_wanted=False, status="open")).height:
        days = others["committed_at"].fill_null(others["measured_at"]).dt.date()
        ends = dict.fromkeys(map(str, [days.min(), days.max()]))
        period = f", dated {' to '.join(ends)}" if days.count() else ""
        undated = f", {days.null_count():,} with no date" if days.has_nulls() else ""
        yield f"Open, but outside these filters: {tally(others['verdict'])}{period}{undated}."
    if found.branch and not found.projects["starts_from_main"].all():
        yield (
            "Where the branch left main is not known, so it is compared only with its own earlier"
            " commits. Ingest with --git to start it from main's levels, or use `compare`."
        )
