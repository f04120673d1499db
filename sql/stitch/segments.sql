-- One row per series and level. A level is the median of the values as they were measured, on one
-- CPU model, so that every size shown is one that the runs had.
-- kept
with starts as (
    select series_key, list(position order by position) as starts
    from boundaries group by series_key
),

stretches as (
    select
        series_key, runner_key, scale,
        unnest([0] || coalesce(starts, [])) as start,
        unnest(starts) as next_start
    from noise
    left join starts using (series_key)
),

ends as (
    select runner_key, max(position) as last from analysis.measured_commits group by runner_key
),

-- Joining on the block as well keeps a long history with many levels linear.
blocks as (
    select
        stretches.*,
        unnest(
            range(start // analysis.period(), coalesce(next_start, last) // analysis.period() + 1)
        ) as block
    from stretches
    inner join ends using (runner_key)
),

scored as (
    select
        points.series_key, points.runner_key, start, position,
        analysis.score(value, scale) - cpu_effect as score
    from analysis.points
    inner join blocks
        on points.series_key = blocks.series_key and position // analysis.period() = block
    where position >= start and position < coalesce(next_start, analysis.beyond())
)

select
    series_key,
    runner_key,
    start,
    min(position) as first_position,
    max(position) as last_position,
    count(*)::integer as points,
    round(median(score), 9) as level,
    -- Either end of a level that slopes lies this far from it.
    coalesce(abs(regr_sxy(score, position) / nullif(regr_sxx(score, position), 0)), 0)
    * (last_position - first_position) / 2 as tilt
from scored
group by series_key, runner_key, start
