-- One row per series, noisiest first.
select *
from v1.test_noise
where project = coalesce($project, project) and runner = coalesce($runner, runner)
order by noise_pct desc nulls last, project, test_id, metric, runner, environment
limit $limit
