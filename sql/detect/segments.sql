-- One row per series and level, with the sums from which a slope within the level is worked out.
-- kept
with starts as (
    select series_key, first_step, is_fixed, sigma from steps
    union all
    select series_key, first_step, false, sigma from tails
),

stretches as materialized (
    select
        *,
        lead(first_step, 1, analysis.beyond()) over (
            partition by series_key order by first_step
        ) as next_step
    from starts
),

scored as (
    select
        series_key, first_step, step, position, score,
        -- The shared patterns can soak up a slope, so they are left in for this.
        fitted + plain_residual as plain_score,
        plain_score + sensitivity * host as raw_score
    from adjusted
    inner join slot_hosts using (slot)
    inner join sensitivities using (series_key)
    inner join stretches using (series_key)
    where step >= first_step and step < next_step
),

fits as (
    select
        series_key,
        first_step,
        min(position) as first_position,
        max(position) as last_position,
        count(*)::integer as points,
        median(score) as level,
        avg(plain_score) as mean,
        points * (points::double * points - 1) / 12 as step_moment,
        points * covar_pop(plain_score, step) as cross_moment,
        points * var_pop(plain_score) as score_moment,
        points * covar_pop(raw_score, step) as raw_cross_moment,
        points * var_pop(raw_score) as raw_score_moment
    from scored
    group by series_key, first_step
)

select fits.*, lane_key, is_fixed, sigma, 1.25 * rough_noise.noise / sqrt(fits.points) as level_error
from fits
inner join rough_noise using (series_key)
inner join stretches using (series_key, first_step)
inner join subjects using (series_key)
