"""Replay real histories in their real order. The scores are explained in docs/detection.md."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import polars as pl

from benchhouse import Warehouse
from benchmarks import peers
from benchmarks.histories import read_histories
from benchmarks.lived import FIRST_LOOK, FUTURE, Drop, Lived, Told, outcomes, relive
from benchmarks.planted import long_table

SHORTEST_HISTORY = FIRST_LOOK + 4 * FUTURE
CONFIRMED_AFTER = 4
ALERTS = f"""
    select project::integer, test_id, position - 1, ln(1 + greatest(change_pct, -99) / 100)
    from regressions
    where verdict = 'persistent' or (verdict = 'suite_wide' and points_after >= {CONFIRMED_AFTER})
"""
# Otava's p-value and minimum size, from its defaults up, each beside a simple gate's sigmas.
PEER_SETTINGS = [(0.001, 0.0, 3), (0.001, 0.05, 4), (0.00001, 0.05, 5), (0.00001, 0.1, 6)]
PEER_COMMITS = 60


def ask_benchhouse(lived: Lived) -> Told:
    """Each look is a project of its own, so that one build stands for them all."""
    with tempfile.TemporaryDirectory() as name:
        main, pulls = Path(name, "main.parquet"), Path(name, "pulls.parquet")
        looks = [long_table(str(n), "CPU", lived.test_ids, lived.scores[:n]) for n in lived.looks]
        pl.concat(looks).drop("run").write_parquet(main)
        results = np.array([lived.results(pull) for pull in lived.pulls])
        bases = pl.Series([str(pull.commit) for pull in lived.pulls])
        rows = long_table("", "CPU", lived.test_ids, results)
        rows = rows.with_columns(project=bases.gather(rows["run"]), pr=pl.col("run") + 1)
        rows.drop("run", "commit_sha").write_parquet(pulls)

        warehouse = Warehouse(Path(name, "replay.duckdb"))
        warehouse.ingest(main, strict=True)
        return _told(warehouse, lived, pulls)


def _told(warehouse: Warehouse, lived: Lived, pulls: Path) -> Told:
    told = Told({seen: [] for seen in lived.looks}, [set() for _ in lived.pulls])
    for seen, test_id, commit, size in warehouse.query(ALERTS).rows():
        told.drops[seen].append(Drop(lived.test_ids.index(test_id), commit, size))
    failed = warehouse.check(pulls).results.filter(verdict="regression")
    for pr, test_id in failed.select("pr", "test_id").rows():
        told.failures[pr - 1].add(lived.test_ids.index(test_id))
    return told


def ask_peers(lived: Lived) -> Iterator[tuple[str, Told]]:
    """Otava's alerts, and a gate on the mean and standard deviation of the last 30 commits."""
    for p_value, min_size, sigmas in PEER_SETTINGS:
        told = Told({seen: [] for seen in lived.looks}, [])
        for seen in lived.looks:
            first = max(seen - PEER_COMMITS, 0)
            for test, ops in enumerate(np.exp(lived.scores[first:seen]).T.tolist()):
                told.drops[seen] += [
                    Drop(test, first + commit, size)
                    for commit, size in peers.otava_steps(ops, p_value, min_size)
                    if size < 0 and CONFIRMED_AFTER <= len(ops) - commit <= PEER_COMMITS / 2
                ]
        for pull in lived.pulls:
            past = lived.scores[pull.commit - FIRST_LOOK : pull.commit]
            is_slow = lived.results(pull) < past.mean(axis=0) - sigmas * past.std(axis=0)
            told.failures.append(set(np.flatnonzero(is_slow).tolist()))
        yield f"Otava p={p_value:g} {min_size:.0%}; {sigmas} sigmas", told


@click.command(help=__doc__)
@click.argument("history", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--seed", "seeds", multiple=True, type=int, default=[1], show_default=True)
@click.option("--peers", "with_peers", is_flag=True, help="Also score Otava, if it is installed.")
def main(history: tuple[Path, ...], seeds: tuple[int, ...], with_peers: bool) -> None:
    rows = []
    for each in (each for path in history for each in read_histories(path)):
        if len(each.scores) < SHORTEST_HISTORY:
            continue
        pooled: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for lived in (relive(each, seed) for seed in seeds):
            answers = [("benchhouse", ask_benchhouse(lived))]
            answers += ask_peers(lived) if with_peers else []
            for tool, told in answers:
                for score, values in outcomes(lived, told).items():
                    pooled[tool][score] += values
        for tool, scores in pooled.items():
            means = {score: float(np.mean(values)) for score, values in scores.items()}
            rows.append({"tool": tool, **means})
            _show(f"{each.name} {each.scores.shape}: {tool}", means)
    for row in pl.DataFrame(rows).group_by("tool", maintain_order=True).mean().to_dicts():
        _show(f"mean: {row.pop('tool')}", row)


def _show(label: str, scores: dict[str, float]) -> None:
    click.echo(f"{label:70}" + "  ".join(f"{name} {value:4.1f}" for name, value in scores.items()))


if __name__ == "__main__":
    main()
