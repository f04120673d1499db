-- One row per series: its noise as it is now, and one scale for its whole history.
-- kept
with latest as (
    select arg_max(noises, window_key) as now, min(lowest) as lowest, min(smallest) as smallest
    from analysis.noises
    where next_position = analysis.beyond()
    group by series_key
)

select
    now.* exclude (window_key, suite_key, from_position, next_position, lowest, smallest, scale),
    analysis.scale(now.scale.direction, lowest, smallest) as scale
from latest
