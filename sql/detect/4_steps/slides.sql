-- One row per cut in a long level that slopes: a slide too slow for any step to show within reach.
-- Cutting it into treads lets the trend line, and so the gate, follow it.
with long_levels as (
    select
        track, first_step, min_size,
        next_step - first_step as points,
        scores[first_step:next_step - 1] as level_scores
    from peer_adjusted
    inner join fitted_levels using (track)
    where next_step - first_step >= analysis.least_treads() * analysis.reach()
),

slopes as (
    select
        *,
        least(
            points // analysis.reach(), floor(abs(crossed / stepped) * points / min_size)
        )::integer as treads
    from (select * exclude (level_scores), unnest(analysis.moments(level_scores)) from long_levels)
    where
        abs(crossed / stepped)
        > analysis.slide_sigmas() * analysis.slope_error(stepped, crossed, scored, points - 2)
)

select track, (first_step + unnest(range(1, treads)) * points // treads)::integer as first_step
from slopes
where treads >= analysis.least_treads()
