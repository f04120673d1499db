-- One row per row of the frame `wanted`, with its series' values at up to $reach commits `before`
-- its position and as many `after`. The host's speed is taken out, and higher is better.
with around as (
    select
        place,
        points.position - wanted.position as distance,
        if(points.higher_is_better, adjusted_value, -adjusted_value) as height
    from wanted
    inner join analysis.trend_points as points using (project, runner, environment, test_id, metric)
    where distance between -$reach and $reach - 1 and points.branch is not distinct from $branch
)

select
    list(height order by distance) filter (distance < 0) as before,
    list(height order by distance) filter (distance >= 0) as after
from wanted
left join around using (place)
group by place
order by place
