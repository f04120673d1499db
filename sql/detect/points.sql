-- One row per series and main commit, as the trend line shows it.
-- kept
select series_key, lane_key, position, value, measurements, is_inferred
from main_values
inner join batch_slots using (slot)
