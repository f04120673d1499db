-- One row per series: its noise in a typical run, and how far its rare spikes reach.
-- kept
with calmed as not materialized (
    select series_key, residual / unrest as residual, step > points - 3 as is_recent
    from residuals
    inner join unrest using (lane_key, position)
    inner join subjects using (series_key)
),

measured as (
    select series_key, analysis.robust_sd(residual) as noise from calmed group by series_key
),

-- The newest points are left out, or a new drop would pass for the test's usual spikes.
spikes as (
    select
        series_key,
        max(abs(residual), 2) as farthest,
        -- One freak value is not yet a habit.
        least(quantile_disc(abs(residual), 0.97), farthest[2]) as spike_size,
        greatest(least(quantile_disc(-residual, 0.99), max(-residual)), 0) as dip_size
    from calmed
    where not is_recent
    group by series_key
)

select
    series_key,
    lane_key,
    points,
    scale,
    is_timed,
    min_size,
    confidence_sigma,
    noise_samples,
    sensitivity,
    -- Residuals flatter a short history, whose levels were fitted to those same few points.
    sqrt(
        (greatest(points - 8, 0) * coalesce(measured.noise, 0) ** 2 + 8 * rough.noise ** 2)
        / (greatest(points - 8, 0) + 8)
    ).greatest(analysis.least_noise()) as noise,
    if(points >= 12, spike_size, 0) as far,
    if(points >= 8, dip_size, 0) as dip_size,
    is_two_speed
from subjects
inner join sensitivities using (series_key)
inner join rough_noise as rough using (series_key)
left join measured using (series_key)
left join spikes using (series_key)
