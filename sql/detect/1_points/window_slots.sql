-- One row per window and slot that it sees.
select window_key, lane_key, position, cpu, position between core_first and core_last as is_core
from batch_windows
inner join analysis.slots using (lane_key)
where position between first_position and last_position
