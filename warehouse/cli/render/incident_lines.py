"""The lines of an incident that `regressions` and `explain` share."""

from .drawing import glyphs, sparkline
from .screen import Screen, Span, Styled
from .wording import VERDICT_COLOURS, Row, commit_range, dated_at, percent

CHANGE_WIDTH = 9


def print_heading(screen: Screen, incident: Row) -> None:
    states = dict.fromkeys(
        [incident["verdict"], incident["status"], "stale" * incident["is_stale"]]
    )
    state = ", ".join(state for state in states if state not in ("open", ""))
    day = f"  {time:%Y-%m-%d}" if (time := dated_at(incident)) else ""
    screen.entry(
        [
            Styled(f"Incident {incident['incident_id']}  ", bold=True),
            Styled(f"{state}  ", VERDICT_COLOURS.get(incident["verdict"]), bold=True),
        ],
        Styled(f"{incident['project']}  {commit_range(incident)}{day}", bold=True),
    )


def decision(incident: Row) -> dict[str, str]:
    """What was recorded with `ack`, by its label."""
    fields = ("owner", "link", "note")
    return {f"{field.capitalize()}: ": incident[field] for field in fields if incident[field]}


def change(row: Row) -> str:
    return f"{percent(row['change_pct'])} ".rjust(CHANGE_WIDTH)


def step_sparkline(screen: Screen, row: Row, width: int) -> list[Span]:
    """The commits on either side of the change, with those after it in colour."""
    step = min(len(row["before"]), max(width // 2, width - len(row["after"])))
    values = (row["before"][len(row["before"]) - step :] + row["after"])[:width]
    line = sparkline(values, width, glyphs(screen).bars)
    return [line[:step], Styled(line[step:], VERDICT_COLOURS.get(row["verdict"])), " "]
