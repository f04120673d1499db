-- One row per runner that $incident hit: its runs on either side, and what they recorded
-- differently.
select
    runner, environment, before_ref as before_sha, before_at, after_ref as after_sha, after_at,
    count(key) > 0 as is_recorded,
    list(format('{}: {} -> {}', key, old_value, new_value) order by key)
        filter (old_value != new_value) as differences
from analysis.neighbouring_runs
left join analysis.recorded_facts using (incident_id, runner_key)
where incident_id = $incident
group by all
order by runner, environment
