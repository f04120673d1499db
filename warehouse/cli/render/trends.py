"""What `trend` and `noise` print."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from string import ascii_letters
from typing import TYPE_CHECKING

from .drawing import chart, drawable, sparkline
from .incidents import COLOURS
from .screen import Cell, and_more, grid, heading, say, width
from .wording import Row, counted, dated_commit, percent, place, quantity

if TYPE_CHECKING:
    import polars as pl

    from ...query.questions import Histories

PLACE = ("project", "runner", "environment", "metric")
KEY = (*PLACE, "test_id")
MARKS = "123456789" + ascii_letters
MOST_CHARTS = 4
SPARKLINE_WIDTH = 16
NOISE_LEGEND = (
    "detectable: the smallest slowdown that one run can prove.",
    "noise: the standard deviation of recent runs, without outliers or the host's speed.",
    "A ? could not be measured, as the history is too short.",
)


def print_histories(found: Histories) -> None:
    if found.series.height > MOST_CHARTS:
        _print_list(found)
        return
    for series in found.series.to_dicts():
        key = {column: series[column] for column in KEY}
        _print_chart(series, found.points.filter(**key), found.events.filter(**key))
    say(drawable("• measured   ─ fitted level   ^ v off the scale"), style="dim")


def _print_chart(series: Row, points: pl.DataFrame, events: pl.DataFrame) -> None:
    events = events.sort("position", "event").tail(len(MARKS))
    statistic = f" by each run's {series['statistic']} time" if series["statistic"] else ""
    better = "higher" if series["higher_is_better"] else "lower"
    say((series["test_id"], "bold"), f"{_where(series)}{statistic}, {better} is better")
    marks = dict(zip(points["position"].search_sorted(events["position"]), MARKS, strict=False))
    say(*chart(list(points["value"]), list(points["level"]), marks, series["unit"], width()))
    grid(map(_event, MARKS, events.to_dicts()))
    say(" ".join(_summary(series, points)), "", indent=2)


def _where(series: Row) -> str:
    return f"{place(series)}: {series['metric']}".removeprefix(": ")


def _event(mark: str, event: Row) -> list[Cell]:
    what = event["event"] + (f", incident {event['incident_id']}" if event["incident_id"] else "")
    return [
        (mark, "bold"),
        dated_commit(event["commit_sha"], event["dated_at"]),
        (percent(event["change_pct"]).rjust(6), COLOURS.get(event["event"], "")),
        f"{what}: {event['remark']}" if event["remark"] else what,
    ]


def _summary(series: Row, points: pl.DataFrame) -> Iterator[str]:
    ends = (
        dated_commit(row["commit_sha"], row["committed_at"] or row["measured_at"])
        for row in points[[0, -1]].to_dicts()
    )
    yield f"{counted(series['points'], 'commit')}: {' to '.join(dict.fromkeys(ends))}."
    level = quantity(series["level"], series["unit"])
    yield f"No longer measured. Last {level}." if series["is_stopped"] else f"Now {level}."
    if series["is_noise_assumed"]:
        yield "Too little history to know its noise."
        return
    total = series["total_change_pct"]
    yield f"That is {percent(total)} from the start." if total else "The level is unchanged."
    yield f"Noise {series['noise_pct']:.1f}% ({series['label']})."
    if series["is_drifting"]:
        yield f"Drifting: {percent(series['drift_pct'])} came gradually."
    if series["is_muted"]:
        yield "Muted."


def _print_list(found: Histories) -> None:
    tests = counted(found.series["test_id"].n_unique(), "test")
    say(f"{found.series.height:,} series of {tests} match.")
    histories = found.points.group_by(KEY).agg("adjusted_value")
    rows = found.series.join(histories, KEY, maintain_order="left")
    for _, group in rows.group_by(PLACE, maintain_order=True):
        heading(_where(group.row(0, named=True)))
        grid(map(_line, group.to_dicts()))
    and_more(found.series.height - rows.height)
    advice = "Down is worse. For charts, give a whole name, or --project, --runner or --metric."
    say("", advice, style="dim")


def _line(series: Row) -> list[Cell]:
    sign = 1 if series["higher_is_better"] else -1
    line = sparkline([sign * value for value in series["adjusted_value"]], SPARKLINE_WIDTH)
    return [percent(series["total_change_pct"]).rjust(6), line, series["short_id"]]


def print_noise(series: pl.DataFrame, limit: int) -> None:
    rows = series.head(limit).to_dicts()
    header: list[Cell] = [(name, "bold") for name in ("detectable", " noise", "kind", "test")]
    grid([header, *map(_noise, rows)], indent=0)
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(series["label"]).most_common())
    say("", f"The {len(rows):,} noisiest of {series.height:,} series ({kinds}).")
    say(*NOISE_LEGEND, style="dim")


def _noise(row: Row) -> list[Cell]:
    detectable, noise = (
        "?" if row["is_noise_assumed"] else percent(row[column]).lstrip("+")
        for column in ("detectable_pct", "noise_pct")
    )
    remark = f" ({_where(row)}{', muted' if row['is_muted'] else ''})"
    return [detectable.rjust(10), noise.rjust(6), row["label"], [row["short_id"], (remark, "dim")]]
