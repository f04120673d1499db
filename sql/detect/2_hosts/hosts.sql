-- One row per slot with enough timed tests: how much faster than usual the whole suite ran.
-- kept
select window_key, lane_key, position, host
from slot_hosts
inner join window_slots using (window_key, position)
where is_core
