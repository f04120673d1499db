-- One row per series: its noise from first differences, which a few steps hardly disturb.
--
-- A short history borrows its pull requests' differences from their baselines. It also borrows from
-- the lane's other tests, the more so the more alike their noise is.
with pairs as (
    select
        series_key,
        analysis.score(value, scale) - analysis.score(baseline_value, scale) as difference,
        median(difference) filter (is_timed) over run as host_difference,
        count(difference) filter (is_timed) over run as suite_size
    from pr_rows
    inner join (from subjects where points < 12) using (series_key)
    where baseline_value is not null
    window run as (partition by run_key)
),

samples as (
    select series_key, difference, host_difference from differences
    union all
    select series_key, difference, if(suite_size >= analysis.smallest_suite(), host_difference, 0)
    from pairs
),

own as (
    select series_key, count(*) as n, analysis.core_sd(deviation) as own_noise
    from (
        select series_key, (difference - sensitivity * host_difference) / sqrt(2) as deviation
        from samples
        inner join rough_sensitivities using (series_key)
    )
    group by series_key
),

-- The logarithm of a noise estimate from n samples has a variance of about 1.2 / n. What the lane's
-- estimates vary by beyond that is a true difference between tests.
lanes as (
    select
        lane_key,
        is_timed,
        median(own_noise) as typical_noise,
        greatest(
            (mad(ln(greatest(own_noise, analysis.least_noise()))) / 0.6745) ** 2 - 1.2 / median(n),
            0.03
        ) as true_variance
    from own
    inner join subjects using (series_key)
    group by lane_key, is_timed
    having count(*) >= analysis.smallest_suite()
),

weighed as (
    select
        series_key,
        coalesce(n, 0) as n,
        coalesce(typical_noise, if(n >= 3, own_noise, analysis.assumed_noise())) as prior_noise,
        -- One difference alone may be the very change that is to be judged.
        if(n >= 2, own_noise, prior_noise) as noise,
        -- A test that is plainly noisier than the rest speaks for itself.
        if(
            n >= 2 and noise < prior_noise * exp(2 * sqrt(1.2 / n)),
            coalesce(true_variance / (true_variance + 1.2 / n), 1),
            1
        ) as own_weight
    from subjects
    left join own using (series_key)
    left join lanes using (lane_key, is_timed)
)

select
    series_key,
    n as noise_samples,
    analysis.inflated(
        if(
            noise > prior_noise,
            own_weight * noise + (1 - own_weight) * prior_noise,
            -- Too low an estimate costs more than too high a one.
            sqrt((n * noise ** 2 + 3 * prior_noise ** 2) / (n + 3))
            * own_weight + (1 - own_weight) * prior_noise
        ),
        n / sqrt(own_weight)
    ) as noise
from weighed
