-- One row per series: its noise in a typical run, and how far beyond that its spikes reach.
-- kept
with measured as (
    select
        series_key,
        analysis.robust_sd(residual / unrest) as noise,
        median(abs(residual / unrest)) / 0.6745 as core_noise,
        quantile_disc(abs(residual / unrest), 0.97) as far
    from residuals
    inner join unrest using (lane_key, position)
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
    core_noise,
    if(points >= 17, measured.far, 0) as far,
    rough.far as rough_far
from subjects
inner join sensitivities using (series_key)
inner join rough_noise as rough using (series_key)
left join measured using (series_key)
