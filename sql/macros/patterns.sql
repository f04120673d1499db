-- Takes the strongest shared pattern out of `residuals`: hosts differ in more than speed, so the
-- memory-bound tests, say, rise and fall together. This is one round of power iteration towards the
-- first principal component. Of all `series` and `slots`, only the series in `scales` take part.
create macro analysis.without_pattern(residuals, scales, series, slots) as table
with standardised as not materialized (
    select series_key, slot, scale, analysis.clamp(residual / scale, -3, 3) as z
    from query_table(residuals)
    inner join query_table(scales) using (series_key)
),

guess as materialized (
    select slot, avg(z) as strength from standardised group by slot
),

loadings as materialized (
    select series_key, avg(z * strength) as loading
    from standardised
    inner join guess using (slot)
    group by series_key
),

pattern as materialized (
    select slot, coalesce(strength, 0) as strength
    from query_table(slots)
    left join (
        select slot, avg(z * loading) as strength
        from standardised
        inner join loadings using (series_key)
        group by slot
        having count(*) >= analysis.smallest_suite()
    ) using (slot)
),

slopes as materialized (
    select series_key, coalesce(slope, 0) as slope
    from query_table(series)
    left join (
        select series_key, sum(z * scale * strength) / nullif(sum(strength * strength), 0) as slope
        from standardised
        inner join pattern using (slot)
        group by series_key
    ) using (series_key)
)

select points.* replace (residual - slope * strength as residual)
from query_table(residuals) as points
inner join pattern using (slot)
inner join slopes using (series_key);
