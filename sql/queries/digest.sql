-- One row per incident or gain worth telling of the days from $since on, in the order of telling.
-- An incident that came and went within them is only `fixed`.
with incidents as (
    select
        case
            when status = 'recovered' then if(
                coalesce(recovery_committed_at, recovered_at)::date >= $since, 'fixed', null
            )
            when status = 'muted' or is_stale then null
            when coalesce(committed_at, measured_at)::date >= $since then 'new'
            when status = 'open' then 'still_open'
        end as section,
        rank as place,
        project, incident_id, verdict, status, cause, is_cause_proven, cause_reason,
        owner, link, note,
        runners, tests, test_ids[1] as test_id, worst_change_pct as change_pct, typical_change_pct,
        previous_sha, commit_sha, coalesce(committed_at, measured_at) as dated_at, commits,
        measured_at, named_prs as prs, recovered_sha
    from analysis.incidents
),

faster as (
    select
        'faster' as section,
        -- A gain weighs as much as the loss that would undo it.
        -analysis.importance(
            1e4 / (100 + (best_change_pct + typical_change_pct) / 2) - 100,
            tests, false, true, null, 0
        ) as place,
        project,
        case when is_suite_wide then 'suite_wide' end as verdict,
        cause, cause_reason, is_proven as is_cause_proven,
        runners, tests, test_ids[1] as test_id, best_change_pct as change_pct, typical_change_pct,
        previous_sha, commit_sha, coalesce(committed_at, measured_at) as dated_at, commits,
        measured_at,
        -- No pull request gets the credit for what the host may have done.
        if(is_suite_wide, [], named_prs) as prs
    from v1.improvements
    inner join (
        select project, commit_order, is_suite_wide, is_proven, named_prs
        from analysis.shifts
        inner join analysis.causes using (incident_id)
        inner join analysis.ranges using (incident_id)
        where incident_id < 0
    ) using (project, commit_order, is_suite_wide)
    where dated_at::date >= $since and status = 'standing'
)

select items.* exclude (place), short_id
from (from incidents union all by name from faster) as items
left join (select distinct project, test_id, short_id from analysis.series) using (project, test_id)
where section is not null and project = coalesce($project, project)
order by
    list_position(['new', 'fixed', 'still_open', 'faster'], section),
    verdict = 'suite_wide' and section = 'faster' nulls first, place, test_id, runners, commit_sha
