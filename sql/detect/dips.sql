-- One row per point that a 5% rule would flag against the point before it, where no level changed.
-- kept
with flagged as (
    select
        series_key,
        now.lane_key,
        now.position,
        earlier.position as previous_position,
        value,
        previous_value,
        difference::float as size,
        (now.host - earlier.host)::float as host_size
    from scores
    inner join slot_hosts as now using (slot)
    inner join eras using (slot)
    inner join slot_hosts as earlier on previous_slot = earlier.slot
    where difference < ln(1 + analysis.naive_alarm_pct() / 100) and previous_slot >= era
)

select *
from flagged
anti join (from changes where size < 0 and not is_gradual) using (series_key, position)
