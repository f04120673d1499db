-- One row per point: its level in the first fit, lasting steps of the whole suite included, and its
-- distance from that level, which still holds the host.
with suite_levels as (
    select slot, if(is_measured, level, 0) as suite_level
    from rough_hosts
    left join rough_levels on series_key = -lane_key and slot between first_slot and last_slot
)

select
    series_key,
    step,
    slot,
    level + sensitivity * suite_level as fitted,
    score - fitted as residual
from scores
inner join suite_levels using (slot)
inner join rough_sensitivities using (series_key)
inner join rough_levels using (series_key)
where step >= first_step and step < next_step
