-- One row per incident and project that its own installs from main, with the time between its runs.
select incident_id, value as upstream, max(before_at) as before_at, min(after_at) as after_at
from flanks
inner join incident_sizes using (incident_id)
inner join store.cause_rules
    on analysis.glob_matches(incident_sizes.project, coalesce(cause_rules.project, '*'))
where setting = 'installs_from_main' and value != incident_sizes.project
group by incident_id, value
