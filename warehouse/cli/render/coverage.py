"""The lines that say what a list of incidents covers, and what it leaves out."""

from collections.abc import Iterator

import polars as pl

from ...query.evidence import Briefing
from ...query.lookup import listed, short_names
from ...query.questions import Filters
from .output import counted
from .wording import dated_commit, joined, lane, percent

MOST_DRIFTS_NAMED = 3


def headline(found: Briefing, filters: Filters) -> str:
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
    if (found.series["label"] == "unknown").all():
        return "Too little history to tell."
    return "No open incidents."


def freshness(series: pl.DataFrame) -> Iterator[str]:
    for (project,), group in series.group_by("project", maintain_order=True):
        latest = group.sort("last_commit_order", "last_measured_at", "points").row(-1, named=True)
        lanes = group.select("runner", "environment").unique().sort(pl.all()).to_dicts()
        yield (
            f"{project}: {counted(group['test_id'].n_unique(), 'test')} on"
            f" {listed(map(lane, lanes))}, up to"
            f" {dated_commit(latest['last_sha'], latest['last_measured_at'])}."
        )


def caveats(found: Briefing, filters: Filters) -> Iterator[str]:
    """Why finding nothing may not mean that all is well."""
    series = found.series
    if short := series.filter(label="unknown").height:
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
        yield f"Open, but outside these filters: {kinds}, {_period(left_out['measured_at'])}."


def dismissed(found: Briefing) -> Iterator[str]:
    hidden = found.slowdowns.filter("is_wanted", ~pl.col("is_chosen"))
    if not (found.slowdowns["verdict"] == "noisy").any():
        drops = counted(int(found.series["false_alarms"].sum()), "drop")
        yield f"Dismissed as noise: {drops} of 5% or more in all (--verdict noisy)."
    closed = []
    for status, column, noun in [
        ("acknowledged", "incident_id", "incident"),
        ("muted", "test_id", "test"),
        ("recovered", "test_id", "test"),
    ]:
        if count := hidden.filter(status=status).n_unique(["project", column]):
            closed.append(f"{counted(count, noun)} {status}")
    if closed:
        yield f"Not listed: {', '.join(closed)} (--all)."


def drift(series: pl.DataFrame) -> Iterator[str]:
    sinking = series.filter("is_drifting", pl.col("drift_pct") < 0, ~pl.col("is_muted"))
    if sinking.is_empty():
        return
    names = short_names(series["test_id"])
    worst = sinking.sort("drift_pct", maintain_order=True).head(MOST_DRIFTS_NAMED).to_dicts()
    parts = [
        f"{names[row['test_id']]} on {lane(row)} ({percent(row['drift_pct'])})" for row in worst
    ]
    if rest := sinking.height - len(worst):
        parts.append(f"{rest:,} more (is_drifting in trend_summary)")
    yield f"Slowly getting worse: {joined(parts)}."


def _period(times: pl.Series) -> str:
    days = times.drop_nulls().dt.date().unique().sort()
    if days.is_empty():
        return "with no date"
    period = f"dated {days[0]}" + f" to {days[-1]}" * (len(days) > 1)
    return period + " or with no date" * times.has_nulls()
