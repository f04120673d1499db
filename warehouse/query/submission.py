"""What the gate is to judge, from files or the store, as the tables `candidates` and `submitted`.

A candidate is one commit on one runner. All its runs are repeats, which are judged together.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import polars as pl
from duckdb import DuckDBPyConnection

from benchhouse.ingest.batch import DEFAULT_NAME, Batch, Run
from benchhouse.ingest.context.baseline import baselines_of, is_same_host
from benchhouse.ingest.context.branches import is_lasting
from benchhouse.ingest.errors import BenchhouseError
from benchhouse.ingest.hints import Hints
from benchhouse.ingest.read import read_paths

from ..config import Config
from ..engine.frames import fetch, registered
from ..engine.sqlfiles import sql_text
from ..load.staging import stage
from ..store import connecting
from ..store.update import analysed
from .gate import Check, check, is_any_judged, judge
from .lookup import listed

INCOMING = pl.Schema(
    {
        "candidate_key": pl.Int32,
        "runner_key": pl.Int32,
        "project": pl.String,
        "runner": pl.String,
        "environment": pl.String,
        "pr": pl.Int32,
        "commit_sha": pl.String,
        "base_sha": pl.String,
        "target_branch": pl.String,
        "same_host": pl.Boolean,
        "run_key": pl.Int32,
        "is_baseline": pl.Boolean,
        "is_baseline_copy": pl.Boolean,
        "cpu": pl.String,
    }
)

Inputs = Iterable[Iterable[Batch]]
Runs = dict[int, Run]


class Side(NamedTuple):
    runs: Runs
    timings: dict[int, str]  # a fingerprint of each run that timed anything
    warnings: list[str]


class Runner(NamedTuple):
    key: int | None  # None for one that has no history
    project: str | None
    name: str | None
    environment: str

    def __str__(self) -> str:
        return " ".join(filter(None, (self.project, self.name, self.environment)))


def check_given(
    config: Config, path: str | Path | None, pr: int | None, hints: Hints, accept: Sequence[str]
) -> Check:
    """Judge a stored pull request, or a file or folder of results without storing it."""
    if path is None:
        if pr is None:
            raise BenchhouseError("nothing to judge: give a file of results, or a pull request")
        connecting.require(config.db)
        submit = partial(submit_pull_request, pr=pr, project=hints.project, runner=hints.runner)
    else:
        own = replace(config.completing(hints), pr=pr, baseline=None, git=None)
        of_base = replace(own, pr=None, commit=None, base=None, time=None, branch=None)
        submit = partial(
            submit_files,
            inputs=read_paths([path], own, environ=os.environ, is_stored=False),
            baselines=read_paths(
                [hints.baseline] if hints.baseline else [], of_base, is_stored=False
            ),
            branch=hints.branch,
        )
    with analysed(config) as connection:
        outcome = check(connection, submit, accept)
    if not (is_any_judged(outcome.results) or hints.baseline or connecting.exists(config.db)):
        raise BenchhouseError(
            f"nothing to judge against: there is no warehouse at {config.db}; give --baseline, or"
            " let --against measure one"
        )
    return outcome


def judge_pull_requests(connection: DuckDBPyConnection, project: str | None) -> None:
    """Check every stored pull request at once, which leaves the table `verdicts`."""
    judge(connection, partial(_submit_stored, pr=None, project=project, runner=None))


def _submit_stored(
    connection: DuckDBPyConnection, pr: int | None, project: str | None, runner: str | None
) -> list[str]:
    """None stands for all."""
    connection.execute(
        "create or replace temp table wanted as"
        " select ?::integer as pr, ?::varchar as project, ?::varchar as runner",
        [pr, project, runner],
    )
    connection.execute(sql_text("submit/from_pull_request"))
    return []


def submit_pull_request(
    connection: DuckDBPyConnection, pr: int, project: str | None, runner: str | None
) -> list[str]:
    warnings = _submit_stored(connection, pr, project, runner)
    projects = fetch(connection, "select distinct project from candidates order by all")["project"]
    if projects.is_empty():
        where = "".join(f" for {name}" for name in (project, runner) if name)
        raise BenchhouseError(
            f"nothing to judge: the warehouse has no results of pull request {pr}{where};"
            " ingest or sync them first, or give `check` the file"
        )
    if len(projects) > 1:
        raise BenchhouseError(
            f"pull request {pr} is in {', '.join(projects)}; choose one with --project"
        )
    return warnings


def submit_files(
    connection: DuckDBPyConnection,
    inputs: Inputs,
    baselines: Inputs,
    branch: str | None,
    uses_history: bool = True,
) -> list[str]:
    base = _stage(connection, baselines)
    connection.execute(
        "create or replace temp table baseline_results as"
        " from staged_results inner join staged_labels using (label)"
    )
    own = _stage(connection, inputs)
    warnings = base.warnings + own.warnings
    # The baselines may lie within the folder that is judged.
    of_base = {(run.source, run.runner) for run in base.runs.values()}
    runs = {key: run for key, run in own.runs.items() if (run.source, run.runner) not in of_base}
    runs = runs or own.runs
    warnings += [
        f"{run.source} has the very values of the baseline; was one side measured twice?"
        for key, run in runs.items()
        if own.timings.get(key) in base.timings.values()
    ]
    figures = fetch(connection, sql_text("load/figures"))
    own_copies = set(figures.filter("is_baseline_copy")["run"])

    known = connection.sql("from store.runners order by project, runner, environment").fetchall()
    runners = [Runner(*row) for row in known if uses_history]
    candidates: dict[tuple[Runner, int | None, str | None], Runs] = defaultdict(dict)
    for key, run in runs.items():
        candidates[_runner_of(run, runners), run.pr, run.commit_sha][key] = run
    rows = []
    for candidate_key, ((runner, pr, commit), repeats) in enumerate(candidates.items()):
        first = next(iter(repeats.values()))
        bases = baselines_of(first, base.runs)
        base_sha = next((each.commit_sha for each in bases.values()), None) or first.base_sha
        target = _target_branch(first, bases, branch)
        facts = (candidate_key, *runner, pr, commit, base_sha, target, _same_host(repeats, bases))
        rows += [(*facts, key, False, key in own_copies, _cpu(runs[key])) for key in repeats]
        rows += [(*facts, key, True, False, _cpu(bases[key])) for key in bases]
    with registered(connection, "incoming", pl.DataFrame(rows, INCOMING, orient="row")):
        connection.execute(sql_text("submit/file_candidates"))
        connection.execute(sql_text("submit/file_results"))
    strangers = dict.fromkeys(
        runner for runner, _, _ in candidates if runners and runner.key is None
    )
    return warnings + [_no_history(runner, runners) for runner in strangers]


def _stage(connection: DuckDBPyConnection, inputs: Inputs) -> Side:
    """Copies of a run are left out, since they would pass for repeats with no noise."""
    staged = stage(connection, inputs)
    if staged.errors:
        raise staged.errors[0]
    runs = staged.batch.runs
    warnings = staged.batch.warnings + [
        f"{reject.source}:{reject.line or 1}: not judged: {reject.reason}"
        for reject in staged.batch.rejects
    ]
    timings = dict(connection.sql(sql_text("submit/timings")).fetchall())
    originals: dict[object, int] = {}
    for key, run in runs.items():
        identity = (run.project, run.runner, run.environment, run.pr, run.commit_sha, run.run_at)
        original = originals.setdefault((identity, timings.get(key, key)), key)
        if original != key:
            warnings.append(f"{run.source}: not counted, being a copy of {runs[original].source}")
    return Side({key: runs[key] for key in originals.values()}, timings, warnings)


def _cpu(run: Run) -> str | None:
    return run.metadata.get("cpu")


def _target_branch(run: Run, bases: Runs, named: str | None) -> str | None:
    """The branch that the change is meant for. A pull request's own branch is never that."""
    if run.base_branch or (named and run.pr is None):
        return run.base_branch or run.branch
    stated = [each.branch for each in [*bases.values(), run]]
    return next((branch for branch in stated if branch and is_lasting(branch)), None)


def _runner_of(run: Run, runners: list[Runner]) -> Runner:
    """The run's history. A name that the file leaves out may be any, if that leaves no choice."""
    names = (run.project, run.runner, run.environment)
    matches = [runner for runner in runners if runner[1:] == names] or [
        runner
        for runner in runners
        if all(name in (DEFAULT_NAME, own) for name, own in zip(names, runner[1:], strict=True))
    ]
    if len(matches) > 1:
        raise BenchhouseError(f"{run.source}: {_no_history(Runner(None, *names), matches)}")
    return matches[0] if matches else Runner(None, *names)


def _no_history(runner: Runner, others: list[Runner]) -> str:
    return (
        "the warehouse has nothing to judge it against, as no one history is project"
        f" {runner.project} on runner {runner.name};"
        f" name one with --project and --runner (there is: {listed(others)})"
    )


def _same_host(repeats: Mapping[int, Run], bases: Mapping[int, Run]) -> bool | None:
    """Whether one host measured each run and its baseline."""
    partners = cycle(bases.values() or [None])
    answers = {
        is_same_host(run, base) if base else run.same_host
        for run, base in zip(repeats.values(), partners, strict=False)
    }
    return False if False in answers else None if None in answers else True
