-- One row per shift and runner that it hit, with the commits measured on either side.
-- kept
-- needs shifts
with ends as (
    select
        incident_id,
        runner_key,
        count(*) as moves,
        max(previous_position) as before_position,
        min(position) as after_position
    from (select incident_id, unnest(moves, recursive := true) from shifts)
    group by incident_id, runner_key
)

select
    ends.*, runners.project, runners.runner, environment,
    before.commit_ref as before_ref,
    before.first_run_at as before_at,
    after.commit_ref as after_ref,
    after.first_run_at as after_at
from ends
inner join store.runners using (runner_key)
inner join analysis.measured_commits as before
    on ends.runner_key = before.runner_key and before_position = before.position
inner join analysis.measured_commits as after
    on ends.runner_key = after.runner_key and after_position = after.position
