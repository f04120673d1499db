"""A check as a pull request comment. Whoever opens the pull request chooses the tests' names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ...markup import ZERO_WIDTH_SPACE, shortened, unlinked
from . import check_summary
from .output import markdown_text, plain
from .wording import Row, lane, percent

if TYPE_CHECKING:
    from ...query.gate import Check

# GitHub's limit is in characters. Bytes are counted here, which is safe however it counts them.
COMMENT_LIMIT = 65_536
# Kept free for the comment's marker, and the headings and counts that follow the last row to fit.
RESERVED = 4_000
LONGEST_TEXT = 300
MOST_NOTES = 20
MOST_FOLDED_ROWS = 100
TABLE_HEAD = "| Test | Runner | Change | Values | Why |\n|---|---|--:|---|---|\n"


def comment(outcome: Check) -> str:
    text = f"### Benchmarks {_uncapitalised(check_summary.headline(outcome))}\n\n"
    notes = [
        f"- {_code(check_summary.run_name(suite))}: {_prose(check_summary.run_note(suite))}\n"
        for suite in check_summary.runs(outcome)
    ]
    notes += [f"- Warning: {_prose(warning)}\n" for warning in outcome.warnings]
    text += _what_fits(notes[:MOST_NOTES], len(notes), room=COMMENT_LIMIT // 4)
    text += f"\n{_prose(check_summary.tally(outcome))}\n"
    if advice := check_summary.advice(outcome):
        text += f"\n{advice}\n"
    for title, rows, is_folded in check_summary.sections(outcome):
        lines = _table_rows(rows[:MOST_FOLDED_ROWS] if is_folded else rows)
        room = COMMENT_LIMIT - RESERVED - len(text.encode())
        table = TABLE_HEAD + _what_fits(lines, len(rows), room)
        if is_folded:
            text += f"\n<details><summary>{title}</summary>\n\n{table}\n</details>\n"
        else:
            text += f"\n#### {title}\n\n{table}"
    return text


def _table_rows(rows: Iterable[Row]) -> Iterator[str]:
    for row in rows:
        cells = [
            _code(row["name"]),
            _code(lane(row)),
            percent(row["change_pct"]),
            _prose(check_summary.movement(row)),
            _prose(check_summary.why(row)),
        ]
        yield f"| {' | '.join(cells)} |\n"


def _what_fits(lines: Iterable[str], total: int, room: int) -> str:
    kept = []
    for line in lines:
        room -= len(line.encode())
        if room < 0:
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


def _uncapitalised(text: str) -> str:
    return text[0].lower() + text[1:].removesuffix(".")
