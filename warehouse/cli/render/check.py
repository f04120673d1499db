"""A check in the terminal, and as a comment. A pull request's author chooses its tests' names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ...markup import ZERO_WIDTH_SPACE, shortened, unlinked
from .screen import MOST_LISTED, and_more, echo, grid, heading, markdown_text, plain, say
from .wording import (
    Row,
    counted,
    movement,
    on,
    percent,
    place,
    quantity,
    runner_name,
    sentences,
    short_sha,
)

if TYPE_CHECKING:
    from ...query.gate import Check

COLOURS = {"passed": "green", "failed": "red", "inconclusive": "yellow"}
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

# GitHub's limit is in characters. Bytes are counted here, which is safe however it counts them.
COMMENT_LIMIT = 65_536
# Kept free for the comment's marker, and the headings and counts that follow the last row to fit.
RESERVED = 4_000
LONGEST_TEXT = 300
MOST_NOTES = 20
MOST_FOLDED_ROWS = 100
TABLE_HEAD = "| Test | Runner | Change | Values | Why |\n|---|---|--:|---|---|\n"


def print_check(outcome: Check) -> None:
    echo(_headline(outcome), COLOURS[outcome.verdict])
    notes = [f"{name}: {note}" if name else note for name, note in _runs(outcome)]
    say(*notes[:MOST_LISTED], indent=2)
    for title, rows, is_folded in _sections(outcome):
        if is_folded:
            continue
        heading(title)
        for row in rows[:MOST_LISTED]:
            change = (percent(row["change_pct"]).rjust(6), "bold")
            name = row["name"] + (on(runner_name(row)) if outcome.suites.height > 1 else "")
            grid([[change, name], ["", (sentences(f"{_values(row)}; {_why(row)}"), "dim")]])
        and_more(len(rows) - MOST_LISTED, "--format csv")
    say("", _tally(outcome), *((advice, "dim") for advice in _advice(outcome)))


def comment(outcome: Check) -> str:
    headline = _headline(outcome).removesuffix(".")
    text = f"### Benchmarks {headline[0].lower()}{headline[1:]}\n\n"
    notes = [f"- {_code(name or 'The suite')}: {_prose(note)}\n" for name, note in _runs(outcome)]
    notes += [f"- Warning: {_prose(warning)}\n" for warning in outcome.warnings]
    text += _what_fits(notes[:MOST_NOTES], len(notes), room=COMMENT_LIMIT // 4)
    text += "".join(f"\n{line}\n" for line in [_tally(outcome), *_advice(outcome)])
    for title, rows, is_folded in _sections(outcome):
        lines = map(_table_row, rows[:MOST_FOLDED_ROWS] if is_folded else rows)
        room = COMMENT_LIMIT - RESERVED - len(text.encode())
        table = TABLE_HEAD + _what_fits(lines, len(rows), room)
        if is_folded:
            text += f"\n<details><summary>{title}</summary>\n\n{table}\n</details>\n"
        else:
            text += f"\n#### {title}\n\n{table}"
    return text


def _headline(outcome: Check) -> str:
    """The first line. It names no test, so it needs no escaping."""
    rows, suites = Counter(outcome.results["verdict"]), Counter(outcome.suites["verdict"])
    has_evidence = outcome.results["judged_by"].count()
    doubts = f"{rows['inconclusive']:,} of {counted(outcome.results.height, 'result')}"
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
            f"a slowdown cannot be ruled out in {doubts}": rows["inconclusive"],
            "no result has a baseline or a history": not has_evidence and rows["new"],
        },
        "passed": {
            "no credible regression" if has_evidence else "no result is past its limit": True,
            f"{counted(rows['accepted'], 'slowdown')} accepted": rows["accepted"],
            "a slowdown of the whole suite accepted": suites["accepted"],
        },
    }
    said = "; ".join(text for text, is_so in causes[outcome.verdict].items() if is_so)
    return sentences(f"{outcome.verdict}: {said or 'most tests are slower, which may be the host'}")


def _runs(outcome: Check) -> Iterator[tuple[str, str]]:
    """The name of each judged run and a note on it, with those that slowed as a whole first."""
    for suite in sorted(outcome.suites.to_dicts(), key=lambda row: row["verdict"] == "unchanged"):
        names = [
            place(suite),
            suite["pr"] and f"PR {suite['pr']}",
            suite["commit_sha"] and short_sha(suite["commit_sha"]),
            suite["branch"] and f"for {suite['branch']}",
            suite["repeats"] > 1 and f"{suite['repeats']} runs",
        ]
        facts = [] if suite["suite_change_pct"] is None else [suite["reason"]]
        if (size := suite["detectable_pct"]) is not None:
            facts.append(f"a typical test would have to drop {size:.1f}% to fail")
        yield ", ".join(filter(None, names)), sentences("; ".join(facts) or suite["reason"])


def _sections(outcome: Check) -> Iterator[tuple[str, list[Row], bool]]:
    """Each verdict's title, its results with a `name` to tell them by, and whether to fold it."""
    has_metrics = outcome.results["metric"].n_unique() > 1
    for verdict, title in (OPEN_SECTIONS | FOLDED_SECTIONS).items():
        rows: list[Row] = [
            row | {"name": row["short_id"] + (f" ({row['metric']})" if has_metrics else "")}
            for row in outcome.results.filter(verdict=verdict).to_dicts()
        ]
        # A check that failed has something surer to show than its doubts.
        is_folded = verdict in FOLDED_SECTIONS or (verdict == "inconclusive" and not outcome.passed)
        if rows:
            yield f"{title} ({len(rows):,})", rows, is_folded


