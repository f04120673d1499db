-- One row per point that a 5% rule would flag against the point before it, where no level changed.
-- kept
with flagged as (
    select
        series_key,
        lane_key,
        position,
        position - (slot - previous_slot) as previous_position,
        value,
        previous_value
    from scores
    inner join eras using (slot)
    where difference < ln(1 + analysis.naive_alarm_pct() / 100) and previous_slot >= era
)

select *
from flagged
anti join (from changes where size < 0 and not is_gradual) using (series_key, position)
