-- One row per series among the few that $incident, or a gain under its negative id, moved most.
select
    findings.project, findings.runner, findings.environment, findings.test_id, findings.metric,
    short_id,
    findings.unit, findings.position, change_pct, level_before, level_after, verdict
from (select unnest(moves, recursive := true) from analysis.shifts where incident_id = $incident)
inner join analysis.findings using (series_key, step_position)
inner join analysis.series using (series_key)
order by abs(change_pct) desc, findings.test_id, findings.runner, findings.environment,
    findings.metric
limit 5
