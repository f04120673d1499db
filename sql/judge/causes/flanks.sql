-- One row per incident and lane that it hit: the slots on either side, when each first ran, and
-- whether both recorded anything of their machine.
-- kept
with ends as (
    select
        incident_id, lane_key, runner,
        max(previous_position) as before_position, min(position) as after_position
    from members
    where is_counted
    group by incident_id, lane_key, runner
)

select
    ends.*,
    min(run_at) filter (position = before_position) as before_at,
    min(run_at) filter (position = after_position) as after_at,
    count(distinct position) filter (cardinality(metadata) > 0) = 2 as is_recorded,
    count(*) over (partition by incident_id) as lanes
from ends
inner join (select lane_key, position, run_at, metadata from analysis.runs where is_on_trend)
    using (lane_key)
where position in (before_position, after_position)
group by incident_id, lane_key, runner, before_position, after_position
