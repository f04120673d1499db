-- One row per runner that $incident hit: its runs on either side, and what they recorded
-- differently.
select
    runner, environment, before_ref as before_sha, before_at, after_ref as after_sha, after_at,
    is_recorded,
    [format('{}: {} -> {}', each.key, each.old, each.new) for each in differences] as differences
from analysis.neighbouring_runs
where incident_id = $incident
order by runner, environment
