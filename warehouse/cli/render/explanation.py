"""What `explain` and `bisect` print: the case against a commit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...api import listed
from .incidents import decision, step, title
from .screen import Cell, and_more, echo, grid, heading, listing, say
from .wording import (
    Row,
    cause,
    command_line,
    commit_range,
    counted,
    movement,
    on,
    percent,
    runner_name,
    sentences,
    short_sha,
)

if TYPE_CHECKING:
    import polars as pl

    from ...measure.bisection import Bisection
    from ...query.explanation import Explanation

MOST_LISTED = 6
UNRECORDED = "They record no CPU or versions, so a change there would not show (ingest --meta)."
FATES = {"lost": "Later drops took most of it.", "recovery": "It undoes a regression."}


def print_explanation(found: Explanation) -> None:
    incident = found.incident
    headline, *facts = _opening(incident)
    say(headline)
    say(*facts, indent=2)
    if "withdrawn_at" in incident:
        return
    grid([*step(row), _drop(row)] for row in found.drops.to_dicts())
    _print_evidence(incident, found.evidence)
    _print_profile(found.profile)
    _print_suspects(incident, found.suspects)
    _print_runs(found.runs, found.upstream)
    if found.next_step:
        heading("Next")
        say(found.next_step["reason"], indent=2)
        if command := _command(incident, found.next_step):
            echo(f"    {command}")


def _opening(row: Row) -> Iterator[Cell]:
    if "withdrawn_at" in row:
        day = f"{row['withdrawn_at']:%Y-%m-%d}"
        yield f"Incident {row['incident_id']} was withdrawn on {day}.", "bold"
        yield sentences(row["reason"])
        yield f"It was in {row['project']} at {commit_range(row)}."
        yield f"Its tests were {listed(row['test_ids'])}."
    elif "best_change_pct" in row:
        yield f"Improvement  {row['project']}  {commit_range(row)}", "bold"
        size = f"{counted(row['tests'], 'test')} typically {row['typical_change_pct']:.0f}% better."
        yield f"{size} {FATES.get(row['status'], '')}"
    else:
        yield from [title(row), row["reason"], *decision(row)]


def _drop(row: Row) -> str:
    values = movement(row["level_before"], row["level_after"], row["unit"])
    return f"{row['short_id']}{on(runner_name(row))}: {values}"


def _print_evidence(incident: Row, evidence: pl.DataFrame) -> None:
    heading(f"Cause: {cause(incident)}")
    if not any(statement in incident["cause_reason"] for statement in evidence["statement"]):
        say(incident["cause_reason"], indent=2)
    for row in evidence.to_dicts():
        stance = f"{'For' if row['is_for'] else 'Against'} {row['cause']}: {row['statement']}"
        say(sentences(row["statement"] if row["cause"] == "unknown" else stance), indent=2)


def _print_profile(profile: pl.DataFrame | None) -> None:
    if profile is not None and profile.height:
        heading("Where the time went, as a share of the profile")
        # Those that went the way of the whole change come first.
        ranked = profile.sort("growth_pct", descending=profile["growth_pct"].sum() > 0)
        grid(
            [f"{row['before_pct']:3.0f}% to {row['after_pct']:3.0f}%", row["function_name"]]
            for row in ranked.head(MOST_LISTED).to_dicts()
        )


def _print_suspects(incident: Row, suspects: pl.DataFrame) -> None:
    if suspects.is_empty():
        return
    whole = f"{counted(suspects.height, 'commit')} in the range"
    heading(whole if incident["commits"] else "Measured commits; others may lie between them")
    if not incident["is_narrowed"]:
        left = suspects.filter(is_cleared=False).height
        say(
            f"{left:,} could have done it, too many to single one out (the view `suspects`).",
            indent=2,
        )
        return
    for row in suspects.head(MOST_LISTED).to_dicts():
        name = row["title"] or ""
        name += f" (#{row['pr']})" if row["pr"] and f"#{row['pr']}" not in name else ""
        state = f"Cleared. {row['reason']}" if row["is_cleared"] else row["reason"]
        state += "" if row["is_measured"] else " It was not measured."
        grid([[short_sha(row["commit_sha"]), name], ["", (state, "dim")]])
    and_more(suspects.height - MOST_LISTED, "the view `suspects`")


def _print_runs(runs: pl.DataFrame, upstream: pl.DataFrame) -> None:
    for row in runs.to_dicts():
        heading(f"The runs on either side{on(runner_name(row))}")
        say(f"{_run(row, 'before')}, then {_run(row, 'after')}.", indent=2)
        silence = "What they record does not differ." if row["is_recorded"] else UNRECORDED
        differences = [[text] for text in row["differences"] or [silence]]
        listing(differences, "metadata in the view `runs`", MOST_LISTED)
    for (project,), commits in upstream.group_by("upstream", maintain_order=True):
        heading(f"{project} gained {counted(commits.height, 'commit')}:")
        rows = [[short_sha(row["commit_sha"]), row["title"] or ""] for row in commits.to_dicts()]
        listing(rows, most=MOST_LISTED)


def _run(row: Row, side: str) -> str:
    time = row[f"{side}_at"]
    return short_sha(row[f"{side}_sha"]) + (f" at {time:%Y-%m-%d %H:%M}" if time else "")


def _command(incident: Row, step: Row) -> str | None:
    place = {"project": incident["project"], "runner": step["runner"], "commit": step["commit_sha"]}
    return {
        "bisect": command_line("bisect", incident["incident_id"]),
        "annotate": command_line("annotate", **place, note="WHAT"),
        "ack": command_line("ack", incident["incident_id"], owner="NAME", note="WHY"),
    }.get(step["action"])


def print_bisection(found: Bisection) -> None:
    old, new = short_sha(found.previous_sha), short_sha(found.commit_sha)
    headline, detail = {
        "culprit": (
            f"Proven: {new} {found.commit_title}",
            f"{percent(found.change_pct)} in {found.test_id} against its parent.",
        ),
        "no_change": (
            f"No change: {old} and {new} measure the same here.",
            "No commit between them is to blame.",
        ),
        "inconclusive": (
            f"Inconclusive: any change lies after {old}, up to {new}.",
            f"It looked at {found.test_id}.",
        ),
    }[found.outcome]
    say(headline, style="bold")
    say(f"{detail} That took {counted(found.runs, 'run')}.", indent=2)
    if found.incident_id and found.outcome != "inconclusive":
        say(f"This is recorded for incident {found.incident_id}.", indent=2)
    heading("The commits that were measured")
    grid(
        [short_sha(sha), verdict, counted(runs, "run"), (name, "bold" * (verdict == "culprit"))]
        for sha, verdict, runs, name in found.commits.rows()
    )
    _print_profile(found.profile)
