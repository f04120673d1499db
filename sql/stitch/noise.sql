-- One row per series: its noise and limits as they are now, and one scale for its whole history.
-- kept
with latest as (
    select
        series_key,
        arg_max(spreads, window_key) as spread,
        min(lowest) as lowest,
        min(smallest) as smallest
    from analysis.spreads
    where next_position = analysis.beyond()
    group by series_key
)

select
    series_key,
    spread.lane_key,
    analysis.scale(spread.scale.direction, lowest, smallest) as scale,
    spread.sensitivity,
    spread.adjusted.noise,
    spread.adjusted as limits,
    spread.min_size,
    spread.is_two_speed,
    spread.is_assumed,
    spread.is_borrowed
from latest
