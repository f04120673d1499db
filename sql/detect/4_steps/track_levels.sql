-- One row per track and level. `sigma` and `noise` are the evidence for the step that starts it.
with starts as (
    select track, first_step, is_fixed, false as is_slide, sigma, noise from fitted_levels
    union all
    select track, first_step, false, false, sigma, noise from edge_steps
    union all
    select track, first_step, false, true, null, null from slides
),

stretches as (
    select *, lead(first_step) over (partition by track order by first_step) - 1 as last_step
    from starts
)

select
    track, window_key, first_step, is_fixed, is_slide, sigma, noise,
    len(scores[first_step:coalesce(last_step, -1)])::integer as points,
    first_step + points as next_step,
    positions[first_step] as first_position,
    positions[next_step - 1] as last_position,
    -- Peers that moved too would explain part of a level so short that the first fit missed it.
    list_median(
        if(points < analysis.shortest_level(), plain_scores, scores)[first_step:next_step - 1]
    ) as level
from peer_adjusted
inner join stretches using (track)
