-- One row per slot: how much faster than usual the whole suite ran, or 0 with too few tests.
with medians as (
    select slot, median(residual) as host
    from rough_residuals
    inner join subjects using (series_key)
    where is_timed
    group by slot
    having count(*) >= analysis.smallest_suite()
)

select slot, lane_key, position, coalesce(host, 0) as host, host is not null as is_measured
from batch_slots
left join medians using (slot)
