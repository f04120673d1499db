-- One row per window and slot with enough timed tests: the speed of its median test. Tests are
-- centred afresh in each block of commits, so that their steps do not pile up, and blocks chained.
with points as materialized (
    select
        track, window_key, position, score,
        least(
            (position - skipped - 1) // analysis.reach(), greatest(slots // analysis.reach() - 1, 0)
        ) as block
    from (
        select track, window_key, unnest(positions) as position, unnest(scores) as score
        from like_scores
        where is_voter
    )
    inner join batch_windows using (window_key)
),

centres as materialized (
    select track, block, any_value(window_key) as window_key, median(score) as centre
    from points
    group by track, block
),

shifts as (
    select *, centre - lag(centre) over (partition by track order by block) as shift from centres
),

chained as (
    select
        window_key, block,
        coalesce(sum(median(shift)) over (partition by window_key order by block), 0) as base
    from shifts
    group by window_key, block
),

medians as (
    select points.window_key, position, block, count(*) as voters, median(score - centre) as speed
    from points
    inner join centres using (track, block)
    group by all
    having voters >= analysis.smallest_suite()
)

select window_key, position, voters, base + speed as speed
from medians
inner join chained using (window_key, block)
