-- One row per series: its noise in a typical run, and how far its rare spikes reach.
with calmed as (
    select
        series_key,
        residual / unrest as residual,
        -- The newest points are left out of the spikes, or a new drop would pass for one.
        case when step <= points - 3 then residual / unrest end as settled,
        case when step <= points - 3 then plain_residual end as settled_plain
    from residuals
    inner join unrest using (slot)
    inner join subjects using (series_key)
),

measured as (
    select
        series_key,
        analysis.robust_sd(residual) as noise,
        quantile_disc(settled, [0.01, 0.015, 0.985]) as extremes,
        quantile_disc(settled_plain, [0.15, 0.3, 0.5, 0.7, 0.85]) as ladder,
        min(settled, 2) as lowest,
        max(settled, 2) as highest
    from calmed
    group by series_key
)

select
    series_key,
    -- Most of the distance between slow runs and fast ones is a single empty gap.
    points >= 14 and coalesce(
        list_max(list_transform(range(1, 5), lambda i: ladder[i + 1] - ladder[i]))
        > greatest(0.7 * (ladder[5] - ladder[1]), 0.05),
        false
    ) as is_two_speed,
    -- A step that the first fit missed inflates the residuals, but not the differences.
    least(coalesce(measured.noise, 0), 1.4 * rough.noise) as residual_noise,
    -- Residuals flatter a short history, whose levels were fitted to those same few points.
    greatest(
        sqrt(
            (greatest(points - 8, 0) * residual_noise ** 2 + 8 * rough.noise ** 2)
            / greatest(points, 8)
        ),
        analysis.least_noise()
    ) as noise,
    -- One freak value is not yet a habit.
    if(
        points >= 12, greatest(-greatest(extremes[2], lowest[2]), least(extremes[3], highest[2])), 0
    ) as far,
    if(points >= 8, greatest(-extremes[1], 0), 0) as deep_dip,
    -- A dip that nothing in the rest of the test's history would have led one to expect.
    if(
        points >= 8 and -lowest[1] > greatest(4 * measured.noise, -1.3 * lowest[2]), -lowest[1], 0
    ) as surprise
from subjects
inner join rough_noise as rough using (series_key)
left join measured using (series_key)
