"""What the terminal and the pull request comment both say about a check."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from .output import counted
from .wording import Row, place, quantity, sentence, short_sha

if TYPE_CHECKING:
    from ...query.gate import Check

# Each verdict's title, gravest first. What does not call for a decision is folded away.
OPEN_SECTIONS = {
    "over_limit": "Past their limit",
    "regression": "Regressions",
    "failed": "Failed to run",
    "inconclusive": "Inconclusive",
    "suite_wide": "Slower with the whole suite",
    "accepted": "Accepted slowdowns",
}
FOLDED_SECTIONS = {
    "muted": "Muted",
    "noisy": "Slower, but within the noise",
    "improved": "Improved",
    "new": "New",
    "skipped": "Skipped",
}


class Section(NamedTuple):
    title: str
    rows: list[Row]
    is_folded: bool


def headline(outcome: Check) -> str:
    """The first line. It names no test, so it needs no escaping."""
    rows, suites = Counter(outcome.results["verdict"]), Counter(outcome.suites["verdict"])
    has_evidence = outcome.results["judged_by"].count()
    causes: dict[str, dict[str, object]] = {
        "failed": {
            counted(rows["regression"], "credible regression"): rows["regression"],
            f"{counted(rows['over_limit'], 'result')} past a limit": rows["over_limit"],
            "the whole suite is slower": suites["regression"],
        },
        "inconclusive": {
            f"{counted(len(outcome.failed_jobs), 'benchmark job')} failed": outcome.failed_jobs,
            f"{counted(rows['failed'], 'benchmark')} failed to run": rows["failed"],
            "the whole suite is slower, which may be the host": suites["suite_wide"],
            f"a slowdown cannot be ruled out in {rows['inconclusive']:,} of"
            f" {counted(outcome.results.height, 'result')}": rows["inconclusive"],
            "no result has a baseline or a history": not has_evidence and rows["new"],
        },
        "passed": {
            "no credible regression" if has_evidence else "no result is past its limit": 1,
            f"{counted(rows['accepted'], 'slowdown')} accepted": rows["accepted"],
            "a slowdown of the whole suite accepted": suites["accepted"],
        },
    }
    said = [text for text, count in causes[outcome.verdict].items() if count] or [
        "most tests are slower, which may be the host"
    ]
    return " ".join([f"{outcome.verdict.capitalize()}: {said[0]}.", *map(sentence, said[1:])])


def advice(outcome: Check) -> str | None:
    if "regression" in {*outcome.results["verdict"], *outcome.suites["verdict"]}:
        pattern = "'*'" if "regression" in outcome.suites["verdict"] else "PATTERN"
        return f"If that is intended, pass --accept {pattern}."
    more_runs = [
        *outcome.results["more_runs"].drop_nulls(),
        *outcome.suites["more_runs"].drop_nulls(),
    ]
    if outcome.verdict == "inconclusive" and more_runs:
        return (
            f"To settle it, measure both sides in turn"
            f" about {counted(max(more_runs), 'more time')}."
            " `check --against` does that until it is sure."
        )
    return None


def tally(outcome: Check) -> str:
    verdicts = Counter(outcome.results["verdict"])
    order = [*OPEN_SECTIONS, *FOLDED_SECTIONS, "unchanged"]
    counts = ", ".join(
        counted(count, name) if name == "regression" else f"{count:,} {name}"
        for name in order
        if (count := verdicts[name])
    )
    return f"{counted(outcome.results.height, 'result')}: {counts}."


def sections(outcome: Check) -> list[Section]:
    """The results by verdict, worst first. Each row has a `name` that tells it from the others."""
    has_metrics = outcome.results["metric"].n_unique() > 1
    found = []
    for verdict, title in (OPEN_SECTIONS | FOLDED_SECTIONS).items():
        rows: list[Row] = [
            row | {"name": row["short_id"] + f" ({row['metric']})" * has_metrics}
            for row in outcome.results.filter(verdict=verdict).iter_rows(named=True)
        ]
        # A check that failed has something surer to show than its doubts.
        is_folded = verdict in FOLDED_SECTIONS or (verdict == "inconclusive" and not outcome.passed)
        found += [Section(f"{title} ({len(rows):,})", rows, is_folded)] * bool(rows)
    return found


def runs(outcome: Check) -> list[Row]:
    """The judged runs, with those that slowed as a whole first."""
    return sorted(outcome.suites.to_dicts(), key=lambda suite: suite["verdict"] == "unchanged")


def run_name(suite: Row) -> str:
    pr = f", PR {suite['pr']}" if suite["pr"] else ""
    commit = f" at {short_sha(suite['commit_sha'])}" if suite["commit_sha"] else ""
    repeats = f", {suite['repeats']} runs" if suite["repeats"] > 1 else ""
    target = f" for {suite['branch']}" if suite["branch"] else ""
    return f"{place(suite)}{pr}{commit}{target}{repeats}"


def run_note(suite: Row) -> str:
    note = sentence(suite["reason"])
    if (size := suite["detectable_pct"]) is None:
        return note
    return f"{note} In a typical test the check could prove a drop of {size:.1f}%."


def why(row: Row) -> str:
    if row["verdict"] == "over_limit":
        return f"its limit is {quantity(row['limit_value'], row['unit'])}"
    return str(row["reason"])


def movement(row: Row) -> str:
    values = (quantity(row[column], row["unit"]) for column in ("baseline_value", "value"))
    statistic = f" by {row['statistic']} time" if row["statistic"] else ""
    return (
        (" to ".join(filter(None, values)) + statistic) if row["value"] is not None else "no value"
    )
