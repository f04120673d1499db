"""Pairs a run with the baseline that `--baseline` names, whatever the format of either."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import timedelta

import polars as pl

from ..batch import Batch, Reject, Run
from ..errors import InputError
from .branches import is_lasting, tidy_branch
from .shas import is_same_commit, tidy_sha

_SERIES = ("test_id", "metric", "unit")
_VALUES = ("value", "mean_s", "median_s", "min_s")
# Names that many machines share: all of GitHub's hosted runners of one image have the same.
_SHARED_HOST_NAME = re.compile(r"runnervm|pkrvm|fv-az|localhost|buildkitsandbox")
_ONE_JOB = timedelta(hours=1)


def baselines_of(run: Run, bases: Mapping[int, Run]) -> dict[int, Run]:
    """Those of a --baseline's runs that `run` is compared with: its runner's, if it has several."""
    by_runner: dict[tuple[str | None, str], dict[int, Run]] = {}
    for key, base in bases.items():
        by_runner.setdefault((base.runner, base.environment), {})[key] = base
    own = by_runner.get((run.runner, run.environment), {}) if len(by_runner) > 1 else dict(bases)
    if bases and not own:
        problem = f"has several runners, but not '{run.runner}'; choose one with --runner"
        raise InputError(next(iter(bases.values())).source, problem)
    named = [(base.source, sha) for base in own.values() if (sha := tidy_sha(base.commit_sha))]
    for source, sha in named:
        if not is_same_commit(sha, named[0][1]):
            problem = f"--baseline takes runs of one commit, but has {named[0][1]} and {sha}"
            raise InputError(source, problem)
    return own


class Baseline:
    """The runs of one commit. Repeats count by their median."""

    def __init__(self, source: str, *inputs: Iterable[Batch]) -> None:
        self._source = source
        self._runs: dict[int, Run] = {}
        self.rejects: list[Reject] = []
        frames = []
        for pieces in inputs:
            first_key = max(self._runs, default=-1) + 1
            for piece in pieces:
                self._runs |= {first_key + key: run for key, run in piece.runs.items()}
                frames.append(piece.results.select(pl.col("run") + first_key, *_SERIES, *_VALUES))
                self.rejects += piece.rejects
        if not self._runs:
            raise InputError(source, "holds no results to use as a baseline")
        self._results = pl.concat(frames).rename({"run": "base"})

    def pair(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        """Gives the results of one input their baseline values, where the baseline has them."""
        links: list[tuple[int, int]] = []
        for batch in batches:
            runs, warnings = {}, list(batch.warnings)
            for key, run in batch.runs.items():
                bases = baselines_of(run, self._runs)
                runs[key] = _based(run, self._runs[min(bases)])
                links += [(key, base) for base in bases]
            values = (
                pl.DataFrame(links, {"run": pl.Int32, "base": pl.Int32}, orient="row")
                .join(self._results, on="base")
                .group_by("run", *_SERIES)
                .agg(pl.col(_VALUES).median().name.prefix("baseline_"))
            )
            results = batch.results.drop("baseline_value").join(
                values, on=["run", *_SERIES], how="left", maintain_order="left"
            )
            if results.height and results["baseline_value"].is_null().all():
                warnings.append(f"{self._source}: the baseline has none of the measured tests")
            yield replace(batch, runs=runs, results=results, warnings=warnings)


def _based(run: Run, base: Run) -> Run:
    # What set the baseline's run apart is metadata of the run that carries it.
    facts = {"baseline.dirty": "true"} if base.is_dirty else {}
    if (cpu := base.metadata.get("cpu")) and cpu != run.metadata.get("cpu"):
        facts["baseline.cpu"] = cpu
    run = run._replace(
        base_sha=tidy_sha(base.commit_sha) or run.base_sha,
        same_host=is_same_host(run, base),
        metadata={**run.metadata, **facts},
    )
    if run.pr is None or base.commit_sha is None:
        return run
    branch = tidy_branch(base.branch)
    return run._replace(
        committed_at=base.committed_at,
        commit_title=base.commit_title,
        is_author_date=base.is_author_date,
        base_branch=run.base_branch or (branch if branch and is_lasting(branch) else None),
    )


def is_same_host(run: Run, base: Run) -> bool | None:
    """Whether one host measured both: as the run or a flag states, or else by the hosts' names."""
    if run.same_host is not None or not (run.host and base.host):
        return run.same_host
    if run.host == base.host and _SHARED_HOST_NAME.match(run.host):
        is_one_job = run.run_at and base.run_at and abs(run.run_at - base.run_at) <= _ONE_JOB
        return True if is_one_job else None
    return run.host == base.host
