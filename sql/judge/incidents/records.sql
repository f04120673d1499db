-- One row per id ever given, described as it stands or last stood. One with no drop left is
-- withdrawn.
-- stored as store.incidents
-- needs members full join store.incidents using (incident_id)
with heirs as (
    select matches.incident_id, mode(members.incident_id order by members.incident_id) as heir
    from matches
    inner join members
        on matches.series_key = members.series_key and matches.position = step_position
    where not is_held
    group by matches.incident_id
),

fates as (
    select
        incident_id,
        case
            when bool_or(is_annotated) then 'its commit was annotated as a change of environment'
            when bool_or(is_bar_raised) then 'it is below the thresholds that are now set'
            when bool_or(is_commit_gone)
                then 'the runs that showed it were forgotten, or are off main'
        end as reason
    from recorded_drops
    group by incident_id
)

select
    incident_id, project, previous_sha, commit_sha, runners, test_ids,
    largest_change_pct as worst_change_pct,
    is_confirmed or incident_id in (select incident_id from store.incidents where was_confirmed)
        as was_confirmed,
    is_suite_wide as was_suite_wide
from shifts
where incident_id > 0
union all by name
select
    incidents.* replace (
        coalesce(withdrawn_at, now() at time zone 'UTC') as withdrawn_at,
        coalesce(merged_into, heir) as merged_into,
        coalesce(
            withdrawn_reason,
            'its drops are part of incident ' || heir,
            reason,
            if(
                was_confirmed, 'its tests'' values no longer show a drop there',
                'later runs did not confirm it'
            )
        ) as withdrawn_reason
    )
from store.incidents
anti join shifts using (incident_id)
left join heirs using (incident_id)
left join fates using (incident_id)
