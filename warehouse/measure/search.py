"""Finding the commit at which a test changed, among noise and commits that do not build."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, cycle
from typing import Any

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.errors import BenchhouseError

from ..engine.frames import fetch
from ..engine.sqlfiles import sql_text
from .against import MOST_PAIRS, in_turn, judge
from .bench import Bench, CommandError, Measured, relabelled

# A commit that is on neither side after so many runs is passed over.
MOST_RUNS_OF_A_COMMIT = 16
SAME = {"unchanged", "noisy"}  # the verdicts that rule out a large drop


class Search:
    """`commits` are in order, with the two ends. `verdicts` says which end each one is like.

    `incident` is a row of queries/bisect/incident.sql, or empty for a plain range.
    """

    def __init__(
        self,
        bench: Bench,
        connection: DuckDBPyConnection,
        commits: list[str],
        incident: dict[str, Any],
        pattern: str,
    ) -> None:
        self.commits = commits
        self.runs: dict[str, list[Measured]] = defaultdict(list)
        self.verdicts = {commits[0]: "old", commits[-1]: "new"}
        self.test: dict[str, Any] = {}  # that is followed, from the check that showed its change
        self.change_pct: float | None = None
        self.failures: list[CommandError] = []
        self._bench, self._connection, self._is_gain = bench, connection, False
        self._large_size = incident.get("large_size")
        self._wanted = {"pattern": pattern, "test_ids": incident.get("test_ids", [])}
        self._weights = {each["sha"]: each["weight"] for each in incident.get("weights", [])}

    def compare_ends(self) -> bool | None:
        """Whether the ends differ in a wanted test, which is then followed; None if unsure."""
        old, new = self.commits[0], self.commits[-1]
        wanted = None
        for pair in range(MOST_PAIRS):
            self._bench.report(f"Measuring both ends, pair {pair + 1}", 0, None)
            for sha in in_turn((old, new), pair):
                self.runs[sha].append(self._bench.measure(sha, wanted))
            wanted = self._judged(self.runs[new], self.runs[old])
            if wanted.is_empty():
                raise BenchhouseError("no test that both ends measure matches; check --test")
            moved = wanted.filter(pl.col("verdict").is_in(["regression", "improved"]))
            self.test = (moved if moved.height else wanted).row(0, named=True)
            if moved.height:
                self._is_gain = self.test["verdict"] == "improved"
                for sha in (old, new):
                    self.runs[sha] = [*map(self._narrowed, self.runs[sha])]
                return True
            # A gain is ruled out by the same test, with the sides swapped.
            if {*wanted["verdict"]} <= SAME:
                swapped = self._judged(self.runs[old], self.runs[new])
                if {*swapped["verdict"]} <= SAME:
                    self.verdicts[new] = "old"
                    return False
            if not self._bench.has_time():
                break
        return None

    def _judged(self, runs: Sequence[Measured], baselines: Sequence[Measured]) -> pl.DataFrame:
        """The gate's results for the wanted tests, the surest change first."""
        judge(self._connection, runs, baselines, large_size=self._large_size)
        return fetch(self._connection, sql_text("queries/bisect/wanted"), self._wanted)

    def find_culprit(self) -> bool:
        """Whether the bracket could be narrowed to one commit, and that confirmed."""
        doubted = set()
        while self._bench.has_time():
            old, new = self.bracket()
            between = self.commits[self.commits.index(old) + 1 : self.commits.index(new)]
            if untried := [sha for sha in between if sha not in self.verdicts]:
                self._place(self._likeliest_split(untried, new), old, new)
            elif between or (old, new) in doubted:
                break
            elif self._confirm(old, new):
                self.verdicts[new] = "culprit"
                return True
            else:  # one of the two was misplaced, and has now been measured more
                doubted.add((old, new))
                for sha in {old, new} - {self.commits[0], self.commits[-1]}:
                    self.verdicts[sha] = self._side_of(sha) or self.verdicts[sha]
        return False

    def bracket(self) -> tuple[str, str]:
        """The first commit like the new end, and the last before it that is like the old."""
        like_new = [sha for sha in self.commits if self.verdicts.get(sha) in ("new", "culprit")]
        new = like_new[0] if like_new else self.commits[-1]
        earlier = self.commits[: self.commits.index(new)]
        return [sha for sha in earlier if self.verdicts.get(sha) == "old"][-1], new

    def _likeliest_split(self, untried: list[str], new: str) -> str:
        """The commit that best halves the suspects' weight."""
        totals = list(accumulate(self._weights.get(sha, 1) for sha in [*untried, new]))
        imbalances = [abs(2 * total - totals[-1]) for total in totals[:-1]]
        return untried[imbalances.index(min(imbalances))]

    def _place(self, sha: str, old: str, new: str) -> None:
        left = self.commits.index(new) - self.commits.index(old)
        for other in self.commits[1:-1]:
            if other not in (old, new):
                self._bench.release(other)
        ends = cycle((self.commits[0], self.commits[-1]))
        self.verdicts[sha] = "skipped"
        for number in range(1, MOST_RUNS_OF_A_COMMIT + 1):
            self._bench.report(f"Measuring {sha[:7]}, with {left:,} commits left", 0, None)
            try:
                self._measure(sha)
            except CommandError as error:
                self.failures.append(error)
                return
            if side := self._side_of(sha):
                self.verdicts[sha] = side
                return
            if not self._bench.has_time():
                return
            if number % 2 == 0:  # the host may have changed since the ends were measured
                self._measure(next(ends))

    def _side_of(self, sha: str) -> str | None:
        """A commit is placed only by a credible change from one end, never by the lack of one."""
        first, own, last = (self.runs[each] for each in (self.commits[0], sha, self.commits[-1]))
        since, until = self._changes((first, own), (own, last))
        if since is None or until is None:
            return "new" if since is not None else "old" if until is not None else None
        return "new" if abs(since) >= abs(until) else "old"  # of two changes, the larger

    def _confirm(self, parent: str, culprit: str) -> bool:
        """On fresh runs in turn, since those that picked the two may have been lucky."""
        known = {sha: len(self.runs[sha]) for sha in (parent, culprit)}
        for pair in range(MOST_RUNS_OF_A_COMMIT):
            self._bench.report(f"Confirming {culprit[:7]} against its parent", 0, None)
            for sha in in_turn((parent, culprit), pair):
                self._measure(sha)
            [self.change_pct] = self._changes([self.runs[sha][known[sha] :] for sha in known])
            if self.change_pct is not None or not self._bench.has_time():
                break
        return self.change_pct is not None

    def _changes(self, *pairs: Sequence[list[Measured]]) -> list[float | None]:
        """From the earlier runs to the later: the change in percent, if it is credible and goes the
        way that the ends do. Each pair poses as a runner of its own, so that one check does all."""
        earlier: list[Measured] = []
        later: list[Measured] = []
        for number, (before, after) in enumerate(pairs):
            earlier += [relabelled(run, runner=str(number)) for run in before]
            later += [relabelled(run, runner=str(number)) for run in after]
        results = self._judged(earlier, later) if self._is_gain else self._judged(later, earlier)
        drop = pl.col("change_pct").fill_null(-100)
        change = 1e4 / (100 + drop).clip(0.01) - 100 if self._is_gain else drop
        credible = pl.when(pl.col("verdict") == "regression").then(change)
        return results.select(credible).to_series().to_list()

    def _measure(self, sha: str) -> None:
        run = self._narrowed(self._bench.measure(sha, pl.DataFrame([self.test])))
        if not any(batch.results["value"].count() for batch in run):
            raise CommandError(f"{self.test['short_id']} gave no value at {sha[:7]}")
        self.runs[sha].append(run)

    def _narrowed(self, run: Measured) -> Measured:
        key = {name: self.test[name] for name in ("test_id", "metric")}
        return [replace(batch, results=batch.results.filter(**key)) for batch in run]
