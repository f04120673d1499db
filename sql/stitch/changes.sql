-- One row per change of level, either way, with the stitched levels on either side.
-- kept
with paired as (
    select
        series_key,
        first_position as position,
        lag(last_position) over series as previous_position,
        lag(level) over series as level_before,
        level as level_after,
        lag(points) over series as points_before,
        points as points_after
    from segments
    window series as (partition by series_key order by first_position)
)

select
    paired.*, lane_key, level_after - level_before as size,
    noise, sigma, is_upheaval, is_gradual, is_suite_wide
from paired
inner join analysis.steps using (series_key, position)
inner join (select series_key, min_size from noise) using (series_key)
-- A step that the levels as a whole do not show was only the edge of a swell.
where is_gradual or sign(steps.size) * (level_after - level_before) >= min_size - 1e-6
