-- One row per window and slot with enough timed tests: how much faster than usual the suite ran.
-- Its own steps are changes to all its tests, so the host is only what varies around them.
with points as (
    select
        window_key, level, is_fixed, positions[first_step] as level_position,
        unnest(positions[first_step:next_step - 1]) as position
    from analysis.fit_steps('suite_tracks')
    inner join suite_tracks using (track)
)

select
    window_key, position, voters, speed,
    speed - level as host,
    position = level_position and not is_fixed as is_suite_step
from points
inner join suite_medians using (window_key, position)
