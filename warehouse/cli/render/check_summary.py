"""What the terminal and the pull request comment both say about a check."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from .output import counted
from .wording import Row, joined, lane, percent, quantity, sentence, short_sha

if TYPE_CHECKING:
    import polars as pl

    from ...query.gate import Check

# Each verdict's title, gravest first. What does not call for a decision is folded away.
OPEN_SECTIONS = {
    "over_limit": "Past their limit",
    "regression": "Regressions",
    "failed": "Failed to run",
    "accepted": "Accepted slowdowns",
}
FOLDED_SECTIONS = {
    "unjudged": "Too little to judge",
    "muted": "Muted",
    "suite_wide": "Slower with the whole suite",
    "noisy": "Slower, but within the noise",
    "improved": "Improved",
    "new": "New",
    "skipped": "Skipped",
}

PASSED = "Passed: no credible regression"
MOST_NAMED = 5
MOST_ADVISED_RUNS = 30


class Section(NamedTuple):
    title: str
    rows: list[Row]
    is_folded: bool


def headline(outcome: Check, quoted: Callable[[str], str] = str) -> str:
    """The first line. Tests' names pass through `quoted`; the rest needs no escaping."""
    verdicts = Counter(outcome.results["verdict"])
    suites = Counter(outcome.suites["verdict"])
    if not outcome.passed:
        causes = {
            counted(verdicts["regression"], "credible regression"): verdicts["regression"],
            f"{counted(verdicts['over_limit'], 'result')} past a limit": verdicts["over_limit"],
            "the whole suite is slower": suites["regression"],
        }
        return f"Failed: {joined(text for text, count in causes.items() if count)}."
    doubts = [*_doubt_of_tests(outcome, quoted), *_doubt_of_suite(outcome)]
    has_nothing_to_compare = outcome.results["judged_by"].is_null().all()
    unjudged = verdicts["unjudged"] + verdicts["new"] * has_nothing_to_compare
    caveats = {
        "a slowdown of the whole suite was accepted": suites["accepted"],
        f"{counted(verdicts['accepted'], 'slowdown')} accepted": verdicts["accepted"],
        f"{counted(verdicts['failed'], 'benchmark')} failed to run": verdicts["failed"],
        f"{counted(unjudged, 'result')} could not be judged": unjudged,
    }
    opening = "Passed: no result is past its limit" if has_nothing_to_compare else PASSED
    verdict = "; ".join([opening, *(text for text, count in caveats.items() if count)])
    return verdict + (f", but the check {' It also '.join(doubts)}" if doubts else ".")


def _doubt_of_tests(outcome: Check, quoted: Callable[[str], str]) -> list[str]:
    rows = _doubtful(outcome)
    if not rows:
        return []
    worst = {row["name"]: row["change_pct"] for row in reversed(rows)}
    names = [
        f"{quoted(name)} ({percent(worst[name])})" for name in sorted(worst, key=worst.__getitem__)
    ]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1:,} more"]
    sizes = [row["detectable_pct"] for row in rows if row["detectable_pct"] is not None]
    sight = f"there it could only see a drop of {_span(sizes)}%" if sizes else "noise is unknown"
    return [
        f"cannot tell whether {joined(names)} got worse: {sight}."
        f" Run {'it' if len(names) == 1 else 'them'}"
        f" {_more_times(row['more_runs'] for row in rows)}, in turn with the baseline."
    ]


def _doubt_of_suite(outcome: Check) -> list[str]:
    suites = [suite for suite in runs(outcome) if suite["more_runs"]]
    if not suites:
        return []
    drops = _span(-suite["suite_change_pct"] for suite in suites)
    sizes = [suite["suite_detectable_pct"] for suite in suites]
    sight = "no size would tell them apart" if None in sizes else f"it could see {_span(sizes)}%"
    return [
        f"cannot tell why the whole suite is {drops}% slower, which may be the host: {sight}."
        f" Run the suite {_more_times(suite['more_runs'] for suite in suites)},"
        " in turn with the baseline on one host."
    ]


def _span(figures: Iterable[float]) -> str:
    low, *others = sorted({round(figure) for figure in figures})
    return f"{low} to {others[-1]}" if others else str(low)


def _more_times(counts: Iterable[int]) -> str:
    counts = list(counts)
    if min(counts) > MOST_ADVISED_RUNS:
        return f"at least {MOST_ADVISED_RUNS} more times"
    span = _span(min(count, MOST_ADVISED_RUNS) for count in counts)
    beyond = " or" * (max(counts) > MOST_ADVISED_RUNS)
    return f"about {span}{beyond} more time{'s' * (span != '1')}"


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
    """The results by verdict, worst first. Those to measure again come out of the folds."""
    settled = outcome.results.filter(~_is_doubtful(outcome))

    def by_verdict(titles: dict[str, str], is_folded: bool) -> list[Section]:
        return [
            Section(title, _named(outcome, settled.filter(verdict=verdict)), is_folded)
            for verdict, title in titles.items()
        ]

    found = [
        *by_verdict(OPEN_SECTIONS, is_folded=False),
        Section("Cannot tell", _doubtful(outcome), is_folded=False),
        *by_verdict(FOLDED_SECTIONS, is_folded=True),
    ]
    return [
        each._replace(title=f"{each.title} ({len(each.rows):,})") for each in found if each.rows
    ]


def _doubtful(outcome: Check) -> list[Row]:
    return _named(outcome, outcome.results.filter(_is_doubtful(outcome)).sort("change_pct"))


def _is_doubtful(outcome: Check) -> pl.Series:
    """A check that failed has something surer to show."""
    return outcome.results["more_runs"].is_not_null() & outcome.passed


def _named(outcome: Check, results: pl.DataFrame) -> list[Row]:
    """The rows, each with a `name` that tells it from the others."""
    has_metrics = outcome.results["metric"].n_unique() > 1
    return [
        row | {"name": row["short_id"] + f" ({row['metric']})" * has_metrics}
        for row in results.iter_rows(named=True)
    ]


def runs(outcome: Check) -> list[Row]:
    """The judged runs, with those that slowed as a whole first."""
    return sorted(outcome.suites.to_dicts(), key=lambda suite: suite["verdict"] == "unchanged")


def run_name(suite: Row) -> str:
    pr = f" PR {suite['pr']}" if suite["pr"] else ""
    commit = f" at {short_sha(suite['commit_sha'])}" if suite["commit_sha"] else ""
    repeats = f", {suite['repeats']} runs" if suite["repeats"] > 1 else ""
    target = f" for {suite['branch']}" if suite["branch"] else ""
    return f"{suite['project']}{pr}{commit}{target} on {lane(suite)}{repeats}"


def run_note(suite: Row) -> str:
    note = sentence(suite["reason"])
    if (size := suite["detectable_pct"]) is None:
        return note
    return f"{note} In a typical test the check could see a drop of {size:.1f}%."


def why(row: Row) -> str:
    if row["verdict"] == "over_limit":
        return f"its limit is {quantity(row['limit_value'], row['unit'])}"
    advice = f"; run it {_more_times([row['more_runs']])}" if row["more_runs"] else ""
    return f"{row['reason']}{advice}"


def movement(row: Row) -> str:
    values = (quantity(row[column], row["unit"]) for column in ("baseline_value", "value"))
    return " to ".join(filter(None, values)) or "no value"
