-- One row per mark on the chart of a series of $branch, or of main: a change that is not noise, an
-- annotation or the fork. A commit's title is left out where the cause is known to be another.
select
    findings.project, findings.runner, findings.environment, findings.test_id, findings.metric,
    findings.position, findings.commit_sha,
    coalesce(findings.committed_at, findings.measured_at) as dated_at,
    findings.change_pct,
    coalesce(findings.verdict, if(findings.is_suite_wide, 'suite_wide', 'improved')) as event,
    incident_id,
    case
        when cause in ('environment', 'dependency')
            then if(
                is_proven, 'the cause is ', 'the likely cause is '
            ) || analysis.cause_in_words(cause)
        else 'first seen at "' || findings.commit_title || '"'
    end as remark
from analysis.findings
left join analysis.members using (series_key, position, is_held)
left join analysis.causes using (incident_id)
where findings.branch is not distinct from $branch
    and coalesce(findings.verdict != 'noisy', findings.is_confirmed)
union all
select
    series.project, series.runner, environment, test_id, metric, position, commit_sha,
    coalesce(committed_at, measured_at), null,
    if(sha is null, 'the last commit shared with main', 'annotated'), null, note
from (
    select runner_key, position, sha, note from analysis.restarts
    union all
    select runner_key, max(position), null, null
    from analysis.measured_commits where is_inherited group by runner_key
)
inner join analysis.measured_commits using (runner_key, position)
inner join analysis.series using (runner_key)
where series.branch is not distinct from $branch
