"""The screen that `explain` prints."""

from __future__ import annotations

import shlex
from datetime import datetime
from typing import TYPE_CHECKING

from ...api import listed
from .incident_lines import change, decision, print_heading, step_sparkline
from .output import counted
from .screen import Screen, Styled
from .suggestions import command_line
from .wording import Row, cause, commit_range, lane, quantity, sentence, short_sha

if TYPE_CHECKING:
    import polars as pl

    from ...query.explanation import Explanation

MOST_SUSPECTS = 6
MOST_NAMED_SUSPECTS = 12
MOST_UPSTREAM_COMMITS = 4
MOST_FUNCTIONS = 4
MOST_DIFFERENCES = 6
SPARKLINE_WIDTH = 16
UNRECORDED = "no CPU or versions to compare (ingest --meta), so a change there would not show"


def print_explanation(found: Explanation) -> None:
    screen, incident = Screen(), found.incident
    if "withdrawn_at" in incident:
        _print_withdrawn(screen, incident)
        return
    if "best_change_pct" in incident:
        _print_improvement(screen, incident)
    else:
        print_heading(screen, incident)
        screen.paragraph(sentence(incident["reason"]), indent=2)
        for label, text in decision(incident).items():
            screen.paragraph(label + text, indent=2)
    for row in found.drops.iter_rows(named=True):
        before, after = (quantity(row[end], row["unit"]) for end in ("level_before", "level_after"))
        screen.entry(
            [change(row), *step_sparkline(screen, row, SPARKLINE_WIDTH)],
            f"{row['short_id']} on {lane(row)}: {before} to {after}",
        )
    _print_evidence(screen, incident, found.evidence)
    print_profile(screen, found.profile)
    _print_suspects(screen, incident, found.suspects)
    _print_runs(screen, found.runs, found.upstream)
    if found.next_step:
        _print_section(screen, "Next")
        screen.paragraph(sentence(found.next_step["reason"]), indent=2)
        screen.line(
            "    ", _command(incident, found.next_step)
        )  # unwrapped, so that it can be pasted


def _print_withdrawn(screen: Screen, incident: Row) -> None:
    day = f"{incident['withdrawn_at']:%Y-%m-%d}"
    screen.paragraph(
        Styled(f"Incident {incident['incident_id']} was withdrawn on {day}.", bold=True)
    )
    screen.paragraph(sentence(incident["reason"]), indent=2)
    screen.paragraph(f"It was in {incident['project']} at {commit_range(incident)}.", indent=2)
    screen.paragraph(f"Its tests were {listed(incident['test_ids'])}.", indent=2)


def _print_improvement(screen: Screen, gain: Row) -> None:
    screen.paragraph(Styled(f"Improvement  {gain['project']}  {commit_range(gain)}", bold=True))
    fate = {"lost": " Later drops took most of it.", "recovery": " It undoes a regression."}
    size = f"{counted(gain['tests'], 'test')} typically {gain['typical_change_pct']:.0f}% better."
    screen.paragraph(size + fate.get(gain["status"], ""), indent=2)


def print_profile(screen: Screen, profile: pl.DataFrame) -> None:
    if profile.height:
        _print_section(screen, "Where the time went, as a share of the profile")
        # Those that went the way of the whole change come first.
        ranked = profile.sort("growth_pct", descending=profile["growth_pct"].sum() > 0)
        for row in ranked.head(MOST_FUNCTIONS).iter_rows(named=True):
            screen.entry(
                [f"  {row['before_pct']:3.0f}% to {row['after_pct']:3.0f}%  "], row["function_name"]
            )


def _print_section(screen: Screen, title: str) -> None:
    screen.line()
    screen.paragraph(Styled(title, bold=True))


def _print_evidence(screen: Screen, incident: Row, evidence: pl.DataFrame) -> None:
    _print_section(screen, f"Cause: {cause(incident)}")
    if not any(statement in incident["cause_reason"] for statement in evidence["statement"]):
        screen.paragraph(sentence(incident["cause_reason"]), indent=2)
    for row in evidence.iter_rows(named=True):
        stance = f"{'for' if row['is_for'] else 'against'} {row['cause']}"
        label = "not known" if row["cause"] == "unknown" else stance
        screen.entry([f"  {label:21}"], row["statement"])


def _print_suspects(screen: Screen, incident: Row, suspects: pl.DataFrame) -> None:
    if suspects.is_empty():
        return
    if incident["commits"] is None:
        _print_section(screen, "Measured commits in the range; others may lie between them")
    else:
        _print_section(screen, f"{counted(suspects.height, 'commit')} in the range")
    if (left := suspects.filter(is_cleared=False).height) > MOST_NAMED_SUSPECTS:
        screen.paragraph(
            f"{left:,} could have done it, too many to single one out (the view `suspects`).",
            indent=2,
        )
        return
    for row in suspects.head(MOST_SUSPECTS).iter_rows(named=True):
        title = row["title"] or ""
        pull = f" (#{row['pr']})" if row["pr"] and f"#{row['pr']}" not in title else ""
        screen.entry(
            [f"  {short_sha(row['commit_sha'])}  "], Styled(title + pull, dim=row["is_cleared"])
        )
        state = (
            "cleared: " * row["is_cleared"]
            + row["reason"]
            + "; not measured" * (not row["is_measured"])
        )
        screen.paragraph(Styled(state, dim=True), indent=11)
    if (rest := suspects.slice(MOST_SUSPECTS)).height:
        cleared = rest["is_cleared"].sum()
        screen.paragraph(
            f"and {rest.height:,} more, {cleared:,} cleared (the view `suspects`)", indent=2
        )


def _print_runs(screen: Screen, runs: pl.DataFrame, upstream: pl.DataFrame) -> None:
    _print_section(screen, "The runs on either side")
    for row in runs.iter_rows(named=True):
        before, after = (_run(row[f"{end}_sha"], row[f"{end}_at"]) for end in ("before", "after"))
        screen.paragraph(f"{lane(row)}: {before}, then {after}", indent=2)
        silence = "what they recorded does not differ" if row["is_recorded"] else UNRECORDED
        for text in row["differences"][:MOST_DIFFERENCES] or [silence]:
            screen.paragraph(text, indent=4)
        if (rest := len(row["differences"]) - MOST_DIFFERENCES) > 0:
            screen.paragraph(f"and {rest:,} more (metadata in the view `runs`)", indent=4)
    for (project,), commits in upstream.group_by("upstream", maintain_order=True):
        screen.paragraph(f"{project} gained {counted(commits.height, 'commit')}:", indent=2)
        for row in commits.head(MOST_UPSTREAM_COMMITS).iter_rows(named=True):
            screen.entry([f"    {short_sha(row['commit_sha'])}  "], row["title"] or "")
        if (rest := commits.height - MOST_UPSTREAM_COMMITS) > 0:
            screen.paragraph(f"and {rest:,} more", indent=4)


def _run(sha: str | None, time: datetime | None) -> str:
    return short_sha(sha) + (f" at {time:%Y-%m-%d %H:%M}" if time else "")


def _command(incident: Row, step: Row) -> str:
    match step["action"]:
        case "bisect":
            return command_line(f"bisect {incident['incident_id']}")
        case "annotate":
            names = {
                "project": incident["project"],
                "runner": step["runner"],
                "commit": step["commit_sha"] or "",
            }
            options = " ".join(f"--{name} {shlex.quote(text)}" for name, text in names.items())
            return command_line(f"annotate {options} --note WHAT")
        case "ack":
            return command_line(f"ack {incident['incident_id']} --owner NAME --note WHY")
    return ""
