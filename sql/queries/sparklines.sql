-- One row per series and position in the frame `wanted`, with the series' adjusted
-- scores up to $reach commits before that position and from it on. v1.trends takes ten times as
-- long.
with scored as (
    select
        project,
        runner,
        environment,
        test_id,
        metric,
        wanted.position,
        points.position - wanted.position as distance,
        analysis.score(value, scale) - cpu_effect - host_effect as score
    from wanted
    inner join analysis.series using (project, runner, environment, test_id, metric)
    inner join analysis.noise using (series_key, runner_key)
    inner join analysis.points using (series_key, runner_key)
    where abs(distance) <= $reach and branch is not distinct from $branch
)

select
    project,
    runner,
    environment,
    test_id,
    metric,
    position,
    coalesce(list(score order by distance) filter (distance < 0), []) as before,
    coalesce(list(score order by distance) filter (distance >= 0), []) as after
from scored
group by all
