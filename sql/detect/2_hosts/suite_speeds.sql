-- One row per suite and commit with enough timed tests. The suite's own steps are changes to all its
-- tests, so `host` is only what varies around them: how much faster than usual it ran.
-- kept
select
    abs(suite_key) as window_key,
    suite_key,
    unnest(positions[first_step:next_step - 1]) as position,
    unnest(scores[first_step:next_step - 1]) as speed,
    unnest(tests[first_step:next_step - 1]) as reference_tests,
    speed - level as host,
    first_step > 1 and position = positions[first_step] as is_suite_step
from analysis.fit_levels('suite_tracks')
inner join suite_tracks using (track)
