"""What the terminal and the pull request comment both say about a check."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from ...query.lookup import short_names
from .output import counted
from .wording import Row, joined, lane, quantity, short_sha

if TYPE_CHECKING:
    from ...query.gate import Check

# Each verdict's title, gravest first. What does not call for a decision is folded away.
OPEN_SECTIONS = {
    "regression": "Regressions",
    "failed": "Failed to run",
    "accepted": "Accepted slowdowns",
}
FOLDED_SECTIONS = {
    "unjudged": "Too little history to judge",
    "muted": "Muted",
    "suite_wide": "Slower with the whole suite",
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
    verdicts = Counter(outcome.results["verdict"])
    suites = Counter(outcome.suites["verdict"])
    if not outcome.passed:
        causes = [counted(verdicts["regression"], "credible regression")] * (
            "regression" in verdicts
        )
        causes += ["the whole suite is slower"] * ("regression" in suites)
        return f"Failed: {joined(causes)}."
    caveats = {
        "the whole suite is slower, which may be the host": suites["suite_wide"],
        "a slowdown of the whole suite was accepted": suites["accepted"],
        f"{counted(verdicts['accepted'], 'slowdown')} accepted": verdicts["accepted"],
        f"{counted(verdicts['failed'], 'benchmark')} failed to run": verdicts["failed"],
        f"{counted(verdicts['unjudged'], 'result')} could not be judged": verdicts["unjudged"],
    }
    parts = ["Passed: no credible regression", *(text for text, count in caveats.items() if count)]
    return "; ".join(parts) + "."


def tally(outcome: Check) -> str:
    verdicts = Counter(outcome.results["verdict"])
    order = [*OPEN_SECTIONS, *FOLDED_SECTIONS, "unchanged"]
    counts = ", ".join(f"{verdicts[name]:,} {name}" for name in order if verdicts[name])
    return f"{counted(outcome.results.height, 'result')}: {counts}."


def sections(outcome: Check) -> list[Section]:
    """The results by verdict, worst first, each with a `name` that tells it from the others."""
    results = outcome.results
    names = short_names(results["test_id"])
    has_metrics = results["metric"].n_unique() > 1
    found = []
    for verdict, title in (OPEN_SECTIONS | FOLDED_SECTIONS).items():
        rows: list[Row] = [
            row | {"name": names[row["test_id"]] + f" ({row['metric']})" * has_metrics}
            for row in results.filter(verdict=verdict).iter_rows(named=True)
        ]
        if rows:
            found.append(Section(f"{title} ({len(rows):,})", rows, verdict in FOLDED_SECTIONS))
    return found


def runs(outcome: Check) -> list[Row]:
    """The judged runs, with those that slowed as a whole first."""
    return sorted(outcome.suites.to_dicts(), key=lambda suite: suite["verdict"] == "unchanged")


def run_name(suite: Row) -> str:
    pr = f" PR {suite['pr']}" if suite["pr"] else ""
    commit = f" at {short_sha(suite['commit_sha'])}" if suite["commit_sha"] else ""
    return f"{suite['project']}{pr}{commit} on {lane(suite)}"


def movement(row: Row) -> str:
    values = (quantity(row[column], row["unit"]) for column in ("baseline_value", "value"))
    return " to ".join(filter(None, values)) or "no value"
