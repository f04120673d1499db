-- One row per point: what is left once the level, the host's speed and two further patterns that
-- tests share are taken out. Patterns fitted to a short history would only be its noise.
with pattern_scales as (
    select series_key, noise as scale
    from rough_noise
    inner join subjects using (series_key)
    where is_timed and points >= 50
),

without_host as materialized (
    select
        series_key,
        step,
        slot,
        fitted,
        residual - sensitivity * host as residual,
        (rough_residuals.residual - sensitivity * host)::float as plain_residual
    from rough_residuals
    inner join slot_hosts using (slot)
    inner join sensitivities using (series_key)
),

once as materialized (
    select *
    from analysis.without_pattern('without_host', 'pattern_scales', 'subjects', 'batch_slots')
)

select * from analysis.without_pattern('once', 'pattern_scales', 'subjects', 'batch_slots')
