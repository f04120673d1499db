"""The `noise` command."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ...api import Warehouse
from ..options import format_option, with_warehouse
from ..render.output import print_frame
from ..render.screen import Screen, Styled
from ..render.wording import lane

if TYPE_CHECKING:
    import polars as pl

TABLE_ROWS = 20
LEGEND = (
    "noise: the standard deviation of recent runs, without outliers or the host's speed."
    " detectable: the smallest slowdown that one run can prove."
    " false drops: drops of 5% or more that were noise."
)


@click.command()
@click.option("--project", metavar="NAME", help="Only this project.")
@click.option("--runner", metavar="NAME", help="Only this runner.")
@click.option(
    "--limit",
    type=click.IntRange(1, 2**31 - 1),
    metavar="N",
    help=f"How many to list (default: {TABLE_ROWS} in a table, else all).",
)
@format_option
@with_warehouse
def noise(
    warehouse: Warehouse,
    project: str | None,
    runner: str | None,
    limit: int | None,
    output_format: str,
) -> None:
    """Rank the tests by how noisy they are."""
    if output_format == "table":
        _print_ranking(warehouse._noise_ranking(project, runner), limit or TABLE_ROWS)
    else:
        print_frame(warehouse.noise(project=project, runner=runner, limit=limit), output_format)


def _print_ranking(series: pl.DataFrame, limit: int) -> None:
    screen = Screen()
    rows = series.head(limit).to_dicts()
    has_projects = series["project"].n_unique() > 1
    places = [f"{row['project']} " * has_projects + lane(row) for row in rows]
    width = max(map(len, ["runner", *places]))
    layout = f"{{:>6}} {{:>10}} {{:>11}}  {{:9}}  {{:{width}}}  "
    heading = layout.format("noise", "detectable", "false drops", "kind", "runner")
    screen.entry([Styled(heading, bold=True)], Styled("test", bold=True))
    for row, place in zip(rows, places, strict=True):
        is_measured = not row["is_noise_assumed"]
        figures = row["noise_pct"], row["detectable_pct"]
        sizes = [_size(figure if is_measured else None) for figure in figures]
        has_metrics = series.filter(test_id=row["test_id"])["metric"].n_unique() > 1
        remarks = ", ".join([row["metric"]] * has_metrics + ["muted"] * row["is_muted"])
        screen.entry(
            [layout.format(*sizes, row["false_alarms"], row["label"], place)],
            row["short_id"] + f" ({remarks})" * bool(remarks),
        )
    screen.line()
    screen.paragraph(_summary(series, len(rows)))
    screen.paragraph(Styled(LEGEND, dim=True))


def _size(pct: float | None) -> str:
    return "?" if pct is None else f"{pct:.{1 if pct < 99.95 else 0}f}%"


def _summary(series: pl.DataFrame, shown: int) -> str:
    labels = series["label"].value_counts().sort("count", "label", descending=[True, False])
    kinds = ", ".join(f"{count:,} {label}" for label, count in labels.iter_rows())
    text = f"The {shown:,} noisiest of {series.height:,} series ({kinds})."
    if "unknown" in labels["label"]:
        text += (
            " Where the kind is unknown, the history is short: its figures are rough, or ? if"
            " none could be measured."
        )
    return text
