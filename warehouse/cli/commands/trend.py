"""The `trend` command."""

from __future__ import annotations

from itertools import groupby
from operator import itemgetter
from string import ascii_letters
from typing import TYPE_CHECKING

import click

from ...api import Warehouse
from ..options import format_option, with_warehouse
from ..render.drawing import Chart, glyphs, sparkline
from ..render.output import counted, print_frame
from ..render.screen import Screen, Styled
from ..render.wording import VERDICT_COLOURS, Row, dated_commit, percent, place, quantity

if TYPE_CHECKING:
    import polars as pl

    from ...query import charts

MARKS = "123456789" + ascii_letters
SPARKLINE_WIDTH = 16


@click.command()
@click.argument("test")
@click.option("--project", metavar="NAME", help="Only this project.")
@click.option("--runner", metavar="NAME", help="Only this runner.")
@click.option("--metric", metavar="NAME", help="Only this metric.")
@click.option("--branch", metavar="NAME", help="This branch instead of main.")
@format_option
@with_warehouse
def trend(
    warehouse: Warehouse,
    test: str,
    project: str | None,
    runner: str | None,
    metric: str | None,
    branch: str | None,
    output_format: str,
) -> None:
    """Draw a test's history, with its level and change points.

    TEST is a name, part of one, or a glob with * and ?. Brackets are literal. When many series
    match, each gets one line.
    """
    if output_format != "table":
        rows = warehouse.trend(test, project=project, runner=runner, metric=metric, branch=branch)
        print_frame(rows, output_format)
        return
    found = warehouse._charts(test, project=project, runner=runner, metric=metric, branch=branch)
    if isinstance(found, list):
        _print_charts(Screen(), found)
    else:
        _print_list(Screen(), found)


def _print_charts(screen: Screen, found: list[charts.Chart]) -> None:
    for chart in found:
        series, events = chart.series, chart.events.tail(len(MARKS))
        better = "higher" if series["higher_is_better"] else "lower"
        screen.paragraph(Styled(series["test_id"], bold=True))
        statistic = f" by each run's {series['statistic']} time" if series["statistic"] else ""
        screen.paragraph(f"{place(series)}: {series['metric']}{statistic}, {better} is better")
        _print_chart(screen, series["unit"], chart.points, events)
        for mark, event in zip(MARKS, events.iter_rows(named=True), strict=False):
            _print_event(screen, mark, event)
        screen.paragraph(_summary(series), indent=2)
        screen.line()
    drawn = glyphs(screen)
    legend = f"{drawn.point} measured   {drawn.level} fitted level   ^ v off the scale"
    screen.paragraph(Styled(legend, dim=True))


def _print_chart(screen: Screen, unit: str, points: pl.DataFrame, events: pl.DataFrame) -> None:
    indexes = points["position"].search_sorted(events["position"])
    marks = dict(zip(indexes, MARKS, strict=False))
    chart = Chart(points["value"].to_list(), points["level"].to_list(), marks, unit, screen)
    for line in chart.lines():
        screen.line(*line)
    first, last = (
        dated_commit(
            points["commit_sha"][end], points["committed_at"][end] or points["measured_at"][end]
        )
        for end in (0, -1)
    )
    gap = chart.width - len(first) - len(last)
    ends = first if points.height == 1 else first + (" " * gap if gap > 1 else " to ") + last
    screen.paragraph(Styled(ends, dim=True), indent=chart.margin)


def _print_event(screen: Screen, mark: str, event: Row) -> None:
    what = event["event"] + (f", incident {event['incident_id']}" if event["incident_id"] else "")
    screen.entry(
        [
            Styled(f"  {mark}  ", bold=True),
            f"{dated_commit(event['commit_sha'], event['dated_at'])} ",
            Styled(f"{percent(event['change_pct']):>7}  ", VERDICT_COLOURS.get(event["event"])),
        ],
        f"{what}: {event['remark']}" if event["remark"] else what,
    )


def _summary(series: Row) -> str:
    when = "No longer measured. Last" if series["is_stopped"] else "Now"
    text = f"{when} {quantity(series['level'], series['unit'])}"
    if series["is_noise_assumed"]:
        return (
            f"{text}. Too little history to know its noise: {counted(series['points'], 'commit')}."
        )
    change = percent(series["total_change_pct"]) if series["total_change_pct"] else "unchanged"
    text += f", {change} over {counted(series['points'], 'commit')}."
    text += f" Noise {series['noise_pct']:.1f}%" + (
        f" ({series['label']})." if series["label"] else "."
    )
    if series["is_drifting"]:
        text += f" Drifting: {percent(series['drift_pct'])} came gradually."
    return f"{text} Muted." if series["is_muted"] else text


def _print_list(screen: Screen, found: charts.Matches) -> None:
    tests = found.series["test_id"].n_unique()
    screen.paragraph(f"{found.series.height:,} series of {counted(tests, 'test')} match.")
    # Whichever there are fewer of, tests or places, become the headings.
    rows = [
        (f"{place(row)}: {row['metric']}", row["short_id"], row)
        for row in found.listed.iter_rows(named=True)
    ]
    if len({name for _, name, _ in rows}) < len({where for where, _, _ in rows}):
        rows = [(name, where, row) for where, name, row in rows]
    for heading, group in groupby(sorted(rows, key=itemgetter(0)), key=itemgetter(0)):
        screen.line()
        screen.paragraph(Styled(heading, bold=True))
        for _, label, row in group:
            line = sparkline(row["after"], SPARKLINE_WIDTH, glyphs(screen).bars)
            change = f"{percent(row['total_change_pct']):>8} "
            screen.entry([change, f"{line:{SPARKLINE_WIDTH}} "], label)
    screen.line()
    rest = found.series.height - found.listed.height
    advice = "Down is worse. For charts, give a whole name, or --project, --runner or --metric."
    screen.paragraph(Styled(f"{rest:,} more are not listed. " * bool(rest) + advice, dim=True))
