-- One row per point that a 5% rule would flag against the point before it, where no level changed.
-- kept
with flagged as (
    select series_key, scores.lane_key, position, previous_position, value, previous_value
    from scores
    where difference < ln(1 + analysis.naive_alarm_pct() / 100)
)

select flagged.*
from flagged
anti join (from segments where is_fixed) as restarts
    on flagged.series_key = restarts.series_key and position = first_position
anti join (from changes where size < 0 and not is_gradual) using (series_key, position)
