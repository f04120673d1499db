"""An event in words, for any medium."""

import hashlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..markup import shortened

# A row of sql/notify/outbox.sql.
Event = dict[str, Any]

MOST_NAMES = 5
LONGEST_NAME = 100
LONGEST_PROSE = 400


class Message(NamedTuple):
    """One request's worth of news."""

    events: list[Event]  # that it settles, all of one thread; the last is the one that it tells
    title: str
    text: str
    number: int | None = None  # of its issue or pull request, if that is known yet

    @property
    def thread(self) -> str:
        return str(self.events[0]["opening_event_id"])

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.title}\n{self.text}".encode()).hexdigest()[:16]


class Style(NamedTuple):
    """How a medium keeps users' text from acting as markup."""

    name: Callable[[str], str]
    prose: Callable[[str], str]


def headline(event: Event, style: Style) -> str:
    project, where = _name(event["project"], style), _where(event, style)
    if event["kind"] == "stopped":
        if event["test_ids"]:
            return f"{project}: {_tests(event, style)} stopped reporting{where}"
        return f"{project}: runner {_runners(event, style)} stopped reporting"
    is_one = len(event["test_ids"]) == 1
    is_single = is_one and len(event["runners"]) == 1
    size = f"{'' if is_single else 'up to '}{-event['worst_change_pct']:.1f}% worse"
    tests, (now, then) = _tests(event, style), ("is", "was") if is_one else ("are", "were")
    what = "Suite-wide slowdown" if event["is_suite_wide"] else "Regression"
    return {
        "confirmed": f"{what} in {project}: {tests} {now} {size}{where}",
        "reopened": f"{what} is back in {project}: {tests} {now} {size}{where}",
        "worsened": f"Worse than acknowledged in {project}: {tests} {now} {size}{where}",
        "proven": f"Culprit proven in {project}: {tests} {now} {size}{where}",
        "recovered": f"Recovered in {project}: {tests} {then} {size}{where}",
        "withdrawn": f"Withdrawn in {project}: {tests} seemed {size}{where}",
    }[event["kind"]]


def details(event: Event, style: Style) -> Iterator[str]:
    """Nothing here counts the runs since, so that an issue is edited only when there is news."""
    if event["kind"] == "recovered":
        since = event["recovered_ref"]
        yield f"Back at the old level{f' since {_name(since, style)}' if since else ''}."
    if event["kind"] == "withdrawn":
        yield f"Why: {event['withdrawn_reason'] or 'its drop was not found for a while'}."
    if len(tests := event["test_ids"]) > 1:
        yield f"Tests: {_some_of(event['test_names'], len(tests), style)}"
        if (typical := event["typical_change_pct"]) is not None:
            yield f"Size: {event['worst_change_pct']:+.1f}% at worst, {typical:+.1f}% typically"
    if event["kind"] == "stopped":
        if event["previous_ref"]:
            yield f"Last measured at {_name(event['previous_ref'], style)}."
        return
    yield _range(event, style)
    if event["cause"] and event["kind"] != "withdrawn":
        doubt = "" if event["is_cause_proven"] or event["cause"] == "unknown" else ", not proven"
        yield f"Cause: {event['cause']}{doubt}. {_prose(event['cause_reason'], style)}"
        if event["culprit_ref"]:
            yield f"Proven commit: {_name(event['culprit_ref'], style)}"
        if prs := event["named_prs"]:
            label = "Suspect: pull request" if len(prs) == 1 else "Suspects: pull requests"
            yield f"{label} {_some_of(list(map(str, prs)), len(prs), Style(str, str))}"


def report_link(event: Event, report_url: str | None) -> str | None:
    """The incident's page or, if it has none, the report's first."""
    if report_url is None:
        return None
    incident = event["incident_id"]
    return report_url.partition("#")[0] + (f"#/incident?id={incident}" if incident else "")


def next_step(event: Event) -> str:
    incident = event["incident_id"]
    return f"benchhouse explain {incident}" if incident else "benchhouse regressions"


def _range(event: Event, style: Style) -> str:
    if not (event["previous_ref"] and event["commit_ref"]):
        return "Range: the runs name no commits"
    last, commits = _name(event["commit_ref"], style), event["commits"]
    span = f"Range: after {_name(event['previous_ref'], style)}, up to {last}"
    if event["is_order_guessed"]:
        return f"{span}, in an order that is guessed from pull request numbers"
    if commits == 1 and event["commit_title"]:
        return f"{span} (one commit: {_prose(event['commit_title'], style)})"
    return f"{span} ({commits:,} commits)" if commits and commits > 1 else span


def _tests(event: Event, style: Style) -> str:
    count = len(event["test_ids"])
    return _name(event["test_names"][0], style) if count == 1 else f"{count:,} tests"


def _where(event: Event, style: Style) -> str:
    is_unnamed = event["runners"] == ["default"] and not event["environment"]
    return "" if is_unnamed else f" on {_runners(event, style)}"


def _runners(event: Event, style: Style) -> str:
    runners = _some_of(event["runners"], len(event["runners"]), style)
    return f"{runners} ({_name(event['environment'], style)})" if event["environment"] else runners


def _some_of(names: list[str], total: int, style: Style) -> str:
    *others, last = [_name(name, style) for name in names[:MOST_NAMES]] + (
        [f"{total - MOST_NAMES:,} more"] if total > MOST_NAMES else []
    )
    return f"{', '.join(others)} and {last}" if others else last


def _name(name: str, style: Style) -> str:
    return style.name(shortened(name, LONGEST_NAME))


def _prose(text: str, style: Style) -> str:
    return style.prose(shortened(text, LONGEST_PROSE))
