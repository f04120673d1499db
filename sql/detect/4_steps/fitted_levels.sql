-- One row per track and level of at least four points, or that starts an era. Each step is moved to
-- the likeliest commit near it. One at which other tests moved the same way is likelier, which is
-- what places a step in a noisy test exactly.
with fitted as materialized (
    select
        *,
        lag(level) over track as level_before,
        -- Neighbouring steps may both move, and must leave a level between them.
        least((first_step - lag(first_step) over track - analysis.shortest_level()) // 2, analysis.misplaced_commits())
            as earlier,
        least((next_step - first_step - analysis.shortest_level()) // 2, analysis.misplaced_commits()) as later
    from analysis.fit_steps('peer_adjusted')
    window track as (partition by track order by first_step)
),

nearby as (
    select
        track, window_key, first_step, level_before, level, noise,
        unnest(range(first_step - earlier, first_step + later + 1))::integer as step,
        unnest(positions[first_step - earlier:first_step + later]) as position,
        -- A peer whose own step was misplaced pulls `scores` along, so both views have a say.
        unnest(list_zip(scores[first_step - earlier:first_step + later], plain_scores[first_step - earlier:first_step + later]))
            as views
    from peer_adjusted
    inner join (from fitted where not is_fixed) using (track)
),

-- The log-likelihood that each point is the first at the new level, up to a constant.
profiles as (
    select
        track, window_key, first_step, step, position,
        sign(level - level_before) as direction,
        sum(list_avg([
            analysis.log_likelihood((score - level) / noise)
            - analysis.log_likelihood((score - level_before) / noise)
            for score in [views[1], views[2]]
        ])) over (partition by track, first_step order by step desc) as likelihood
    from nearby
),

chances as (
    select *, odds / sum(odds) over (partition by track, first_step) as chance
    from (select *, exp(likelihood - max(likelihood) over (partition by track, first_step)) as odds from profiles)
),

located as (
    select track, first_step, arg_max(step, (support::float, -step)) as step
    from (
        select
            *,
            chance * (analysis.lone_support() - chance + sum(chance) over (partition by window_key, position, direction))
                as support
        from chances
    )
    group by track, first_step
)

select
    track, is_fixed, sigma, noise, level,
    coalesce(step, fitted.first_step) as first_step,
    lead(coalesce(step, fitted.first_step), 1, next_step) over (partition by track order by fitted.first_step)
        as next_step
from fitted
left join located using (track, first_step)
