-- One row per step that its window decides.
-- kept
select
    window_key, lane_key, series_key, position, size, noise, sigma,
    is_upheaval, is_gradual, is_suite_wide
from marked_moves
semi join (from window_slots where is_core) using (window_key, position)
