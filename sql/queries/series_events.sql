-- One row per mark on a series' chart: a real slowdown, an improvement or an annotation.
-- A commit's title only says where a change was seen, and is left out where the cause is another.
select
    regressions.project, runner, environment, test_id, metric, position, regressions.commit_sha,
    regressions.measured_at, change_pct, regressions.verdict as event, incident_id,
    case
        when cause in ('environment', 'dependency')
            then if(is_cause_proven, 'the cause is ', 'the likely cause is ')
            || analysis.cause_in_words(cause)
        else 'first seen at "' || regressions.commit_title || '"'
    end as remark
from v1.regressions
inner join v1.incidents using (incident_id)
union all
select
    project, runner, environment, test_id, metric, position, commit_sha, measured_at, change_pct,
    if(is_suite_wide, 'suite_wide', 'improved'), null, 'first seen at "' || commit_title || '"'
from v1.change_points
where change_pct > 0
union all
select
    series.project, series.runner, environment, test_id, metric, position, sha, measured_at, null,
    'annotated', null, note
from analysis.restarts
inner join analysis.slots using (lane_key, position)
inner join analysis.series using (lane_key)
where series.branch is null
