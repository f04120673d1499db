-- One row per thing worth telling, oldest first. An incident is described as it stands today or, if
-- it was withdrawn, as it last stood.
with threads as (
    select opening_event_id, arg_max(incident_id, step) as incident_id
    from store.events
    group by opening_event_id
)

select
    event_id,
    threads.incident_id,
    kind,
    noticed_at,
    events.project,
    coalesce(incidents.runners, events.runners) as runners,
    environment,
    coalesce(incidents.test_ids, events.test_ids) as test_ids,
    coalesce(incidents.worst_change_pct, events.worst_change_pct) as worst_change_pct,
    coalesce(incidents.previous_sha, events.previous_sha) as previous_sha,
    coalesce(incidents.commit_sha, events.commit_sha) as commit_sha,
    cause,
    coalesce(suspect_prs, []) as suspect_prs,
    merged_into,
    opening_event_id,
    is_cause_proven
from store.events
inner join threads using (opening_event_id)
left join analysis.incidents on threads.incident_id = incidents.incident_id
where analysis.is_told(kind)
order by noticed_at, step, threads.incident_id, event_id
