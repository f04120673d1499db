-- One row per thing that needs a look and is no incident: a series that slowly gets worse, or a
-- test or runner that has lately stopped reporting. The columns are those of digest.sql.
with concerns as (
    select
        'drifting' as section, project, runner, environment, test_id, metric,
        drift_pct as change_pct
    from analysis.standings
    anti join analysis.stopped_series using (series_key)
    where branch is null and is_drifting and drift_pct < 0 and not is_muted
    union all by name
    select
        'stopped' as section, project, runner, environment, test_id,
        string_agg(metric, ', ' order by metric) as metric,
        arg_min_null(last_sha, missed_commits) as commit_sha,
        max(last_measured_at) as measured_at,
        max(last_measured_at) as dated_at,
        min(missed_commits) as commits
    from v1.stopped
    where is_recent and not is_muted
    group by project, runner, environment, test_id
)

select
    concerns.* exclude (runner, environment),
    [runner || coalesce(' (' || nullif(environment, '') || ')', '')] as runners,
    short_id
from concerns
left join (select distinct project, test_id, short_id from analysis.series) using (project, test_id)
where project = coalesce($project, project) and runner = coalesce($runner, runner)
order by section, change_pct, commits, project, runners, test_id nulls first
