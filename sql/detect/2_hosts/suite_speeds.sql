-- One row per suite and commit with enough timed tests. The suite's own steps are changes to all
-- its tests, so `host` is only what varies around them: how much faster than usual it ran.
-- kept
-- needs suite_tracks
with suite_periods as (from analysis.measure_spreads('suite_tracks'))

select
    abs(suite_key) as window_key,
    suite_key,
    unnest(positions[first_step:next_step - 1]) as position,
    unnest(scores[first_step:next_step - 1]) as speed,
    unnest(tests[first_step:next_step - 1]) as reference_tests,
    speed - level as host,
    if(position = positions[first_step], size, null) as step_size
from (
    select *, level - lag(level) over (partition by track order by first_step) as size
    from analysis.fit_levels('suite_tracks', 'suite_periods')
)
inner join suite_tracks using (track)
