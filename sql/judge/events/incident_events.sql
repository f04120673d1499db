-- One row per turn that an incident has taken since the last word on it. One that is already over
-- when it is first seen is no news.
-- appended to store.events
with latest_commits as (
    select project, max(commit_order) as latest_order from analysis.slots group by project
),

confirmed as (
    select
        analysis.event_id([project, incident_id::varchar, commit_sha]) as opening_event_id,
        1 as step,
        'confirmed' as kind,
        incident_id
    from incidents
    anti join store.events using (incident_id)
    anti join event_threads on incidents.incident_id = heir_id and is_renumbered
    where is_confirmed and not is_recovered
),

turned as (
    select
        opening_event_id,
        step + 1 as step,
        case
            when is_renumbered then 'renumbered'
            when is_open and incidents.incident_id is null then 'withdrawn'
            when is_open and is_recovered then 'recovered'
            when is_open or was_reopened then null
            when (is_confirmed and not is_recovered) is not true
                then if(returned_order is null, null, 'lapsed')
            when returned_order is null then 'returned'
            when latest_order >= returned_order + analysis.reopening_commits() then 'reopened'
        end as kind,
        if(is_renumbered, heir_id, event_threads.incident_id) as incident_id,
        if(is_renumbered, null, heir_id) as merged_into
    from event_threads
    left join incidents using (incident_id)
    left join latest_commits using (project)
),

-- A withdrawn incident is gone, so it is described as it last was.
facts as (
    select incident_id, project, runners, test_ids, worst_change_pct, previous_sha, commit_sha
    from incidents
    union all
    select incident_id, project, runners, test_ids, worst_change_pct, previous_sha, commit_sha
    from store.events
    anti join incidents using (incident_id)
    qualify row_number() over (partition by incident_id order by step desc, event_id) = 1
)

select
    if(step = 1, opening_event_id, analysis.event_id([opening_event_id, kind, step::varchar]))
        as event_id,
    news.*,
    facts.* exclude (incident_id),
    now() at time zone 'UTC' as noticed_at,
    latest_order as noticed_order
from (from confirmed union all by name from turned where kind is not null) as news
inner join facts using (incident_id)
left join latest_commits using (project)
