"""The fitting of steps, against the equations of docs/detection.md written out as plain loops."""

import math
import random
from itertools import pairwise
from statistics import fmean, median

import duckdb
import pytest

from benchhouse.engine.sqlfiles import SQL_ROOT

REACH, SHORTEST, MIN_SIZE, CONFIDENCE = 32, 4, 0.025, 5
QUANTILES = [(0.5, 0.6745, 1), (0.7, 1.036, 4), (0.85, 1.44, 14)]


def robust_sd(deviations, quantiles=QUANTILES):
    sizes = sorted(map(abs, deviations))
    usable = [(share, z) for share, z, fewest in quantiles if len(sizes) >= fewest]
    return max(sizes[math.ceil(share * len(sizes) - 1e-9) - 1] / z for share, z in usable)


def local_noise(scores, at):
    blocks = max(len(scores) // REACH, 1)
    block = min(at // REACH, blocks - 1)
    points = scores[
        max(block * REACH - 1, 0) : None if block == blocks - 1 else (block + 1) * REACH
    ]
    return robust_sd([b - a for a, b in pairwise(points)], QUANTILES[:2]) / math.sqrt(2)


def clip(scores, at):
    first = min(max(at - 3, 0), len(scores) - 7)
    centre, width = median(scores[first : first + 7]), 1.5 * local_noise(scores, at)
    return min(max(scores[at], centre - width), centre + width)


def propose(scores, clipped, first, end):
    def contrasts(at, first, end):
        sides = [
            (clipped[max(at - n, first) : at], clipped[at : min(at + n, end)]) for n in (4, 12, 32)
        ]
        noise = local_noise(scores, at)
        return [(fmean(b) - fmean(a)) ** 2 / (1 / len(a) + 1 / len(b)) / noise**2 for a, b in sides]

    cuts = [
        at
        for at in range(first + SHORTEST, end - SHORTEST + 1)
        if max(contrasts(at, first, end)) > 3.5**2
        and max(contrasts(at, 0, len(scores))) > 3.5**2 / 2
    ]
    if not cuts:
        return []
    cut = max(cuts, key=lambda at: sum(contrasts(at, first, end)))
    return [*propose(scores, clipped, first, cut), cut, *propose(scores, clipped, cut, end)]


def margin(scores, clipped, previous, at, following):
    sides = slice(max(previous, at - REACH), at), slice(at, min(following, at + REACH))
    before, after = (scores[side] for side in sides)
    residuals = [[score - median(side) for score in side] for side in (before, after)]
    noise = robust_sd(residuals[0] + residuals[1])
    error = math.sqrt(sum(max(noise, robust_sd(side)) ** 2 / len(side) for side in residuals))
    error *= 0.88 * (1 + (8 / len(before + after)) ** 2)
    sigma = abs(fmean(clipped[sides[1]]) - fmean(clipped[sides[0]])) / error

    short, long = (after, before) if len(after) <= len(before) else (before, after)
    size = median(short) - median(long)
    beyond = [sum((score - median(long)) / size > 0.5 for score in side) for side in (short, long)]
    q, p = beyond[0] / len(short), (beyond[1] + 0.5) / (len(long) + 1)
    divergence = sum(a * math.log(a / b) for a, b in [(q, p), (1 - q, 1 - p)] if a and q > p)
    return min(sigma / CONFIDENCE, math.sqrt(len(short) * divergence / 9), abs(size) / MIN_SIZE)


def naive_steps(scores):
    clipped = [clip(scores, at) for at in range(len(scores))]
    steps = propose(scores, clipped, 0, len(scores))
    while True:
        bounds = [0, *steps, len(scores)]
        margins = [margin(scores, clipped, *bounds[i : i + 3]) for i in range(len(steps))]
        if min(margins, default=1) >= 1:
            return steps
        padded = [math.inf, *margins, math.inf]
        steps = [
            at
            for at, before, own, after in zip(steps, padded, margins, padded[2:], strict=False)
            if own >= 1 or own >= before or own > after
        ]


def random_track(seed):
    chance = random.Random(seed)
    level, scores = 0, []
    for _ in range(chance.randint(8, 120)):
        level += chance.gauss(0, 0.08) * (chance.random() < 0.04)
        scores.append(level + chance.gauss(0, 0.015) - 0.3 * (chance.random() < 0.05))
    return scores


@pytest.fixture(scope="module")
def connection():
    with duckdb.connect() as connection:
        connection.execute("create schema analysis")
        for pattern in ("constants", "scales", "statistics", "steps_*"):
            for path in sorted((SQL_ROOT / "macros").glob(f"{pattern}.sql")):
                connection.execute(path.read_text())
        yield connection


def test_sql_finds_the_same_steps(connection):
    tracks = [random_track(seed) for seed in range(80)]
    connection.execute(
        "create table given as select track, 0 as window_key, false as can_wander,"
        " range(1, len(scores) + 1) as positions, []::bigint[] as era_positions, scores,"
        " scores as plain_scores, $2 as min_size, $3 as confidence_sigma, 9 as streak_evidence"
        " from unnest($1::double[][]) with ordinality as tracks (scores, track)",
        [tracks, MIN_SIZE, CONFIDENCE],
    )

    found = connection.sql(
        "select list(first_step - 1 order by first_step)[2:] from analysis.fit_steps('given')"
        " group by track order by track"
    ).fetchall()

    expected = [naive_steps(scores) for scores in tracks]
    assert [steps for (steps,) in found] == expected
    assert sum(map(len, expected)) > 50
