"""The lines that say what a list of incidents covers, and what it leaves out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import polars as pl

from ...api import listed
from .output import counted
from .wording import dated_commit, joined, lane, percent

if TYPE_CHECKING:
    from ...query.overview import Overview
    from ...query.questions import Filters

MOST_NAMED = 3


def headline(found: Overview, filters: Filters) -> str:
    chosen = found.slowdowns.filter("is_chosen")
    counts = [
        counted(group.height, f"{status} incident")
        for (status,), group in found.incidents.group_by("status", maintain_order=True)
    ]
    if noisy := chosen.filter(verdict="noisy").height:
        counts.append(counted(noisy, "noisy drop"))
    if counts:
        verdicts = found.incidents.group_by("verdict", maintain_order=True).len().iter_rows()
        kinds = ", ".join(f"{count:,} {verdict}" for verdict, count in verdicts)
        return f"{joined(counts)}: {kinds}." if kinds and not noisy else f"{joined(counts)}."
    if any(filters.get(name) for name in ("verdicts", "since", "until", "incident")):
        return "Nothing matches these filters."
    if found.series["is_noise_assumed"].all():
        return "Too little history to tell."
    if not found.slowdowns.filter("is_stale", status="open").is_empty():
        return "No open incidents in tests that are still measured."
    return "No open incidents."


def freshness(series: pl.DataFrame) -> Iterator[str]:
    for (project,), group in series.filter(~pl.col("is_stopped")).group_by(
        "project", maintain_order=True
    ):
        latest = group.sort("last_order", "last_measured_at", "points").row(-1, named=True)
        lanes = group.select("runner", "environment").unique().sort(pl.all()).to_dicts()
        where = "" if [*map(lane, lanes)] == ["default"] else f" on {listed(map(lane, lanes))}"
        yield (
            f"{f'{project}: ' * (project != 'default')}"
            f"{counted(group['test_id'].n_unique(), 'test')}{where}, up to"
            f" {dated_commit(latest['last_sha'], latest['last_measured_at'])}."
        )


def caveats(found: Overview, filters: Filters) -> Iterator[str]:
    """Why finding nothing may not mean that all is well."""
    series = found.series.filter(~pl.col("is_stopped"))
    if short := series.filter("is_noise_assumed").height:
        yield (
            f"Too little history in {short:,} of {series.height:,} series:"
            " there, only a large drop can show."
        )
    since, latest = filters.get("since"), series["last_measured_at"].dt.date().drop_nulls()
    if since and not (latest >= since).any():
        yield f"No run is dated {since} or later."
    left_out = found.slowdowns.filter(~pl.col("is_wanted"), status="open")
    if not left_out.is_empty():
        verdicts = left_out["verdict"].value_counts().sort("verdict").iter_rows()
        kinds = joined(f"{count:,} {verdict}" for verdict, count in verdicts)
        dates = left_out["committed_at"].fill_null(left_out["measured_at"])
        yield f"Open, but outside these filters: {kinds}, {_period(dates)}."


def dismissed(found: Overview) -> Iterator[str]:
    # A recovered suite-wide incident may hold a few tests that did not come back.
    has_its_status = (pl.col("status") != "recovered") | pl.col("is_recovered")
    hidden = found.slowdowns.filter("is_wanted", ~pl.col("is_chosen"), has_its_status)
    if not (found.slowdowns["verdict"] == "noisy").any():
        drops = counted(int(found.series["false_alarms"].sum()), "drop")
        yield f"Dismissed as noise: {drops} of 5% or more in all (--verdict noisy)."
    closed = []
    for status, column, noun in [
        ("acknowledged", "incident_id", "incident"),
        ("muted", "test_id", "test"),
        ("recovered", "test_id", "test"),
        ("open", "incident_id", "incident"),
    ]:
        if count := hidden.filter(status=status).n_unique(["project", column]):
            state = "whose tests are no longer measured" if status == "open" else status
            closed.append(f"{counted(count, noun)} {state}")
    if closed:
        yield f"Not listed: {', '.join(closed)} (--all)."


def drift(series: pl.DataFrame) -> Iterator[str]:
    sinking = series.filter(
        "is_drifting", pl.col("drift_pct") < 0, ~pl.col("is_muted"), ~pl.col("is_stopped")
    )
    if sinking.is_empty():
        return
    worst = sinking.sort("drift_pct", maintain_order=True).head(MOST_NAMED).to_dicts()
    parts = [f"{row['short_id']} on {lane(row)} ({percent(row['drift_pct'])})" for row in worst]
    if rest := sinking.height - len(worst):
        parts.append(f"{rest:,} more (is_drifting in trend_summary)")
    yield f"Slowly getting worse: {joined(parts)}."


def stopped(rows: pl.DataFrame) -> Iterator[str]:
    recent = rows.filter("is_recent")
    has_projects = rows["project"].n_unique() > 1
    parts = []
    for row in recent.head(MOST_NAMED).iter_rows(named=True):
        what = f"{row['short_id']} on" if row["short_id"] else "the runner"
        metrics = f"{row['lost_metrics']} of " if row["lost_metrics"] else ""
        place = lane(row) + f" in {row['project']}" * has_projects
        last = dated_commit(row["last_sha"], row["last_measured_at"])
        parts.append(f"{metrics}{what} {place} after {last}")
    if rest := recent.height - len(parts):
        parts.append(f"{rest:,} more")
    if parts:
        yield f"Stopped reporting: {joined(parts)} (the view `stopped`)."
    if old := rows.height - recent.height:
        yield f"Tests and runners that stopped long ago: {old:,} (the view `stopped`)."


def _period(times: pl.Series) -> str:
    days = times.drop_nulls().dt.date().unique().sort()
    if days.is_empty():
        return "with no date"
    period = f"dated {days[0]}" + f" to {days[-1]}" * (len(days) > 1)
    return period + " or with no date" * times.has_nulls()
