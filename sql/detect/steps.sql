-- One row per series and stretch that survives the final test against its whole neighbours.
with starts as (
    select series_key, first_step, coalesce(is_fixed, false) as is_fixed, needed_sigma
    from proposals
    full join echoes using (series_key, first_step)
),

pieces as (
    select
        starts.series_key,
        starts.first_step,
        sum(points)::bigint as points,
        sum(weight) as weight,
        sum(total) as total,
        is_fixed,
        coalesce(starts.needed_sigma, confidence_sigma) as needed_sigma,
        min_size,
        min_points,
        spike,
        coalesce(wander_share, 0) * noise ** 2 as wander
    from cells
    asof inner join starts
        on cells.series_key = starts.series_key and cells.first_step >= starts.first_step
    inner join rules on starts.series_key = rules.series_key
    left join wanders on rules.lane_key = wanders.lane_key
    group by all
)

select series_key, first_step, (first_step + points)::integer as next_step, is_fixed, sigma
from analysis.merge_pieces('pieces')
