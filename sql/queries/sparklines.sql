-- One row per row of the frame `wanted`, with its series' values at up to $reach commits `before`
-- its position and as many `after`. The host's speed is taken out, and higher is better.
-- A join would not reach through the rolling median of v1.trends, which takes ten times as long.
with around as (
    select
        place,
        points.position - wanted.position as distance,
        direction * analysis.unscore(analysis.score(value, scale) - cpu_effect - host_effect, scale)
            as height
    from wanted
    inner join analysis.series using (project, runner, environment, test_id, metric)
    inner join analysis.noise using (series_key, runner_key)
    inner join analysis.points using (series_key, runner_key)
    where distance between -$reach and $reach - 1 and branch is not distinct from $branch
)

select
    list(height order by distance) filter (distance < 0) as before,
    list(height order by distance) filter (distance >= 0) as after
from wanted
left join around using (place)
group by place
order by place
