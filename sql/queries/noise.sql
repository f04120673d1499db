-- One row per series of main, the noisiest first. Those whose noise is not measured come last.
select test_noise.*, short_id
from v1.test_noise
left join (select distinct project, test_id, short_id from analysis.series) using (project, test_id)
where project = coalesce($project, project) and runner = coalesce($runner, runner)
order by
    is_noise_assumed, detectable_pct desc, noise_pct desc,
    project, test_id, metric, runner, environment
