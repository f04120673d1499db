-- One row per suite with enough timed tests: the speed of its median test, as one more track. Tests
-- are centred afresh in each block of commits, so that their steps do not pile up, and blocks
-- chained.
with points as materialized (
    select
        track, suite_key, position, score,
        least(
            (position - skipped - 1) // analysis.reach(),
            greatest(commits // analysis.reach() - 1, 0)
        ) as block
    from (
        select track, window_key, suite_key, unnest(positions) as position, unnest(scores) as score
        from like_scores
        where is_reference
    )
    inner join batch_windows using (window_key)
),

centres as materialized (
    select track, block, any_value(suite_key) as suite_key, median(score) as centre
    from points
    group by track, block
),

shifts as (
    select *, centre - lag(centre) over (partition by track order by block) as shift from centres
),

chained as (
    select
        suite_key, block,
        coalesce(sum(median(shift)) over (partition by suite_key order by block), 0) as base
    from shifts
    group by suite_key, block
),

medians as (
    select points.suite_key, position, block, count(*) as tests, median(score - centre) as speed
    from points
    inner join centres using (track, block)
    group by all
    having tests >= analysis.smallest_suite()
)

select
    suite_key as track,
    suite_key,
    list(position order by position) as positions,
    list(base + speed order by position) as scores,
    list(tests order by position) as tests,
    []::double[] as pair_differences,
    []::integer[] as suite_steps,
    true as is_timed,
    true as is_suite,
    false as has_low_frequency,
    analysis.min_size(analysis.default_min_change_pct()) as min_size,
    analysis.default_confidence_sigma() as confidence_sigma
from medians
inner join chained using (suite_key, block)
group by suite_key
