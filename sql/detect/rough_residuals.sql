-- One row per point: its level in the first fit, lasting steps of the whole suite included, and its
-- distance from that level, which still holds the host.
with suite_levels as (
    select lane_key, position, level as suite_level
    from rough_hosts
    inner join rough_levels
        on series_key = -lane_key and position between first_position and last_position
)

select
    scores.series_key,
    lane_key,
    step,
    position,
    is_timed,
    level + sensitivity * coalesce(suite_level, 0) as fitted,
    score - fitted as residual
from scores
inner join rough_sensitivities using (series_key)
left join suite_levels using (lane_key, position)
inner join rough_levels
    on scores.series_key = rough_levels.series_key and step >= first_step and step < next_step
