-- One row per slot with enough timed tests: how much faster than usual the whole suite ran.
-- kept
select lane_key, position, host from slot_hosts where is_measured
