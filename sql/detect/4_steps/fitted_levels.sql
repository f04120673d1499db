-- One row per track and level of at least four points, or that starts an era. Each step is moved to
-- the likeliest commit near it. One at which other tests moved the same way is likelier, which is
-- what places a step in a noisy test exactly.
with fitted as materialized (
    select
        *,
        lag(level) over track as level_before,
        -- Neighbouring steps may both move, and must leave a level between them.
        first_step - least(
            (first_step - lag(first_step) over track - analysis.shortest_level()) // 2,
            analysis.misplaced_commits()
        ) as earliest,
        first_step + least(
            (next_step - first_step - analysis.shortest_level()) // 2, analysis.misplaced_commits()
        ) as latest
    from analysis.fit_steps('peer_adjusted')
    window track as (partition by track order by first_step)
),

nearby as (
    select
        track, window_key, first_step, level_before, level, noise,
        unnest(range(earliest, latest + 1))::integer as step,
        unnest(positions[earliest:latest]) as position,
        unnest(scores[earliest:latest]) as score,
        unnest(plain_scores[earliest:latest]) as plain_score
    from peer_adjusted
    inner join (from fitted where not is_fixed) using (track)
),

-- The log-likelihood that each point is the first at the new level, up to a constant.
profiles as (
    select
        track, window_key, first_step, step, position,
        sign(level - level_before) as direction,
        -- A peer whose own step was misplaced pulls `score` along, so both views have a say.
        sum(
            analysis.evidence_for(level, level_before, score, noise)
            + analysis.evidence_for(level, level_before, plain_score, noise)
        ) over (partition by track, first_step order by step desc) / 2 as likelihood
    from nearby
),

odds as (
    select *, exp(likelihood - max(likelihood) over (partition by track, first_step)) as odds
    from profiles
),

chances as (
    select *, odds / sum(odds) over (partition by track, first_step) as chance from odds
),

supported as (
    select *, chance * (analysis.lone_support() - chance + sum(chance) over crowd) as support
    from chances
    window crowd as (partition by window_key, position, direction)
),

located as (
    select track, first_step, arg_max(step, (support::float, -step)) as step
    from supported
    group by track, first_step
)

select
    track, is_fixed, sigma, noise, level,
    coalesce(step, fitted.first_step) as first_step,
    lead(coalesce(step, fitted.first_step), 1, next_step) over series as next_step
from fitted
left join located using (track, first_step)
window series as (partition by track order by fitted.first_step)
