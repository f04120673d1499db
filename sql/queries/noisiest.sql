-- One row per series, noisiest first: by what one run can show, which unlike noise_pct counts
-- the rare spikes too. Those of which nothing is known come last. `short_id` is for the terminal.
select test_noise.*, short_id
from v1.test_noise
inner join (select distinct project, test_id, short_id from analysis.series)
    using (project, test_id)
where project = coalesce($project, project) and runner = coalesce($runner, runner)
order by
    is_noise_assumed, detectable_pct desc nulls last, noise_pct desc nulls last,
    project, test_id, metric, runner, environment
limit $limit
