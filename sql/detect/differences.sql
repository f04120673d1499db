-- One row per pair of successive points in one era: how the test moved, and how the host did.
select
    series_key,
    difference,
    if(now.is_measured and earlier.is_measured, now.host - earlier.host, 0) as host_difference
from scores
inner join rough_hosts as now using (slot)
inner join rough_hosts as earlier on previous_slot = earlier.slot
where previous_slot >= now.era
