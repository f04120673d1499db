-- One row per pair of successive points in one era: how the test moved, and how the host did.
select series_key, difference, coalesce(now.host - earlier.host, 0) as host_difference
from scores
inner join eras using (lane_key, position)
left join rough_hosts as now using (lane_key, position)
left join rough_hosts as earlier
    on scores.lane_key = earlier.lane_key and previous_position = earlier.position
where previous_position >= era
