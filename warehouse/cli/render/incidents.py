"""The table that `regressions` prints: incidents with their evidence, gravest first."""

from collections.abc import Sequence

import polars as pl

from ...query.evidence import INCIDENTS_IN_FULL, WIDEST_SPARKLINE, Briefing
from ...query.lookup import listed, short_names
from ...query.questions import Filters
from . import coverage
from .drawing import glyphs, sparkline
from .output import counted
from .screen import Screen, Span, Styled
from .wording import VERDICT_COLOURS, Row, joined, lane, percent, sentence, short_sha

MOST_INCIDENTS_IN_BRIEF = 20
MOST_NOISY_DROPS = 20
CHANGE_WIDTH = 9
NARROWEST_SPARKLINE = 8


def print_briefing(found: Briefing, filters: Filters) -> None:
    screen = Screen()
    screen.paragraph(Styled(coverage.headline(found, filters), bold=True))
    for line in coverage.freshness(found.series):
        screen.paragraph(Styled(line, dim=True))
    page = _Page(screen, found)
    for incident in found.incidents.head(INCIDENTS_IN_FULL).iter_rows(named=True):
        page.print_incident(incident)
    page.print_in_brief(found.incidents.slice(INCIDENTS_IN_FULL))
    page.print_noise()
    screen.line()
    for line in (
        *coverage.drift(found.series),
        *coverage.dismissed(found),
        *coverage.caveats(found, filters),
    ):
        screen.paragraph(line)
    if (found.incidents["status"] == "open").any():
        advice = "Down is worse. Next: `benchhouse trend TEST`, or `benchhouse ack ID --note WHY`."
        screen.paragraph(Styled(advice, dim=True))


class _Page:
    def __init__(self, screen: Screen, found: Briefing) -> None:
        self._screen = screen
        self._rows = found.slowdowns.filter("is_chosen")
        self._listed = found.listed
        self._names = {
            project: short_names(group["test_id"])
            for (project,), group in found.series.group_by("project")
        }

    def print_incident(self, incident: Row) -> None:
        screen = self._screen
        rows = self._rows.filter(incident_id=incident["incident_id"])
        screen.line()
        screen.entry(_label(incident), Styled(_whereabouts(incident), bold=True))
        for fact in _facts(incident):
            screen.paragraph(fact, indent=2)
        tests = self._listed.filter(incident_id=incident["incident_id"]).to_dicts()
        width = self._sparkline_width(tests)
        keys = ["runner", "environment", "metric", "verdict", "status"]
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
            worst, others = rows.row(0, named=True), rows["test_id"].n_unique() - 1
            tests = self._name(worst) + f" and {others:,} more" * bool(others)
            self._screen.entry(_label(incident), _whereabouts(incident))
            self._screen.entry([_change(worst)], tests)
        self._print_rest(incidents.height - MOST_INCIDENTS_IN_BRIEF, "--format csv")

    def print_noise(self) -> None:
        noisy = self._rows.filter(verdict="noisy")
        if noisy.is_empty():
            return
        self._screen.line()
        self._screen.paragraph(Styled("Dismissed as noise, largest first", bold=True))
        for row in noisy.head(MOST_NOISY_DROPS).iter_rows(named=True):
            self._screen.entry([_change(row)], self._name(row))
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
            self._screen.entry([_change(row), *self._sparkline(row, width)], self._name(row) + back)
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

    def _sparkline(self, row: Row, width: int) -> list[Span]:
        """The commits on either side of the change, with those after it in colour."""
        step = min(len(row["before"]), max(width // 2, width - len(row["after"])))
        values = (row["before"][len(row["before"]) - step :] + row["after"])[:width]
        line = sparkline(values, width, glyphs(self._screen).bars)
        return [line[:step], Styled(line[step:], VERDICT_COLOURS.get(row["verdict"])), " "]

    def _name(self, row: Row) -> str:
        return self._names[row["project"]][row["test_id"]]


def _label(incident: Row) -> list[Span]:
    status = incident["status"]
    state = incident["verdict"] + (f", {status}" if status in ("acknowledged", "muted") else "")
    return [
        Styled(f"Incident {incident['incident_id']}  ", bold=True),
        Styled(f"{state}  ", VERDICT_COLOURS.get(incident["verdict"]), bold=True),
    ]


def _whereabouts(incident: Row) -> str:
    shas = incident["previous_sha"], incident["commit_sha"]
    commits = "..".join(map(short_sha, shas)) if all(shas) else short_sha(shas[1])
    day = f"  {incident['measured_at']:%Y-%m-%d}" if incident["measured_at"] else ""
    return f"{incident['project']}  {commits}{day}"


def _facts(incident: Row) -> list[str]:
    suspects = listed(f"#{pr}" for pr in incident["suspect_prs"] or ())
    facts = {
        "Commit: ": incident["commit_title"],
        "Suspects: ": suspects,
        "": sentence(incident["reason"]),
        "Note: ": incident["note"],
    }
    return [label + text for label, text in facts.items() if text]


def _change(row: Row) -> str:
    return f"{percent(row['change_pct'])} ".rjust(CHANGE_WIDTH)