def _values(row: Row) -> str:
    if row["value"] is None:
        return "no value"
    statistic = f", by each run's {row['statistic']} time" if row["statistic"] else ""
    return movement(row["baseline_value"], row["value"], row["unit"]) + statistic


def _why(row: Row) -> str:
    if row["verdict"] == "over_limit":
        return f"its limit is {quantity(row['limit_value'], row['unit'])}"
    return str(row["reason"])


def _tally(outcome: Check) -> str:
    counts = [
        counted(count, verdict) if verdict == "regression" else f"{count:,} {verdict}"
        for verdict, count in Counter(outcome.results["verdict"]).items()
    ]
    return f"{counted(outcome.results.height, 'result')}: {', '.join(counts)}."


def _advice(outcome: Check) -> Iterator[str]:
    more_runs = max(
        filter(None, [*outcome.results["more_runs"], *outcome.suites["more_runs"]]), default=0
    )
    if "regression" in outcome.suites["verdict"]:
        yield "If that is intended, pass --accept '*'."
    elif "regression" in outcome.results["verdict"]:
        yield "If that is intended, pass --accept PATTERN."
    elif outcome.verdict == "inconclusive" and more_runs:
        yield f"To settle it, measure both sides in turn about {counted(more_runs, 'more time')}."
        yield "`check --against` does that, for as long as its --budget allows."


def _table_row(row: Row) -> str:
    names = [_code(row["name"]), _code(runner_name(row) or "default")]
    cells = [*names, percent(row["change_pct"]), _prose(_values(row)), _prose(_why(row))]
    return f"| {' | '.join(cells)} |\n"


def _what_fits(lines: Iterable[str], total: int, room: int) -> str:
    kept = []
    for line in lines:
        if (room := room - len(line.encode())) < 0:
            break
        kept.append(line)
    rest = total - len(kept)
    return "".join(kept) + (f"\n{rest:,} more not shown.\n" if rest else "")


def _code(text: str) -> str:
    """A code span, in which GitHub acts on nothing but a table's own pipes."""
    text = shortened(plain(text), LONGEST_TEXT)
    text = text.replace("\\|", f"\\{ZERO_WIDTH_SPACE}|").replace("|", "\\|")
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _prose(text: str) -> str:
    return markdown_text(unlinked(shortened(text, LONGEST_TEXT)))
