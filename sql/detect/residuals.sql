-- One row per point: what is left once the level, the host's speed and two further patterns that
-- tests share are taken out. Patterns fitted to a short history would only be its noise.
with without_host as (
    select
        series_key,
        rough_residuals.lane_key,
        step,
        position,
        fitted,
        residual - sensitivity * coalesce(host, 0) as residual,
        if(subjects.is_timed and points >= 50, noise, null) as pattern_noise
    from rough_residuals
    left join hosts using (lane_key, position)
    inner join sensitivities using (series_key)
    inner join rough_noise using (series_key)
    inner join subjects using (series_key)
),

once as (
    select * from analysis.without_pattern('without_host')
)

select * exclude (pattern_noise) from analysis.without_pattern('once')
