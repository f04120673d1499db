-- One row per turn that an incident has taken since the last word on it. One that is already over
-- when it is first seen is no news.
-- appended to store.events
-- needs records
with latest_commits as materialized (
    select project, max(commit_order) as latest_order
    from analysis.measured_commits
    group by project
),

threads as (
    select
        opening_event_id,
        max(step) as step,
        arg_max(incident_id, step) as incident_id,
        arg_max(kind, step) filter (analysis.is_told(kind)) not in ('recovered', 'withdrawn')
            as is_open,
        arg_max_null(if(kind = 'returned', noticed_order, null), step) as returned_order,
        bool_or(kind = 'reopened') as was_reopened,
        max(noticed_at) filter (kind = 'worsened') as worsened_at,
        bool_or(kind = 'proven') as is_proof_told
    from store.events
    where kind != 'stopped'
    group by opening_event_id
),

confirmed as (
    select
        analysis.event_id([project, incident_id::varchar, commit_sha]) as opening_event_id,
        1 as step,
        'confirmed' as kind,
        incident_id
    from incidents
    anti join store.events using (incident_id)
    where is_confirmed and not is_recovered
),

turned as (
    select
        opening_event_id,
        step + 1 as step,
        case
            when is_open and incidents.incident_id is null then 'withdrawn'
            when is_open and is_recovered then 'recovered'
            when is_open and is_worsened and (worsened_at > acknowledged_at) is not true
                then 'worsened'
            when is_open and culprit_sha is not null and not is_proof_told then 'proven'
            when is_open or was_reopened then null
            when (is_confirmed and not is_recovered) is not true
                then if(returned_order is null, null, 'lapsed')
            when returned_order is null then 'returned'
            when latest_order >= returned_order + analysis.reopening_commits() then 'reopened'
        end as kind,
        threads.incident_id
    from threads
    left join incidents using (incident_id)
    left join latest_commits using (project)
)

select
    if(step = 1, opening_event_id, analysis.event_id([opening_event_id, kind, step::varchar]))
        as event_id,
    news.*,
    project, runners, test_ids, worst_change_pct, previous_sha, commit_sha, merged_into,
    now() at time zone 'UTC' as noticed_at,
    latest_order as noticed_order
from (from confirmed union all by name from turned where kind is not null) as news
inner join records using (incident_id)
left join latest_commits using (project)
