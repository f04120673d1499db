-- One row per window and commit that it sees.
select window_key, runner_key, position, cpu, position between core_first and core_last as is_core
from batch_windows
inner join analysis.measured_commits using (runner_key)
where position between first_position and last_position
