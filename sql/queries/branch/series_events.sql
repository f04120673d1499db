-- One row per mark on the chart of a series of $branch: a change that is not noise, or the fork.
select
    project, runner, environment, test_id, metric, position, commit_sha, measured_at, change_pct,
    coalesce(verdict, if(is_suite_wide, 'suite_wide', 'improved')) as event,
    null::integer as incident_id,
    'first seen at "' || commit_title || '"' as remark
from analysis.branch_findings
where branch = $branch and coalesce(verdict != 'noisy', is_confirmed)
union all
select
    series.project, series.runner, environment, test_id, metric, position, commit_sha,
    measured_at, null,
    'the last commit shared with main', null, null
from analysis.series
inner join analysis.slots using (lane_key)
where series.branch = $branch and is_inherited
qualify position = max(position) over (partition by lane_key)
