-- One row per lane that $incident hit: its runs on either side, and what they recorded differently.
with differences as (
    select
        lane_key,
        list(format('{}: {} -> {}', key, value_before, value_after) order by key) as differences
    from analysis.run_differences
    where incident_id = $incident
    group by lane_key
)

select
    flanks.runner,
    environment,
    before.commit_sha as before_sha,
    before_at,
    after.commit_sha as after_sha,
    after_at,
    is_recorded,
    coalesce(differences, []) as differences
from analysis.flanks
inner join store.lanes using (lane_key)
left join differences using (lane_key)
inner join analysis.slots as before
    on flanks.lane_key = before.lane_key and before_position = before.position
inner join analysis.slots as after
    on flanks.lane_key = after.lane_key and after_position = after.position
where incident_id = $incident
order by flanks.runner, environment
