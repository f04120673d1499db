"""The table that `regressions` prints: incidents with their evidence, by rank."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from ...api import listed
from . import coverage
from .branch import print_branch
from .incident_lines import CHANGE_WIDTH, change, decision, print_heading, step_sparkline
from .output import counted
from .screen import Screen, Styled
from .wording import Row, cause, joined, lane, percent, sentence, short_sha

if TYPE_CHECKING:
    from ...query.overview import Overview
    from ...query.questions import Filters

MOST_INCIDENTS_IN_BRIEF = 20
MOST_NOISY_DROPS = 20
WIDEST_SPARKLINE = 24
NARROWEST_SPARKLINE = 8


def print_overview(found: Overview, filters: Filters) -> None:
    if found.branch is not None:
        print_branch(found, filters)
        return
    screen = Screen()
    screen.paragraph(Styled(coverage.headline(found, filters), bold=True))
    for line in coverage.freshness(found.series):
        screen.paragraph(Styled(line, dim=True))
    page = _Page(screen, found)
    for incident in found.incidents.filter("in_full").iter_rows(named=True):
        page.print_incident(incident)
    page.print_in_brief(found.incidents.filter(~pl.col("in_full")))
    page.print_noise()
    screen.line()
    for line in (
        *coverage.drift(found.series),
        *coverage.stopped(found.stopped),
        *coverage.dismissed(found),
        *coverage.caveats(found, filters),
    ):
        screen.paragraph(line)
    if (found.incidents["status"] == "open").any():
        advice = "Down is worse. Next: `benchhouse explain ID`, `bisect ID` or `ack ID --note WHY`."
        screen.paragraph(Styled(advice, dim=True))


class _Page:
    def __init__(self, screen: Screen, found: Overview) -> None:
        self._screen = screen
        self._rows = found.slowdowns.filter("is_chosen")
        self._listed = found.listed
        names = found.series.select("project", "test_id", "short_id").iter_rows()
        self._names: dict[tuple[str, str], str] = {
            (project, test_id): name for project, test_id, name in names
        }

    def print_incident(self, incident: Row) -> None:
        screen = self._screen
        rows = self._rows.filter(incident_id=incident["incident_id"])
        screen.line()
        print_heading(screen, incident)
        for fact in _facts(incident):
            screen.paragraph(fact, indent=2)
        tests = self._listed.filter(incident_id=incident["incident_id"]).to_dicts()
        width = self._sparkline_width(tests)
        keys = ["runner", "environment", "metric", "verdict", "status", "is_counted"]
        for values, group in rows.group_by(keys, maintain_order=True):
            shown = [row for row in tests if tuple(row[key] for key in keys) == values]
            self._print_tests(group, shown, width)

    def print_in_brief(self, incidents: pl.DataFrame) -> None:
        if incidents.is_empty():
            return
        self._screen.line()
        self._screen.paragraph(Styled("The rest in brief; --incident ID shows one.", bold=True))
        for incident in incidents.head(MOST_INCIDENTS_IN_BRIEF).iter_rows(named=True):
            rows = self._rows.filter(incident_id=incident["incident_id"])
            worst = rows.row(0, named=True)
            others = rows.filter(is_counted=worst["is_counted"])["test_id"].n_unique() - 1
            tests = self._name(worst) + f" and {others:,} more" * bool(others)
            tests += f"; cause: {cause(incident)}" * (incident["cause"] != "unknown")
            print_heading(self._screen, incident)
            self._screen.entry([change(worst)], tests)
        self._print_rest(incidents.height - MOST_INCIDENTS_IN_BRIEF, "--format csv")

    def print_noise(self) -> None:
        noisy = self._rows.filter(verdict="noisy")
        if noisy.is_empty():
            return
        self._screen.line()
        self._screen.paragraph(Styled("Dismissed as noise, largest first", bold=True))
        for row in noisy.head(MOST_NOISY_DROPS).iter_rows(named=True):
            self._screen.entry([change(row)], self._name(row))
            why = f"{lane(row)} at {short_sha(row['commit_sha'])}. {sentence(row['reason'])}"
            self._screen.paragraph(Styled(why, dim=True), indent=CHANGE_WIDTH)
        self._print_rest(noisy.height - MOST_NOISY_DROPS, "--format csv")

    def _print_tests(self, group: pl.DataFrame, shown: Sequence[Row], width: int) -> None:
        first = group.row(0, named=True)
        states = dict.fromkeys([first["verdict"], first["status"]])
        heading = (
            f"{lane(first)}, {first['metric']}: {counted(group.height, 'test')}"
            f" {joined(state for state in states if state != 'open')}"
        )
        if not shown:
            more = f"--incident {first['incident_id']}"
            heading += f", worst {percent(first['change_pct'])} ({more})"
        self._screen.paragraph(heading, indent=2)
        for row in shown:
            back = f" (back at {short_sha(row['recovered_sha'])})" if row["recovered_sha"] else ""
            self._screen.entry(
                [change(row), *step_sparkline(self._screen, row, width)], self._name(row) + back
            )
        if shown:
            self._print_rest(group.height - len(shown), f"--incident {first['incident_id']}")

    def _print_rest(self, count: int, option: str) -> None:
        if count > 0:
            rest = Styled(f"and {count:,} more ({option})", dim=True)
            self._screen.paragraph(rest, indent=CHANGE_WIDTH)

    def _sparkline_width(self, rows: Sequence[Row]) -> int:
        """As wide as the names allow, leaving aside those that must wrap in any case."""
        rooms = [self._screen.width - CHANGE_WIDTH - len(self._name(row)) - 1 for row in rows]
        enough = [room for room in rooms if room >= NARROWEST_SPARKLINE]
        return min(*enough, WIDEST_SPARKLINE) if enough else NARROWEST_SPARKLINE

    def _name(self, row: Row) -> str:
        return self._names[row["project"], row["test_id"]]


def _facts(incident: Row) -> list[str]:
    suspects = listed(f"#{pr}" for pr in incident["named_prs"])
    if incident["commits"] == 1 and f"({suspects})" in (incident["suspect_title"] or ""):
        suspects = ""
    facts = {
        "": sentence(incident["reason"]),
        "Cause: ": f"{cause(incident)}. {sentence(incident['cause_reason'])}",
        **_commit(incident),
        "Suspects: ": suspects,
        **decision(incident),
    }
    return [label + text for label, text in facts.items() if text]


def _commit(incident: Row) -> dict[str, str]:
    """The label says no more of the commit than is known."""
    if incident["culprit_sha"]:
        return {
            "Proven commit: ": f"{short_sha(incident['culprit_sha'])}"
            f" {incident['suspect_title'] or ''}"
        }
    if incident["commits"] is None:
        return {"First measured at: ": incident["commit_title"]}
    if incident["suspect_sha"] is None:
        if (count := incident["suspects"] or 0) < 2:
            return {}
        return {
            "Range: ": f"{incident['commits']:,} commits, of which {count:,} could have done it."
        }
    commit = f"{short_sha(incident['suspect_sha'])} {incident['suspect_title'] or ''}"
    if incident["commits"] == 1:
        is_to_blame = incident["cause"] in ("code", "benchmark")
        return {"Commit: " if is_to_blame else "Only commit in the range: ": commit}
    label = "Only suspect among" if incident["suspects"] == 1 else "Likeliest of"
    return {f"{label} {counted(incident['commits'], 'commit')}: ": commit}
