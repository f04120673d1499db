-- One row per step, with the measured levels on either side. `size` is that once the host and peers
-- are allowed for. A step is told only if the test's own values show it, and no annotation explains
-- it.
-- kept
-- needs boundaries
with paired as (
    select
        series_key,
        start as position,
        first_position,
        lag(last_position) over series as previous_position,
        lag(level) over series as level_before,
        level as level_after,
        last(level) over (series rows between current row and unbounded following) as latest_level,
        lag(points) over series as points_before,
        points as points_after
    from segments
    window series as (partition by series_key order by first_position)
)

select
    paired.* exclude (first_position, previous_position),
    boundaries.* exclude (window_key, series_key, position) replace (
        -- The test may have skipped the commit that its step was moved to.
        least(earliest, previous_position + 1) as earliest,
        greatest(latest, first_position) as latest
    ),
    sign(size) * (level_after - level_before) >= min_size - 1e-6 as is_shown,
    exists (
        select 1
        from analysis.restarts
        where
            restarts.runner_key = boundaries.runner_key
            and restarts.position between previous_position + 1 and first_position
    ) as is_annotated
from paired
inner join boundaries using (series_key, position)
inner join (select series_key, min_size from noise) using (series_key)
