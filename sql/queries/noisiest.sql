-- One row per series, noisiest first: by what one run can show, which unlike noise_pct counts
-- the rare spikes too.
select *
from v1.test_noise
where project = coalesce($project, project) and runner = coalesce($runner, runner)
order by
    detectable_pct desc nulls last, noise_pct desc nulls last,
    project, test_id, metric, runner, environment
limit $limit
