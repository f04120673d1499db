-- One row per slot of the lanes in the batch. `slot` numbers them all, lane after lane, because
-- DuckDB joins on one dense integer four times faster than on two columns.
select lane_key, position, (row_number() over (order by lane_key, position))::integer as slot
from analysis.slots
semi join batch using (lane_key)
