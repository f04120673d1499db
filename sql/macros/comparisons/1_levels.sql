-- Comparing two fitted levels. The macros of this folder read the analysis, so they are defined
-- after it, and they use CASE rather than if(), which DuckDB 1.4 clients cannot bind once stored.

-- One row per series and level, on which it stands from first_position to through_position.
create macro analysis.level_stretches() as table
with hosts as (
    select runner_key, analysis.median_sd(host) as host_spread
    from analysis.hosts
    group by runner_key
),

-- A drift is no one level, so each of its segments is cut into pieces along its slope.
segments as (
    select
        *,
        coalesce(lead(first_position) over levels, last_position + 1) - first_position as commits,
        case when is_drifting then greatest(points // analysis.shortest_streak() // 2, 1) else 1 end
            as pieces
    from analysis.segments
    inner join (select series_key, is_drifting, drift from analysis.summaries) using (series_key)
    window levels as (partition by series_key order by first_position)
),

cut as (
    select *, level + sign(drift) * tilt * ((2 * piece + 1) / pieces - 1) as piece_level
    from (select *, unnest(range(pieces)) as piece from segments)
)

select
    series_key,
    runner_key,
    first_position + commits * piece // pieces as first_position,
    cut.first_position + commits * (piece + 1) // pieces - 1 as through_position,
    {
        level: piece_level,
        value: analysis.unscore(piece_level, scale),
        points: points // pieces,
        tilt: tilt / pieces,
        -- Levels are as measured, so the luck of their hosts is part of their noise.
        spread: sqrt(spread ** 2 + (sensitivity * coalesce(host_spread, 0)) ** 2),
        has_lasted: points >= confirm_runs,
        higher_is_better: higher_is_better,
        min_size: min_size,
        is_assumed: is_assumed
    } as side
from cut
inner join analysis.series using (series_key, runner_key)
inner join analysis.noise using (series_key, runner_key)
left join hosts using (runner_key);

-- The rows of `sides`, whose `old` and `new` are two sides or NULL, with the change between. The
-- fit has dealt with outliers, so each level stands for all of its points.
create macro analysis.compare_levels(sides) as table
with pairs as materialized (
    select
        *,
        repeat([old.level], least(old.points, analysis.reach())) as before,
        repeat([new.level], least(new.points, analysis.reach())) as after,
        greatest(old.spread, new.spread) as spread,
        new.min_size as min_size,
        analysis.interval_sigmas() as sigmas,
        -- A drift, or a step too small to find, leaves a slope within a level.
        sqrt(old.tilt ** 2 + new.tilt ** 2) as low_frequency,
        0 as slow_outlier, 0 as fast_outlier
    from query_table(sides)
)

select
    * exclude (
        old, new, before, after, spread, min_size, sigmas, low_frequency, slow_outlier,
        fast_outlier, level_before, level_after, size, error, limit_size, strength, low, high,
        outcome
    ),
    old.value as value_before,
    new.value as value_after,
    -- A change from or to zero has a direction but no ratio.
    case when value_before > 0 and value_after > 0
        then {change: size, low: low, high: high} end as terms,
    coalesce(analysis.pct(terms['change']), case when value_before = value_after then 0 end)
        as change_pct,
    analysis.pct(terms['low']) as low_pct,
    analysis.pct(terms['high']) as high_pct,
    size is not null and (old.is_assumed or new.is_assumed) as is_noise_assumed,
    case
        when old is null then 'added'
        when new is null then 'removed'
        when value_before = value_after or abs(size) < min_size
            then case when is_noise_assumed then 'unsure' else 'unchanged' end
        when outcome = 'same' then 'unsure'
        when not (old.has_lasted and new.has_lasted or is_noise_assumed) then 'unconfirmed'
        else outcome
    end as verdict
from analysis.compare('pairs');

-- An aggregate: the geometric mean of changes. Tests that share a host or code err together, so
-- its bounds are the means of theirs, which hold however they are correlated.
create macro analysis.mean_change(terms) as {
    tests: count(terms),
    change_pct: analysis.pct(avg(terms.change)),
    low_pct: analysis.pct(avg(terms.low)),
    high_pct: analysis.pct(avg(terms.high)),
    verdict: case
        when avg(terms.high) < 0 then 'worse'
        when avg(terms.low) > 0 then 'better'
        when abs(analysis.pct(avg(terms.change))) >= analysis.default_min_change_pct() then 'unsure'
        when count(terms) > 0 then 'unchanged'
    end
};
