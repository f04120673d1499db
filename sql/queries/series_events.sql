-- One row per mark on a series' chart: a slowdown that is not noise, an improvement or an annotation.
select
    project, runner, environment, test_id, metric, position, commit_sha, measured_at, change_pct,
    verdict as event, incident_id, commit_title as remark
from v1.regressions
where verdict != 'noisy'
union all
select
    project, runner, environment, test_id, metric, position, commit_sha, measured_at, change_pct,
    if(is_suite_wide, 'suite_wide', 'improved'), null, commit_title
from v1.change_points
where change_pct > 0
union all
select
    series.project, series.runner, environment, test_id, metric, position, sha, measured_at, null,
    'annotated', null, note
from analysis.restarts
inner join analysis.slots using (lane_key, position)
inner join analysis.series using (lane_key)
