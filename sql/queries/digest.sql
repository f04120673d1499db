-- One row per thing worth telling of the days from $since on, in the order of telling. An incident
-- that came and went within them is only `fixed`.
with incidents as (
    select
        case
            when status = 'recovered' then case when recovered_at::date >= $since then 'fixed' end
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
        cause, cause_reason,
        runners, tests, test_ids[1] as test_id, best_change_pct as change_pct, typical_change_pct,
        previous_sha, commit_sha, coalesce(committed_at, measured_at) as dated_at, commits,
        measured_at,
        if(len(prs) <= analysis.most_named_suspects(), prs, []) as prs
    from v1.improvements
    where dated_at::date >= $since and status = 'standing'
),

-- It takes a few missed runs to show, so this looks further back than the rest.
stopped as (
    select distinct on (project, runner, environment, test_id)
        'stopped' as section,
        missed_commits as place,
        project,
        [runner || coalesce(' (' || nullif(environment, '') || ')', '')] as runners,
        test_id, metric, last_sha as commit_sha, last_measured_at as measured_at,
        last_measured_at as dated_at,
        missed_commits as commits
    from v1.stopped
    where is_recent and not is_muted
    order by metric
),

drifting as (
    select
        'drifting' as section, drift_pct as place, project, [runner] as runners, test_id, metric,
        drift_pct as change_pct
    from analysis.standings
    anti join analysis.stopped_series using (series_key)
    where branch is null and is_drifting and drift_pct < 0 and not is_muted
)

select items.* exclude (place), short_id
from (
    from incidents
    union all by name from faster
    union all by name from stopped
    union all by name from drifting
) as items
left join (select distinct project, test_id, short_id from analysis.series) using (project, test_id)
where section is not null and project = coalesce($project, project)
order by
    project,
    list_position(['new', 'fixed', 'still_open', 'faster', 'drifting', 'stopped'], section),
    verdict = 'suite_wide' and section = 'faster' nulls first, place, test_id, runners, commit_sha
