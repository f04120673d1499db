-- One row per drop among the worst few that $incident counts.
select
    findings.project, findings.runner, findings.environment, findings.test_id,
    findings.metric, short_id,
    findings.unit, position, change_pct, level_before, level_after, verdict
from analysis.incident_members
inner join analysis.findings using (series_key, position)
inner join analysis.series using (series_key)
where incident_id = $incident and is_counted
order by change_pct, findings.test_id, findings.runner, findings.environment, findings.metric
limit 5
