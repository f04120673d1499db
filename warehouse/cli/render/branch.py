"""The table that `regressions --branch` prints."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import coverage
from .incident_lines import CHANGE_WIDTH, change
from .output import counted
from .screen import Screen, Styled
from .wording import VERDICT_COLOURS, commit_range, lane, sentence

if TYPE_CHECKING:
    from ...query.overview import Overview
    from ...query.questions import Filters

MOST_LISTED = 30


def print_branch(found: Overview, filters: Filters) -> None:
    screen, rows = Screen(), found.slowdowns.filter("is_chosen")
    if rows.height:
        headline = f"{counted(rows.height, 'slowdown')} on {found.branch}."
    elif found.series["is_noise_assumed"].all():
        headline = f"Too little history of {found.branch} to tell."
    else:
        headline = f"No open slowdowns within {found.branch}."
    screen.paragraph(Styled(headline, bold=True))
    for line in coverage.freshness(found.series):
        screen.paragraph(Styled(line, dim=True))
    names = dict(found.series.select("test_id", "short_id").iter_rows())
    keys = ["project", "commit_sha", "previous_sha", "verdict", "status"]
    for _, group in rows.head(MOST_LISTED).group_by(keys, maintain_order=True):
        first = group.row(0, named=True)
        state = first["verdict"] + ", muted" * first["is_muted"]
        screen.line()
        screen.entry(
            [Styled(f"{state}  ", VERDICT_COLOURS.get(first["verdict"]), bold=True)],
            Styled(f"{first['project']}  {commit_range(first)}", bold=True),
        )
        for row in group.iter_rows(named=True):
            screen.entry([change(row)], f"{names[row['test_id']]} on {lane(row)}, {row['metric']}")
            screen.paragraph(Styled(sentence(row["reason"]), dim=True), indent=CHANGE_WIDTH)
    screen.line()
    if (rest := rows.height - MOST_LISTED) > 0:
        screen.paragraph(f"{rest:,} more are not listed (--format csv).")
    for line in coverage.caveats(found, filters):
        screen.paragraph(line)
    if not found.series["starts_from_main"].all():
        screen.paragraph(
            "Where the branch left main is not known, so it is compared only with its own earlier"
            " commits. Ingest with --git to start it from main's levels, or use `compare`."
        )
