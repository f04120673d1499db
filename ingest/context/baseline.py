"""Pairs a run with the baseline that `--baseline` names, whatever the format of either."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta

import polars as pl

from ..batch import Batch, Reject, Run
from ..errors import InputError
from .branches import is_lasting, tidy_branch
from .shas import is_same_commit, tidy_sha

_SERIES = ("test_id", "metric", "unit")
# Names that many machines share: all of GitHub's hosted runners of one image have the same.
_SHARED_HOST_NAME = re.compile(r"runnervm|pkrvm|fv-az|localhost|buildkitsandbox")
_ONE_JOB = timedelta(hours=1)


class Baseline:
    """The runs of one commit. Those of one runner and environment are pooled."""

    def __init__(self, source: str, *inputs: Iterable[Batch]) -> None:
        self._source = source
        self._runs: dict[int, Run] = {}
        self._keys: dict[tuple[str | None, str], int] = {}
        self.rejects: list[Reject] = []
        frames = []
        for pieces in map(list, inputs):
            runs = {key: run for piece in pieces for key, run in piece.runs.items()}
            pooled = {key: self._pool(run) for key, run in runs.items()}
            if len(set(pooled.values())) < len(runs):
                problem = f"holds {len(runs)} runs; --baseline needs a file with one per runner"
                raise InputError(source, problem)
            baseline_run = pl.col("run").replace_strict(pooled, return_dtype=pl.Int32)
            frames += [piece.results.with_columns(baseline_run=baseline_run) for piece in pieces]
            self.rejects += [reject for piece in pieces for reject in piece.rejects]
        if not self._runs:
            raise InputError(source, "holds no results to use as a baseline")
        figures = pl.col("value", "mean_s", "median_s", "min_s").median().name.prefix("baseline_")
        self._values = pl.concat(frames).group_by("baseline_run", *_SERIES).agg(figures)

    def _pool(self, run: Run) -> int:
        key = self._keys.setdefault((run.runner, run.environment), len(self._keys))
        first = self._runs.setdefault(key, run)
        one, other = tidy_sha(first.commit_sha), tidy_sha(run.commit_sha)
        if one and other and first.source != run.source and not is_same_commit(one, other):
            problem = f"--baseline takes runs of one commit, but has {one} and {other}"
            raise InputError(self._source, problem)
        return key

    def pair(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Gives the results of one input their baseline values, where the baseline has them."""
        partners: dict[int, int] = {}
        for batch in batches:
            partners |= {key: self._partner(run) for key, run in batch.runs.items()}
            runs = {key: self._based(run, partners[key]) for key, run in batch.runs.items()}
            results = self._paired_results(batch.results, partners)
            warnings = list(batch.warnings)
            if results.height and results["baseline_value"].is_null().all():
                warnings.append(f"{self._source}: the baseline has none of the measured tests")
            yield replace(batch, runs=runs, results=results, warnings=warnings)

    def _partner(self, run: Run) -> int:
        if len(self._runs) == 1:
            return next(iter(self._runs))
        if (run.runner, run.environment) not in self._keys:
            problem = f"has several runners, but not '{run.runner}'; choose one with --runner"
            raise InputError(self._source, problem)
        return self._keys[run.runner, run.environment]

    def _based(self, run: Run, partner: int) -> Run:
        base = self._runs[partner]
        run = run._replace(base_sha=tidy_sha(base.commit_sha) or run.base_sha)
        if run.same_host is None:
            run = run._replace(same_host=is_same_host(run, base))
        run = run._replace(metadata={**run.metadata, **_differences(base, run)})
        if run.pr is None or base.commit_sha is None:
            return run
        branch = tidy_branch(base.branch)
        return run._replace(
            committed_at=base.committed_at,
            commit_title=base.commit_title,
            is_author_date=base.is_author_date,
            base_branch=run.base_branch or (branch if branch and is_lasting(branch) else None),
        )

    def _paired_results(self, results: pl.DataFrame, partners: dict[int, int]) -> pl.DataFrame:
        if results.is_empty():
            return results
        partner = pl.col("run").replace_strict(partners, return_dtype=pl.Int32)
        return (
            results.drop("baseline_value")
            .with_columns(baseline_run=partner)
            .join(self._values, on=["baseline_run", *_SERIES], how="left", maintain_order="left")
            .select(*results.columns, "^baseline_.*_s$")
        )


def _differences(base: Run, run: Run) -> dict[str, str]:
    """What set the baseline's run apart, as metadata of the run that carries it."""
    facts = {"dirty": "true"} if base.is_dirty else {}
    if (cpu := base.metadata.get("cpu")) and cpu != run.metadata.get("cpu"):
        facts["cpu"] = cpu
    return {f"baseline.{key}": text for key, text in facts.items()}


def is_same_host(run: Run, base: Run) -> bool | None:
    if not (run.host and base.host):
        return None
    if run.host == base.host and _SHARED_HOST_NAME.match(run.host):
        is_one_job = run.run_at and base.run_at and abs(run.run_at - base.run_at) <= _ONE_JOB
        return True if is_one_job else None
    return run.host == base.host
