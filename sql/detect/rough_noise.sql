-- One row per series: its noise from first differences, which a few steps hardly disturb.
--
-- A short history borrows pull requests' differences from their baselines, is raised towards the
-- lane's typical noise, and is inflated as Student's t would inflate it.
with pairs as (
    select
        series_key,
        analysis.score(value, scale) - analysis.score(baseline_value, scale) as difference,
        median(difference) filter (is_timed) over run as host_difference,
        count(difference) filter (is_timed) over run as suite_size
    from pr_rows
    inner join subjects using (series_key)
    where points < 12 and baseline_value is not null
    window run as (partition by run_key)
),

samples as (
    select series_key, difference, host_difference from differences
    union all
    select series_key, difference, if(suite_size >= analysis.smallest_suite(), host_difference, 0)
    from pairs
),

own as (
    select
        series_key,
        count(*) as n,
        analysis.robust_sd(deviation) as noise,
        -- Runs at one speed differ little, so two speeds show as a gap between these quantiles.
        quantile_disc(abs(deviation), [0.3, 0.7]) as quantiles
    from (
        select series_key, (difference - sensitivity * host_difference) / sqrt(2) as deviation
        from samples
        inner join rough_sensitivities using (series_key)
    )
    group by series_key
),

typical as (
    select lane_key, is_timed, median(noise) as noise
    from own
    inner join subjects using (series_key)
    group by all
    having count(*) >= analysis.smallest_suite()
),

blended as (
    select
        series_key,
        coalesce(n, 0) as n,
        quantiles,
        -- One difference alone may be the very change that is to be judged.
        if(n >= 2, own.noise, null) as own_noise,
        coalesce(typical.noise, if(n >= 3, own_noise, analysis.assumed_noise())) as prior_noise
    from subjects
    left join own using (series_key)
    left join typical using (lane_key, is_timed)
)

select
    series_key,
    n as noise_samples,
    analysis.inflated(
        greatest(
            own_noise,
            sqrt((n * coalesce(own_noise, prior_noise) ** 2 + 3 * prior_noise ** 2) / (n + 3))
        ),
        n
    ) as noise,
    n >= 12 and quantiles[2] > greatest(8 * quantiles[1], 0.04) as is_two_speed
from blended
