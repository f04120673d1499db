-- One row per series and main commit, as the trend line shows it.
-- It comes from `scores`, where each series' rows are together and so compress and scan best.
-- kept
select series_key, lane_key, position, value, measurements, is_inferred
from scores
inner join batch_slots using (slot)
