"""Checks that hold for every format, made on what its reader returns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import attrgetter

import polars as pl

from .batch import SMALL_BATCH, Batch, Reject, Run
from .source.document import Document
from .source.limits import LONGEST_NAME, LONGEST_PARAMETERS, MOST_REPEATS
from .values.vocabulary import is_failed_time

_LIMITS = {
    **dict.fromkeys(("test_id", "metric", "unit", "original_unit"), LONGEST_NAME),
    **dict.fromkeys(("param_values", "named_params"), LONGEST_PARAMETERS),
}
_RUN_NAMES = ("project", "runner", "environment", "branch", "commit_sha", "base_sha")
_STATISTICS = ("value", "mean_s", "max_s", "median_s", "min_s", "spread")
_TOO_LONG = "its {} is longer than the limit of {:,} bytes; shorten it"
_DAMAGE = "\N{REPLACEMENT CHARACTER}"
_MISREAD = r"[^\x00-\x7fµμ±]"  # in damaged UTF-8, where only those signs are mended
_DAMAGED = "its {} has bytes that are not valid UTF-8; save the whole file as UTF-8"
_ADVICE = "if a column tells them apart, pass --column param=HEADER or --column run_id=HEADER"
_MOST_REPEAT_WARNINGS = 5


def screen(document: Document, batches: Iterable[Batch], is_table: bool = False) -> Iterator[Batch]:
    """The batches of one input, without bad names, repeated names or times of zero."""
    waiting: dict[int, Run] = {}  # runs that have no result so far
    repeats = _Repeats(document, is_table)
    for batch in batches:
        damage = _MISREAD if document.is_damaged else _DAMAGE
        _check_runs(document, batch, damage)
        if document.encoding == "cp1252" and not document.is_damaged:
            _note_code_page(document, batch)
        if is_table or document.is_damaged or not _is_small_and_sound(batch.results):
            _reject_bad_names(document, batch, damage)
            _fail_zero_times(document, batch)
            batch.results = repeats.numbered(batch.results)
            waiting |= batch.runs
            keys = batch.results["run"].unique().sort()
            batch.runs = {key: waiting.pop(key) for key in keys if key in waiting}
        batch.warnings, document.warnings = list(dict.fromkeys(document.warnings)), []
        batch.notes, document.notes = document.notes, []
        yield batch


def _is_small_and_sound(results: pl.DataFrame) -> bool:
    """Spares each of thousands of small files a dozen queries."""
    if results.height > SMALL_BATCH:
        return False
    cells = {name: results[name].to_list() for name in ("run", "value", "baseline_value", *_LIMITS)}
    texts = {text for name in _LIMITS for text in cells[name] if text}
    series = set(zip(cells["run"], cells["test_id"], cells["metric"], strict=True))
    has_plain_names = all(4 * len(text) <= LONGEST_NAME and _DAMAGE not in text for text in texts)
    has_zero = 0 in cells["value"] or 0 in cells["baseline_value"]
    return has_plain_names and not has_zero and len(series) == results.height


def _check_runs(document: Document, batch: Batch, damage: str) -> None:
    for field in _RUN_NAMES:
        for name in filter(None, set(map(attrgetter(field), batch.runs.values()))):
            if len(name) > LONGEST_NAME:
                raise document.error(_TOO_LONG.format(field, LONGEST_NAME))
            if not name.isascii() and re.search(damage, name):
                raise document.error(_DAMAGED.format(f"{field} {name!r}"))


def _reject_bad_names(document: Document, batch: Batch, damage: str) -> None:
    """A name that was misread would start a series of its own."""
    faults = {
        _TOO_LONG.format(name, limit): pl.col(name).str.len_bytes() > limit
        for name, limit in _LIMITS.items()
    }
    if document.encoding != "ascii":
        faults |= {_DAMAGED.format(name): pl.col(name).str.contains(damage) for name in _LIMITS}
    reason = pl.coalesce(pl.when(fault).then(pl.lit(text)) for text, fault in faults.items())
    if batch.results.select(pl.any_horizontal(faults.values()).any()).item():
        bad = batch.results.select("line", pl.col("test_id").str.head(80), reason)
        batch.rejects += [Reject(document.source, *row) for row in bad.iter_rows() if row[2]]
        batch.results = batch.results.filter(reason.is_null())


def _note_code_page(document: Document, batch: Batch) -> None:
    """Nothing tells Windows-1252 from plain text in which a byte was damaged."""
    for name in batch.results.filter(pl.col("test_id").str.contains("[^[:ascii:]]"))["test_id"][:1]:
        taken = f"{document.source} is not valid UTF-8, so it was read as Windows-1252."
        document.notes.append(f"{taken} Check that this name is right: {name}")


def _fail_zero_times(document: Document, batch: Batch) -> None:
    is_zero, has_zero_baseline = pl.col("value") == 0, pl.col("baseline_value") == 0
    series = ("metric", "unit", "test_id")
    zeros = batch.results.filter(is_zero | has_zero_baseline).select(series).unique()
    takes_time = [is_failed_time(metric, unit, 0, test) for metric, unit, test in zeros.iter_rows()]
    if not any(takes_time):
        return
    zeros = zeros.with_columns(takes_time=pl.Series(takes_time))
    marked = batch.results.join(zeros, on=series, how="left", maintain_order="left")
    has_no_time = pl.col("takes_time") & is_zero
    # The script that wrote 0 for the time wrote it for the rate too.
    has_no_rate = is_zero & pl.col("higher_is_better") & pl.col("unit").str.ends_with("/s")
    is_failed = has_no_time | (has_no_rate & has_no_time.any().over("run"))
    has_no_baseline = pl.col("takes_time") & has_zero_baseline
    batch.results = marked.with_columns(
        pl.when(is_failed.ne_missing(True)).then(pl.col(_STATISTICS)).name.keep(),
        baseline_value=pl.when(has_no_baseline.ne_missing(True)).then("baseline_value"),
        status=pl.when(is_failed).then(pl.lit("failed")).otherwise("status"),
    ).drop("takes_time")
    failed = marked.filter(has_no_time | has_no_baseline)
    (line, test_id), *others = failed["line", "test_id"].rows()
    more = {0: "", 1: ", as does 1 more result"}.get(len(others), ", as do {:,} more results")
    problem = f"{test_id} has a time of exactly 0{more.format(len(others))}"
    document.warn(f"{problem}; that is taken for a failed run", line)


class _Repeats:
    """A name that a run repeats is another test: `name #2`. `analysis.unnumbered` undoes that."""

    def __init__(self, document: Document, is_table: bool) -> None:
        self._document = document
        self._is_table = is_table
        self._seen: list[tuple[int, pl.Series]] = []  # each batch's last run, and its hashes
        self._copies: Counter[tuple[int, str, str]] = Counter()
        self._reported: set[str] = set()
        self._count = 0

    def numbered(self, printed: pl.DataFrame) -> pl.DataFrame:
        if printed.is_empty():
            return printed
        first_run, last_run = printed.select(first=pl.min("run"), last=pl.max("run")).row(0)
        earlier = [hashes for run, hashes in self._seen if run >= first_run]
        results = printed
        while True:  # again only where `name #2` is itself taken
            hashes = results[["run", "test_id", "metric"]].hash_rows()
            if (is_new := pl.concat([*earlier, hashes]).is_first_distinct()).all():
                self._seen.append((last_run, hashes))
                return results
            repeated = (~is_new).tail(len(hashes)).arg_true()
            rows = printed[repeated].select("run", "test_id", "metric", "line").iter_rows()
            names = [self._next_name(*row) for row in rows]
            results = results.with_columns(results["test_id"].clone().scatter(repeated, names))

    def _next_name(self, run: int, test_id: str, metric: str, line: int | None) -> str:
        self._count += 1
        if self._count > MOST_REPEATS:
            problem = f"more rows than the limit of {MOST_REPEATS:,} repeat a test within its run"
            raise self._document.error(f"{problem}; {_ADVICE}", line)
        if test_id not in self._reported and len(self._reported) < _MOST_REPEAT_WARNINGS:
            self._reported.add(test_id)
            problem = f"{test_id} appears more than once in a run"
            remedy = f"the repeats are kept apart as '{test_id} #2' and so on"
            self._document.warn(f"{problem}; {remedy}" + f"; {_ADVICE}" * self._is_table, line)
        self._copies[run, test_id, metric] += 1
        return f"{test_id} #{self._copies[run, test_id, metric] + 1}"
